#include "sim/ndp/program_files.h"

#include <algorithm>
#include <istream>
#include <ostream>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "base/status.h"
#include "base/text.h"
#include "sim/input/file_reference.h"

namespace simyard::sim::ndp {
namespace {

constexpr int64_t kMostInputBytes = int64_t{2} << 30;
constexpr size_t kLongestName = 190;

absl::Status TooLarge() { return BadInput("the program's input files are larger than the limit of 2 GiB in all"); }

absl::Status CheckSize(InputChecker& inputs, const std::string& file) {
  return inputs.Check(file, "size", [](std::istream& in) {
    return in.ignore(kMostInputBytes + 1).gcount() > kMostInputBytes ? TooLarge() : absl::OkStatus();
  });
}

absl::StatusOr<std::string> ReadWhole(Job& job, const std::string& file, int64_t& room) {
  ASSIGN_OR_RETURN(const auto in, job.Open(file));
  std::string bytes;
  for (char block[1 << 16]; in->read(block, sizeof block).gcount() > 0; bytes.append(block, in->gcount())) {
    if ((room -= in->gcount()) < 0) return TooLarge();
  }
  return bytes;
}

// An artifact's name has only letters, digits, dots, dashes and underscores, and does not start with a dot.
std::string ArtifactName(std::string_view path) {
  std::string name(path.substr(path.size() - std::min(path.size(), kLongestName)));
  std::ranges::replace_if(
      name, [](char letter) { return !absl::ascii_isalnum(letter) && letter != '.' && letter != '-'; }, '_');
  return name.starts_with('.') ? "_" + name : name;
}

}  // namespace

absl::Status CheckInputFiles(const ProgramSpec& program, InputChecker& inputs) {
  std::set<std::string_view> names;
  for (const std::string& file : program.files()) {
    const std::string_view name = NameIn(file);
    if (name.empty() || name == "." || name == ".." || name.contains('/')) {
      return BadInput("ndp.program.files: '", Printable(name), "' cannot be a file's name");
    }
    if (!names.insert(name).second) {
      return BadInput("ndp.program.files: two files have the base name ", Printable(name), "; rename one");
    }
    RETURN_IF_ERROR(At("ndp.program.files", CheckSize(inputs, file)));
  }
  return program.has_stdin() ? At("ndp.program.stdin", CheckSize(inputs, program.stdin())) : absl::OkStatus();
}

absl::Status ReadInputFiles(const ProgramSpec& program, Job& job, riscv::FileSystem& files) {
  int64_t room = kMostInputBytes;
  for (const std::string& file : program.files()) {
    ASSIGN_OR_RETURN(std::string bytes, At("ndp.program.files", ReadWhole(job, file, room)));
    files.AddInput(NameIn(file), std::move(bytes));
  }
  if (!program.has_stdin()) return absl::OkStatus();
  ASSIGN_OR_RETURN(std::string bytes, At("ndp.program.stdin", ReadWhole(job, program.stdin(), room)));
  files.SetStandardInput(std::move(bytes));
  return absl::OkStatus();
}

// Files that can keep their names go first. One whose name is taken gets a number before it.
void WriteOutputFiles(const riscv::FileSystem& files, std::set<std::string> taken, Job& job) {
  const std::string directory = absl::StrCat(riscv::FileSystem::kWorkingDirectory, "/");
  taken.insert({"stdout.txt", "stderr.txt", "cores.csv", "profile.csv", "channels.csv", "commands.csv"});
  for (const bool keeps_name : {true, false}) {
    for (const auto& [path, file] : files.entries()) {
      if (!path.starts_with(directory) || file->kind != riscv::File::kRegular || !file->written) continue;
      const std::string wanted = ArtifactName(path.substr(directory.size()));
      if ((directory + wanted == path) != keeps_name) continue;
      std::string name = wanted;
      for (int copy = 2; !taken.insert(name).second; ++copy) name = absl::StrCat(copy, "-", wanted);
      job.Artifact(name) << file->bytes;
    }
  }
}

}  // namespace simyard::sim::ndp
