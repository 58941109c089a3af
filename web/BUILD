load("//tools:npm.bzl", "npm_command", "npm_genrule")

SOURCES = glob(
    ["browser/**"],
    exclude = ["**/*_test.ts"],
) + [
    "bundle.ts",
    "package.json",
    "tsconfig.json",
]

ALL = SOURCES + glob([
    "browser/**/*_test.ts",
    "tests/**",
]) + ["biome.json"]

npm_genrule(
    name = "bundle",
    srcs = SOURCES,
    out = "assets.cc",
    command = "node bundle.ts",
)

npm_genrule(
    name = "licences",
    srcs = SOURCES,
    out = "licences.txt",
    command = "node bundle.ts licences",
    visibility = ["//package:__pkg__"],
)

cc_library(
    name = "http",
    srcs = ["http_server.cc"],
    hdrs = ["http_server.h"],
    deps = [
        "//rpc",
        "@conda//:ssl",
    ],
)

cc_library(
    name = "web",
    srcs = [
        "assets.cc",
        "assets.h",
        "dashboard.cc",
        "page.cc",
        "page.h",
        "plot.cc",
        "report.cc",
        "resources.cc",
        "sampler.cc",
        "sampler.h",
    ],
    hdrs = [
        "analyst.h",
        "dashboard.h",
        "plot.h",
        "report.h",
        "resources.h",
    ],
    visibility = [
        "//client:__pkg__",
        "//server:__pkg__",
    ],
    deps = [
        ":http",
        "@conda//:quickjs",
    ],
)

npm_command(
    name = "plots_test",
    command = "node --test browser/plots/plots_test.ts browser/plots/point_charts_test.ts",
    data = ALL,
    rule = "test",
    tags = ["end_to_end"],
)

npm_command(
    name = "http_test",
    command = "node --test tests/http_test.ts",
    data = ALL + ["//:simyard"],
    rule = "test",
    tags = ["end_to_end"],
)

npm_command(
    name = "plot_test",
    command = "node --test tests/plot_test.ts",
    data = ALL + [
        "//:examples",
        "//:simyard",
    ],
    rule = "test",
    tags = ["end_to_end"],
)

# Needs Chromium, Firefox, NSS's certutil, rsvg-convert and pdftotext, which .ci/run installs.
npm_command(
    name = "browser_test",
    timeout = "long",
    command = "node --test --test-concurrency=1 tests/browser_test.ts tests/lab_test.ts tests/flows_test.ts",
    data = ALL + [
        "//:examples",
        "//:simyard",
    ],
    env_inherit = ["PATH"],
    rule = "test",
    tags = [
        "end_to_end",
        "local",
        "manual",
    ],
)

npm_command(
    name = "speed",
    command = "node tests/speed.ts",
    data = ALL + [
        "//:simyard",
        "//client/python",
    ],
    rule = "binary",
)

npm_command(
    name = "lint_test",
    command = "npm run lint",
    data = ALL,
    rule = "test",
    tags = ["end_to_end"],
)

npm_command(
    name = "format",
    command = "npm run format",
    data = ALL,
    rule = "binary",
)
