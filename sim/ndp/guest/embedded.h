// The guest code that the simulator carries: the built programs, and the sources that users' kernels are built with.
#pragma once

#include <span>
#include <string_view>

namespace simyard::sim::ndp {

struct EmbeddedFile {
  std::string_view name, bytes;
};

std::span<const EmbeddedFile> GuestFiles();

// The path of the compiler that built them.
std::string_view ToolchainClang();

}  // namespace simyard::sim::ndp
