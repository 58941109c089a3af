[sh_test(
    name = store + "_test",
    size = "small",
    srcs = ["open_test.sh"],
    args = ["tests/stores/" + store],
    data = glob([store + "/**"]) + ["//:simyard"],
    tags = ["end_to_end"],
) for store in ["format-1"]]
