# Build rules and lint scripts.
