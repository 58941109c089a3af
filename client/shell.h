#pragma once

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace simyard::client {

// What a shell reads as `text`, and as one word.
inline std::string ShellWord(const std::string& text) {
  const auto plain = [](char c) { return absl::ascii_isalnum(c) || std::string_view("/._-").contains(c); };
  if (!text.empty() && std::ranges::all_of(text, plain)) return text;
  return absl::StrCat("'", absl::StrReplaceAll(text, {{"'", R"('\'')"}}), "'");
}

}  // namespace simyard::client
