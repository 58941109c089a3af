cc_library(
    name = "lab",
    srcs = [
        "accounts.cc",
        "admin_calls.cc",
        "certificates.cc",
        "database.cc",
        "file_store.cc",
        "lab.cc",
        "monitor.cc",
        "roster.cc",
        "scheduler.cc",
        "schema.h",
        "store_directory.cc",
        "sweep_calls.cc",
        "sweep_store.cc",
        "worker_calls.cc",
    ],
    hdrs = [
        "accounts.h",
        "certificates.h",
        "database.h",
        "file_store.h",
        "lab.h",
        "monitor.h",
        "roster.h",
        "scheduler.h",
        "store_directory.h",
        "sweep_store.h",
    ],
    deps = [
        "//rpc",
        "//web",
        "@conda//:prometheus",
        "@conda//:sqlite",
    ],
)

cc_library(
    name = "server",
    srcs = [
        "server.cc",
        "service.cc",
        "service.h",
    ],
    hdrs = ["server.h"],
    visibility = [
        "//bench:__subpackages__",
        "//client:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [":lab"],
)

cc_test(
    name = "server_test",
    srcs = [
        "lab_test.cc",
        "server_test.cc",
    ],
    deps = [
        ":server",
        "//base:testing",
    ],
)
