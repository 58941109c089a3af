load("//tools:proto.bzl", "cc_proto")

package(default_visibility = ["//visibility:public"])

cc_proto(name = "options")

cc_proto(
    name = "ndp",
    imports = ["options"],
)

cc_proto(
    name = "noc",
    imports = ["options"],
)

cc_library(
    name = "schema",
    srcs = [
        "fields.cc",
        "quantity.cc",
        "resolve.cc",
    ],
    hdrs = [
        "fields.h",
        "quantity.h",
        "resolve.h",
    ],
    deps = [
        ":options_proto",
        "//base",
    ],
)

cc_proto(
    name = "spec",
    imports = [
        "ndp",
        "noc",
        "options",
    ],
)

cc_proto(name = "result")
