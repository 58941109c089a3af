#include "sim/ndp/kernel_builder.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>

#include "absl/cleanup/cleanup.h"
#include "base/status.h"
#include "sim/ndp/guest/embedded.h"

namespace simyard::sim::ndp {

std::string_view KernelHeader() { return std::ranges::find(GuestFiles(), "mapreduce.h", &EmbeddedFile::name)->bytes; }

absl::Status BuildKernel(const KernelBuild& build) {
  std::error_code error;
  for (const std::string& source : build.sources) {
    if (std::filesystem::equivalent(source, build.output, error))
      return BadInput(source, " is a source, and the output");
  }
  std::string folder = std::filesystem::temp_directory_path(error) / "simyard-kernel-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) return absl::ErrnoToStatus(errno, "cannot make a temporary folder");
  const absl::Cleanup remove_folder = [&] { std::filesystem::remove_all(folder, error); };
  for (const EmbeddedFile& file : GuestFiles()) std::ofstream(absl::StrCat(folder, "/", file.name)) << file.bytes;

  const std::string built = folder + "/built";
  std::vector<std::string> command = {
      "sh", folder + "/build.sh", build.clang.empty() ? std::string(ToolchainClang()) : build.clang, built, "kernel"};
  command.append_range(build.flags);
  command.append_range(build.sources);
  std::vector<char*> arguments(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  pid_t child = 0;
  if (const int failure = posix_spawn(&child, "/bin/sh", nullptr, nullptr, arguments.data(), environ)) {
    return absl::ErrnoToStatus(failure, "cannot run /bin/sh");
  }
  if (int status = 0; waitpid(child, &status, 0) != child || status != 0) return BadInput("the kernel did not build");
  std::filesystem::copy_file(built, build.output, std::filesystem::copy_options::overwrite_existing, error);
  return error ? BadInput("cannot write ", build.output, ": ", error.message()) : absl::OkStatus();
}

}  // namespace simyard::sim::ndp
