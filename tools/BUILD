# Build rules and lint scripts.

exports_files(["with_packages"])
