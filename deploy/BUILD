filegroup(
    name = "deploy",
    srcs = glob(["**"]),
    visibility = [
        "//package:__pkg__",
        "//tests:__pkg__",
    ],
)
