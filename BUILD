exports_files([
    ".bazelrc",
    ".clang-tidy",
    "environment.yml",
])
