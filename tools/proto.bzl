"""C++ code for the schema."""

load("@conda//:prefix.bzl", "PREFIX")

def cc_proto(name, imports = [], grpc = False, visibility = None):
    """Compiles NAME.proto into the library NAME_proto.

    Args:
      name: the file's name without its ending.
      imports: names of the files of this package that it imports, directly or not.
      grpc: whether to make service stubs too.
      visibility: who may depend on the library.
    """
    stems = [name + ".pb"] + ([name + ".grpc.pb"] if grpc else [])
    stubs = " --grpc_out=$(BINDIR) --plugin=protoc-gen-grpc=$(location @conda//:grpc_cpp_plugin)" if grpc else ""
    native.genrule(
        name = name + "_protoc",
        srcs = [file + ".proto" for file in [name] + imports],
        outs = [stem + ending for stem in stems for ending in (".cc", ".h")],
        cmd = "$(location @conda//:protoc) -I. -I%s/include --cpp_out=$(BINDIR)%s $(location %s.proto)" % (PREFIX, stubs, name),
        tools = ["@conda//:grpc_cpp_plugin", "@conda//:protoc"],
    )
    native.cc_library(
        name = name + "_proto",
        srcs = [stem + ".cc" for stem in stems],
        hdrs = [stem + ".h" for stem in stems],
        deps = [":%s_proto" % file for file in imports] + ["@conda//:protobuf"] + (["@conda//:grpc"] if grpc else []),
        visibility = visibility,
    )
