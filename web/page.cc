#include "web/page.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "base/digest.h"
#include "base/text.h"
#include "inja/inja.hpp"
#include "web/assets.h"

namespace simyard::web {
namespace {

constexpr std::string_view kStart = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{{ policy }}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{{ title }}</title>
<body>
<noscript>{{ title }} needs JavaScript.</noscript>
<div id="page"></div>
)";

constexpr std::string_view kResource = R"(<template data-path="{{ path }}">{{ content }}</template>
)";

std::string Render(std::string_view html, const nlohmann::json& values) {
  inja::Environment environment;
  environment.set_html_autoescape(true);
  return environment.render(html, values);
}

std::string HashSource(std::string_view text) {
  return absl::StrCat("'sha256-", absl::Base64Escape(Sha256().Add(text).Bytes()), "'");
}

}  // namespace

std::string SecurityPolicy(bool live) {
  return absl::StrCat("default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; script-src ",
                      HashSource(kScript), "; style-src ", HashSource(kStyle), live ? "; connect-src 'self'" : "");
}

std::string PageStart(std::string_view title, bool live) {
  return Render(kStart, {{"policy", SecurityPolicy(live)}, {"title", Printable(title)}});
}

std::string PageResource(std::string_view path, std::string content) {
  nlohmann::json values = {{"path", path}};
  values["content"] = std::move(content);
  return Render(kResource, values);
}

std::string PageEnd() {
  return absl::StrCat("<style>", kStyle, "</style>\n<script>", kScript, "</script>\n</body>\n</html>\n");
}

}  // namespace simyard::web
