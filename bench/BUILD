cc_binary(
    name = "features",
    testonly = True,
    srcs = ["features.cc"],
    deps = [
        "//sim/common",
        "//tests:harness",
    ],
)
