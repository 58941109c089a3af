"""Makes the libraries and programs of the environment that ./bazelw installed into Bazel targets."""

# Target name: pkg-config packages.
_PACKAGES = {
    "abseil": [
        "absl_btree",
        "absl_check",
        "absl_flat_hash_map",
        "absl_flat_hash_set",
        "absl_log",
        "absl_log_initialize",
        "absl_statusor",
        "absl_str_format",
        "absl_strings",
        "absl_synchronization",
        "absl_time",
    ],
    "crc32c": [],
    "crypto": ["libcrypto"],
    "elf": ["libelf"],
    "fftw": ["fftw3", "fftw3f", "fftw3l"],
    "grpc": ["grpc++"],
    "gtest_main": ["gmock_main"],
    "highway": ["libhwy"],
    "iostreams": [],
    "prometheus": ["prometheus-cpp-core"],
    "protobuf": ["protobuf"],
    "quickjs": [],
    "sndfile": ["sndfile"],
    "sqlite": ["sqlite3"],
    "ssl": ["openssl"],
    "yaml": ["yaml-cpp"],
}

# Libraries that ship no pkg-config file.
_EXTRA_FLAGS = {
    "crc32c": ["-lcrc32c"],
    "grpc": ["-lgrpc++_reflection"],
    "iostreams": ["-lboost_iostreams"],
    "quickjs": ["-l:quickjs/libquickjs.a"],
    "sqlite": ["-lSQLiteCpp"],
}

_PROGRAMS = ["clang", "grpc_cpp_plugin", "ld.lld", "protoc"]

def _link_flags(ctx, prefix, packages):
    if not packages:
        return []
    found = ctx.execute([prefix + "/bin/pkg-config", "--libs-only-l"] + packages)
    if found.return_code:
        fail(found.stderr)
    return [flag for flag in found.stdout.strip().split(" ") if flag]

def _conda_environment(ctx):
    prefix = ctx.getenv("CONDA_PREFIX")
    if not prefix:
        fail("run Bazel through ./bazelw")
    build = ['package(default_visibility = ["//visibility:public"])', "exports_files(%r)" % _PROGRAMS]
    for name, packages in _PACKAGES.items():
        flags = _EXTRA_FLAGS.get(name, []) + _link_flags(ctx, prefix, packages)
        build.append("cc_library(name = %r, linkopts = %r)" % (name, flags))
    for program in _PROGRAMS:
        ctx.symlink(prefix + "/bin/" + program, program)
    ctx.file("BUILD", "\n".join(build))
    ctx.file("prefix.bzl", "PREFIX = %r\n" % prefix)

conda_environment = repository_rule(implementation = _conda_environment)
