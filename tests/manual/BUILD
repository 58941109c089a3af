exports_files(["follow.sh"])

# What follow.sh needs.
filegroup(
    name = "manual",
    testonly = True,
    srcs = [
        "smaller.sh",
        "//:examples",
        "//:simyard",
    ],
    visibility = ["//docs:__pkg__"],
)

sh_test(
    name = "readme_test",
    srcs = ["follow.sh"],
    args = ["README.md"],
    data = [
        ":manual",
        "//:README.md",
    ],
    tags = ["end_to_end"],
)

sh_test(
    name = "examples_test",
    srcs = ["follow.sh"],
    data = [":manual"],
    tags = ["end_to_end"],
)
