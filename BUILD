exports_files([
    ".bazelrc",
    ".clang-tidy",
    "environment.yml",
])

cc_binary(
    name = "simyard",
    visibility = ["//visibility:public"],
    deps = ["//client:main"],
)

filegroup(
    name = "examples",
    srcs = glob(["examples/**"]),
    visibility = ["//tests:__subpackages__"],
)
