package(default_visibility = [
    "//bench:__subpackages__",
    "//sim:__subpackages__",
])

# The routers alone, for any engine to send packets through.
cc_library(
    name = "network",
    srcs = [
        "deadlock.cc",
        "fabric.cc",
        "network.cc",
        "sources.cc",
        "switch_allocator.cc",
        "vc_allocator.cc",
    ],
    hdrs = [
        "arbitration.h",
        "deadlock.h",
        "fabric.h",
        "grid.h",
        "network.h",
        "routing.h",
        "routing/dimension_order.h",
        "sources.h",
        "switch_allocator.h",
        "vc_allocator.h",
        "work_list.h",
    ],
    # Keeps the selects that stand in for unpredictable branches.
    copts = [
        "-mllvm",
        "-x86-cmov-converter=false",
    ],
    deps = ["@conda//:abseil"],
)

cc_library(
    name = "field",
    srcs = ["tasks/field.cc"],
    hdrs = ["tasks/field.h"],
    deps = [
        ":network",
        "@conda//:highway",
    ],
)

cc_library(
    name = "noc",
    srcs = [
        "arrivals.cc",
        "engine.cc",
        "meters.cc",
        "pattern.cc",
        "setup.cc",
        "tasks/congestion.cc",
        "tasks/demand.cc",
        "tasks/placement.cc",
        "tasks/policy.cc",
        "tasks/shared_cores.cc",
        "tasks/task_meter.cc",
        "tasks/task_run.cc",
        "trace.cc",
        "trace_run.cc",
        "traffic_run.cc",
    ],
    hdrs = glob(["**/*.h"]),
    deps = [
        ":field",
        ":network",
        "//proto:noc_proto",
        "//sim/common",
    ],
)
