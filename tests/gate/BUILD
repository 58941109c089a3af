sh_test(
    name = "gate",
    size = "small",
    srcs = ["gate.sh"],
    data = [
        "suite.baseline",
        "suite.yaml",
        "//:examples",
        "//:simyard",
    ],
    tags = ["end_to_end"],
)
