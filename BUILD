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
    name = "docs",
    srcs = glob(["docs/**"]),
    visibility = ["//tests:__subpackages__"],
)

filegroup(
    name = "examples",
    srcs = glob(["examples/**"]),
    visibility = ["//tests:__subpackages__"],
)
