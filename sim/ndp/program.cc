#include "sim/ndp/program.h"

#include <istream>
#include <memory>
#include <string>

#include "base/status.h"
#include "base/text.h"
#include "sim/ndp/machine/config.h"
#include "sim/ndp/program_files.h"
#include "sim/ndp/program_run.h"

namespace simyard::sim::ndp {

absl::Status ValidateProgram(const NdpSpec& spec, InputChecker& inputs) {
  const ProgramSpec& program = spec.program();
  RETURN_IF_ERROR(ArgumentsOf(program).status());
  for (const std::string& variable : program.environment()) {
    if (variable.contains('=') && !variable.starts_with('=')) continue;
    return BadInput("ndp.program.environment: expected NAME=VALUE, not '", Printable(variable), "'");
  }
  // The scratchpads lie above the address space.
  if (constexpr uint64_t kMostBytes = uint64_t{128} << 30; spec.units() > 0 && CapacityOf(spec) > kMostBytes) {
    return BadInput("ndp.memory.capacity: a program with units may have at most ", kMostBytes >> 30,
                    "GiB in all cubes, not ", CapacityOf(spec) >> 30, "GiB");
  }
  if (spec.units() > 0 && ScratchpadEnd(spec.unit()) <= abi::kKernelAddress) {
    return BadInput("ndp.unit.stack_size: a stack of ", spec.unit().stack_size(),
                    " bytes leaves no room for a kernel; ", "raise ndp.unit.scratchpad_size, which holds both and is ",
                    spec.unit().scratchpad_size());
  }
  RETURN_IF_ERROR(CheckInputFiles(program, inputs));
  return At("ndp.program.elf",
            inputs.Check(program.elf(), "elf", [](std::istream& in) { return riscv::Executable::Read(in).status(); }));
}

absl::StatusOr<NdpMetrics> RunProgram(const NdpSpec& spec, Job& job) {
  ASSIGN_OR_RETURN(const std::unique_ptr<ProgramRun> run, ProgramRun::Open(spec, job));
  // The process gives the machine's outcome too, and says more of a deadlock.
  absl::Status polled;
  run->machine().Run([&] { return polled = job.Poll(0); }).IgnoreError();
  RETURN_IF_ERROR(polled);
  return run->Finish();
}

}  // namespace simyard::sim::ndp
