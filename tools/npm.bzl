"""Installs the packages of a lock file with the toolchain's npm, and runs programs among them."""

load("@conda//:prefix.bzl", "PREFIX")

def _npm_packages(ctx):
    for file in [ctx.attr.manifest, ctx.attr.lock]:
        ctx.file(file.name, ctx.read(file), executable = False)
    installed = ctx.execute([PREFIX + "/bin/npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"])
    if installed.return_code:
        fail(installed.stderr)
    ctx.file("BUILD", 'exports_files(["package-lock.json"])')

# The lock file stands for the packages, whose thousands of files Bazel then need not track.
npm_packages = repository_rule(
    implementation = _npm_packages,
    attrs = {"lock": attr.label(), "manifest": attr.label()},
)

_LOCK = "@npm//:package-lock.json"
_RUNNER = "//tools:with_packages"

def npm_genrule(name, srcs, out, command, **kwargs):
    """Writes what a command prints to a file.

    Args:
      name: of the target.
      srcs: the files of this package that it reads.
      out: the file.
      command: run by tools/with_packages.
      **kwargs: for the genrule.
    """
    native.genrule(
        name = name,
        srcs = srcs + [_LOCK, _RUNNER],
        outs = [out],
        cmd = "$(location %s) %s $(location %s) %s %s >$@" % (_RUNNER, PREFIX, _LOCK, native.package_name(), command),
        **kwargs
    )

def npm_command(rule, name, command, data = [], **kwargs):
    """A test or a program that is one command.

    Args:
      rule: "test" or "binary".
      name: of the target.
      command: run by tools/with_packages.
      data: the files that it reads.
      **kwargs: for the rule.
    """
    getattr(native, "sh_" + rule)(
        name = name,
        srcs = [_RUNNER],
        args = [PREFIX, "$(location %s)" % _LOCK, native.package_name(), command],
        data = data + [_LOCK],
        **kwargs
    )
