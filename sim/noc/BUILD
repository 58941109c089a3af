package(default_visibility = ["//sim:__subpackages__"])

cc_library(
    name = "noc",
    hdrs = ["engine.h"],
    deps = [
        "//proto:noc_proto",
        "//sim/common",
    ],
)
