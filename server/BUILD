COPTS = ["-Wthread-safety"]

OUTER = [
    "address.*",
    "server.*",
    "service.*",
]

cc_library(
    name = "lab",
    srcs = glob(
        ["*.cc"],
        exclude = OUTER + ["*_test.cc"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = OUTER + ["lab_fixture.h"],
    ),
    copts = COPTS,
    deps = [
        "//rpc",
        "//web",
        "@conda//:crc32c",
        "@conda//:prometheus",
        "@conda//:sqlite",
    ],
)

cc_library(
    name = "server",
    srcs = [
        "address.cc",
        "address.h",
        "server.cc",
        "service.cc",
        "service.h",
    ],
    hdrs = ["server.h"],
    copts = COPTS,
    visibility = [
        "//bench:__subpackages__",
        "//client:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [":lab"],
)

cc_test(
    name = "server_test",
    srcs = glob(["*_test.cc"]) + ["lab_fixture.h"],
    copts = COPTS,
    deps = [
        ":server",
        "//base:testing",
    ],
)
