filegroup(
    name = "deploy",
    srcs = glob(["**"]),
    visibility = ["//tests:__pkg__"],
)
