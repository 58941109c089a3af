load("//tools:guest.bzl", "guest_binary")

package(default_visibility = [
    "//bench/ndp:__pkg__",
    "//tests/ndp:__pkg__",
])

PROGRAMS = [source[:-2] for source in glob(["*.c"])]

[guest_binary(
    name = program + suffix,
    srcs = [program + ".c"],
    hdrs = ["bare.h"],
    flags = ["-mno-relax -Wl,-s -DSCALE=%d" % scale],
) for program in PROGRAMS for suffix, scale in [
    ("", 1),
    ("_long", 20),
]]

filegroup(
    name = "reference",
    srcs = PROGRAMS + glob(["*.csv"]),
)

filegroup(
    name = "long_programs",
    srcs = [program + "_long" for program in PROGRAMS],
)
