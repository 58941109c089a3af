"""Builds programs for the simulated RISC-V cores."""

load("@conda//:prefix.bzl", "PREFIX")

def guest_binary(name, srcs, flags, hdrs = [], **kwargs):
    """Compiles and links NAME.elf, freestanding.

    Args:
      name: of the target.
      srcs: C, C++ and assembly files.
      flags: for Clang, beyond the target machine.
      hdrs: other files that it reads.
      **kwargs: for the genrule.
    """
    native.genrule(
        name = name,
        srcs = srcs + hdrs,
        outs = [name + ".elf"],
        cmd = " ".join([
            PREFIX + "/bin/clang --target=riscv64-unknown-elf -march=rv64gc -O2 -ffreestanding -nostdlib -static",
            "-fuse-ld=lld -Wall -Wextra -Werror -o $@",
        ] + flags + ["$(locations %s)" % source for source in srcs]),
        **kwargs
    )
