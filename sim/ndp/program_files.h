// The files that travel with a program's job.
#pragma once

#include <set>
#include <string>

#include "absl/status/status.h"
#include "proto/core.pb.h"
#include "sim/common/job.h"
#include "sim/riscv/linux/file_system.h"

namespace simyard::sim::ndp {

// Each file by itself. Their total size is checked when they are read.
absl::Status CheckInputFiles(const ProgramSpec& program, InputChecker& inputs);
absl::Status ReadInputFiles(const ProgramSpec& program, Job& job, riscv::FileSystem& files);

// Each file that the program wrote in or under its working directory becomes an artifact.
// `taken` has the names of any artifacts beyond those of every run.
void WriteOutputFiles(const riscv::FileSystem& files, std::set<std::string> taken, Job& job);

}  // namespace simyard::sim::ndp
