package(default_visibility = [
    "//sim:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "riscv",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    deps = [
        "//sim/memory",
        "@conda//:elf",
    ],
)

cc_test(
    name = "riscv_test",
    size = "small",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":riscv",
        "//base:testing",
    ],
)
