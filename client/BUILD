package(default_visibility = [
    "//bench:__subpackages__",
    "//tests:__subpackages__",
])

# From a file to the points that it asks for.
cc_library(
    name = "spec",
    srcs = [
        "booksim/config.cc",
        "booksim/import.cc",
        "describe.cc",
        "spec/draft.cc",
        "spec/input_files.cc",
        "spec/plan.cc",
        "spec/range.cc",
        "spec/sweep.cc",
        "spec/yaml.cc",
    ],
    hdrs = [
        "booksim/config.h",
        "booksim/import.h",
        "describe.h",
        "spec/draft.h",
        "spec/input_files.h",
        "spec/plan.h",
        "spec/range.h",
        "spec/sweep.h",
        "spec/yaml.h",
    ],
    deps = [
        "//proto:schema",
        "//rpc",
        "//sim",
        "@conda//:yaml",
    ],
)

cc_library(
    name = "formats",
    srcs = [
        "row_formats.cc",
        "table.cc",
    ],
    hdrs = [
        "row_formats.h",
        "table.h",
    ],
    deps = [
        "//proto:messages_proto",
        "//sim",
    ],
)

cc_library(
    name = "client",
    srcs = [
        "backup.cc",
        "diagnosis.cc",
        "interrupt.cc",
        "local_run.cc",
        "progress.cc",
        "session.cc",
        "slurm.cc",
        "sweeps.cc",
    ],
    hdrs = [
        "backup.h",
        "diagnosis.h",
        "interrupt.h",
        "local_run.h",
        "progress.h",
        "session.h",
        "slurm.h",
        "sweeps.h",
    ],
    deps = [
        ":formats",
        ":spec",
        "//server",
        "//worker",
    ],
)

cc_library(
    name = "main",
    srcs = [
        "commands/command.h",
        "commands/esca.cc",
        "commands/experiments.cc",
        "commands/kernel.cc",
        "commands/options.cc",
        "commands/options.h",
        "commands/service.cc",
        "commands/sweeps.cc",
        "main.cc",
    ],
    # Nothing here is hot, and the argument parser is slow to optimize.
    copts = ["-O0"],
    visibility = ["//:__pkg__"],
    deps = [
        ":client",
        "//proto:spec_proto",
        "//sim/esca:debugger",
        "//sim/ndp:kernel_builder",
    ],
)

cc_test(
    name = "client_test",
    srcs = glob(["**/*_test.cc"]),
    deps = [
        ":formats",
        ":spec",
        "//base:testing",
        "//proto:spec_proto",
    ],
)
