cc_binary(
    name = "fft_speed",
    testonly = True,
    srcs = ["fft_speed.cc"],
    deps = [
        "//sim/common:memory_job",
        "//sim/esca",
        "@conda//:fftw",
    ],
)
