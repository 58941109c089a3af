package(default_visibility = [
    "//bench:__subpackages__",
    "//sim:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "ndp",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    deps = [
        "//proto:ndp_proto",
        "//sim/common",
        "//sim/memory",
        "//sim/riscv",
    ],
)
