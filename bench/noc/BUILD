cc_binary(
    name = "speed",
    testonly = True,
    srcs = ["speed.cc"],
    data = ["//tests/noc:booksim_results"],
    deps = ["//tests:harness"],
)
