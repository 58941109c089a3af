filegroup(
    name = "esca",
    srcs = glob(
        ["*"],
        exclude = ["BUILD"],
    ),
    visibility = ["//visibility:public"],
)
