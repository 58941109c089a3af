# The whole toolchain. ./bazelw installs it, keyed by this file's hash.
channels: [conda-forge]
dependencies:
  # Build and lint
  - bazel=7.7.1
  - buildifier=8.5.1
  - pkg-config=0.29.2
  - shellcheck=0.11.0
  - nodejs=24.16.0
  - patchelf=0.19.2
  - clang=22.1.0
  - clangxx=22.1.0
  - clang-tools=22.1.0
  - compiler-rt=22.1.0
  - lld=22.1.0
  - llvm-tools=22.1.0
  - libstdcxx-devel_linux-64=16.2.0
  - sysroot_linux-64=2.34
  # Libraries
  - libgrpc=1.78.1
  - libprotobuf=6.33.5
  - libabseil=20260107.1
  - openssl=3.6.5
  - libsqlite=3.54.1
  - sqlitecpp=3.3.3
  - prometheus-cpp=1.3.0
  - cli11=2.7.2
  - yaml-cpp=0.8.0
  - nlohmann_json=3.12.0
  - libhwy=1.4.0
  - elfutils=0.194
  - cpp-httplib=0.43.2
  - inja=3.5.0
  - libboost=1.91.0
  - libboost-headers=1.91.0
  - quickjs=2025.09.13
  - libsndfile=1.2.2
  - xbyak=7.35.4
  - libcrc32c=1.1.2
  # Tests and benchmarks only
  - gtest=1.17.0
  - gmock=1.17.0
  - fftw=3.3.11
