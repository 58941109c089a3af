exports_files([
    ".bazelrc",
    ".clang-tidy",
    "CHANGELOG.md",
    "README.md",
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
    visibility = ["//visibility:public"],
)
