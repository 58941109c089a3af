exports_files(glob(["*.md"]))

filegroup(
    name = "manual",
    srcs = glob(
        ["**"],
        exclude = ["BUILD"],
    ),
    visibility = ["//package:__pkg__"],
)

[sh_test(
    name = page.removesuffix(".md") + "_test",
    srcs = ["//tests/manual:follow.sh"],
    args = ["docs/" + page],
    data = [
        page,
        "//tests/manual",
    ],
    env_inherit = ["PATH"],
    # This one needs GCC for RISC-V, which .ci/run installs.
    tags = ["end_to_end"] + (["manual"] if page == "ndp.md" else []),
) for page in glob(
    ["*.md"],
    # These show no command.
    exclude = [
        "development.md",
        "esca-isa.md",
        "models.md",
        "reference.md",
        "speed.md",
        "service.md",
    ],
)]
