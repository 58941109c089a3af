exports_files(glob(["*.md"]))

filegroup(
    name = "manual",
    srcs = glob(
        ["**"],
        exclude = ["BUILD"],
    ),
    visibility = ["//package:__pkg__"],
)
