// The one HTML page. A report has its resources between the start and the end, and the dashboard has none.
#pragma once

#include <string>
#include <string_view>

namespace simyard::web {

// Lets the page run its own script and style, and nothing else. Only the dashboard may connect, and only to its server.
std::string SecurityPolicy(bool live);

std::string PageStart(std::string_view title, bool live);
std::string PageResource(std::string_view path, std::string content);
std::string PageEnd();

}  // namespace simyard::web
