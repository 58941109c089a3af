cc_test(
    name = "fft_test",
    size = "small",
    srcs = ["fft_test.cc"],
    deps = [
        "//base:testing",
        "//sim/common:memory_job",
        "//sim/esca",
        "@conda//:fftw",
    ],
)

sh_test(
    name = "commands_test",
    size = "small",
    srcs = ["commands_test.sh"],
    args = ["$(rootpath //:simyard)"],
    data = [
        "//:examples",
        "//:simyard",
    ],
    tags = ["end_to_end"],
)
