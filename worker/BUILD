cc_library(
    name = "worker",
    srcs = [
        "backlog.cc",
        "input_cache.cc",
        "input_cache.h",
        "job_process.cc",
        "pipe.cc",
        "pipe.h",
        "runner.cc",
        "runner.h",
        "worker.cc",
    ],
    hdrs = [
        "backlog.h",
        "job_process.h",
        "worker.h",
    ],
    visibility = ["//client:__pkg__"],
    deps = [
        "//proto:runner_proto",
        "//rpc",
        "//sim",
    ],
)

cc_test(
    name = "backlog_test",
    srcs = ["backlog_test.cc"],
    deps = [
        ":worker",
        "//base:testing",
    ],
)
