cc_binary(
    name = "fft_speed",
    testonly = True,
    srcs = ["fft_speed.cc"],
    data = ["//:simyard"],
    deps = [
        "//sim/common:memory_job",
        "//sim/esca",
        "//tests:harness",
        "@conda//:fftw",
    ],
)
