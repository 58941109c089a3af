load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")
load("@conda//:prefix.bzl", "PREFIX")

exports_files(["BUILD"])

cc_toolchain_config(
    name = "config",
    abi_libc_version = "local",
    abi_version = "local",
    compile_flags = [
        "-Wall",
        "-Wextra",
        "-Werror",
        "-Wno-missing-designated-field-initializers",
        # Results must not depend on whether the host has a fused multiply-add.
        "-ffp-contract=off",
    ],
    compiler = "clang",
    cpu = "k8",
    # Not PREFIX itself: the output root is under it, and Bazel does not track headers in these directories.
    cxx_builtin_include_directories = [PREFIX + "/" + name for name in [
        "bin",
        "include",
        "lib",
        "x86_64-conda-linux-gnu",
    ]],
    cxx_flags = ["-std=c++23"],
    host_system_name = "local",
    link_flags = [
        "-fuse-ld=lld",
        "-Wl,--as-needed",
        "-Wl,--gc-sections",
    ],
    opt_compile_flags = [
        "-O2",
        "-DNDEBUG",
        "-ffunction-sections",
    ],
    target_libc = "local",
    target_system_name = "local",
    tool_paths = {name: PREFIX + "/bin/" + program for name, program in {
        "ar": "llvm-ar",
        "cpp": "clang-cpp",
        "gcc": "clang++",
        "gcov": "llvm-cov",
        "ld": "ld.lld",
        "llvm-cov": "llvm-cov",
        "nm": "llvm-nm",
        "objcopy": "llvm-objcopy",
        "objdump": "llvm-objdump",
        "strip": "llvm-strip",
    }.items()},
    toolchain_identifier = "conda-clang",
)

filegroup(name = "no_files")

cc_toolchain(
    name = "clang",
    all_files = ":no_files",
    compiler_files = ":no_files",
    dwp_files = ":no_files",
    linker_files = ":no_files",
    objcopy_files = ":no_files",
    strip_files = ":no_files",
    toolchain_config = ":config",
)

toolchain(
    name = "toolchain",
    toolchain = ":clang",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
)
