package(default_visibility = ["//visibility:public"])

cc_library(
    name = "base",
    srcs = ["text.cc"],
    hdrs = [
        "status.h",
        "text.h",
    ],
    deps = ["@conda//:abseil"],
)

cc_library(
    name = "testing",
    testonly = True,
    hdrs = ["testing.h"],
    deps = [
        ":base",
        "@conda//:gtest_main",
    ],
)
