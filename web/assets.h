// What bundle.ts makes of browser/.
#pragma once

#include <string_view>

namespace simyard::web {

extern const std::string_view kScript;
extern const std::string_view kStyle;

}  // namespace simyard::web
