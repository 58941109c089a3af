package(default_visibility = [
    "//bench:__subpackages__",
    "//sim:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "memory",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    deps = [
        "//proto:memory_proto",
        "//sim/common",
    ],
)

cc_test(
    name = "memory_test",
    size = "small",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":memory",
        "//base:testing",
    ],
)
