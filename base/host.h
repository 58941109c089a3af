// The machine and process that the program runs in.
#pragma once

#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/text.h"

namespace simyard {

inline std::string HostName() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), HOST_NAME_MAX);
  return name.data();
}

inline double UnixSeconds() { return absl::ToDoubleSeconds(absl::Now() - absl::UnixEpoch()); }

// Writes a line to standard error, with nothing in it that could drive a terminal.
template <typename... Parts>
void Say(const Parts&... parts) {
  std::fputs((Printable(absl::StrCat(parts...), /*keep_lines=*/true) + "\n").c_str(), stderr);
}

}  // namespace simyard
