#include "sim/esca/report.h"

#include <algorithm>
#include <map>

#include "absl/strings/str_cat.h"
#include "sim/common/csv_writer.h"

namespace simyard::sim::esca {
namespace {

constexpr std::string_view kTallyColumns = "cycles,compute_cycles,network_cycles,dma_cycles,stall_cycles,instructions";

template <typename... Cells>
void TallyRow(CsvWriter& csv, const Tally& tally, const Cells&... first_cells) {
  csv.Row(first_cells..., tally.TotalCycles(), tally.cycles[kCompute], tally.cycles[kNetwork], tally.cycles[kDma],
          tally.cycles[kStall], tally.instructions);
}

// The halt that follows the code belongs with the last instruction.
int SectionAt(const Program& program, int pc) {
  return program.code[std::min<size_t>(pc, program.code.size() - 1)].section;
}

}  // namespace

std::vector<std::pair<std::string_view, Tally>> TallyBySection(const Machine& machine) {
  const Program& program = machine.program();
  std::map<std::string_view, int> first_with_name;
  std::vector<int> merged;
  merged.reserve(program.sections.size());
  for (const Section& section : program.sections) {
    merged.push_back(first_with_name.emplace(section.name, merged.size()).first->second);
  }
  std::vector<std::pair<std::string_view, Tally>> tallies(merged.size());
  for (int pc = 0; pc <= std::ssize(program.code); ++pc) {
    const int section = merged[SectionAt(program, pc)];
    tallies[section].first = program.sections[section].name;
    tallies[section].second += machine.tally(pc);
  }
  std::erase_if(tallies, [](const auto& tally) { return tally.first.empty(); });
  return tallies;
}

EscaMetrics MetricsOf(const Machine& machine, int64_t clock_hz) {
  const std::vector<Instruction>& code = machine.program().code;
  Tally total = machine.tally(static_cast<int>(code.size()));
  std::array<int64_t, kUnitNames.size()> issues{};
  for (int pc = 0; pc < std::ssize(code); ++pc) {
    total += machine.tally(pc);
    issues[static_cast<int>(UnitOf(code[pc]))] += machine.tally(pc).instructions;
  }
  const auto share = [&](int64_t cycles) {
    return static_cast<double>(cycles) / std::max<int64_t>(machine.cycles(), 1);
  };
  const auto use = [&](Unit unit) { return share(issues[static_cast<int>(unit)]); };
  EscaMetrics metrics;
  metrics.set_cycles(machine.cycles());
  metrics.set_time_ns(machine.cycles() * 1e9 / clock_hz);
  metrics.set_kernel_cycles(machine.cycles() - total.cycles[kDma]);
  metrics.set_compute_cycles(total.cycles[kCompute]);
  metrics.set_network_cycles(total.cycles[kNetwork]);
  metrics.set_dma_cycles(total.cycles[kDma]);
  metrics.set_stall_cycles(total.cycles[kStall]);
  metrics.set_instructions(total.instructions);
  metrics.set_fmac_use(use(Unit::kFmac));
  metrics.set_imac_use(use(Unit::kImac));
  metrics.set_alu_use(use(Unit::kAlu));
  metrics.set_compare_use(use(Unit::kCompare));
  metrics.set_memory_use(use(Unit::kMemory));
  metrics.set_network_use(share(machine.network_busy_cycles()));
  metrics.set_dma_bytes(machine.dma().bytes());
  return metrics;
}

void WriteStages(const Machine& machine, std::ostream& out) {
  CsvWriter csv(out, absl::StrCat("stage,", kTallyColumns));
  for (const auto& [name, tally] : TallyBySection(machine)) TallyRow(csv, tally, name);
}

void WriteProfile(const Machine& machine, std::ostream& out) {
  const Program& program = machine.program();
  const Disassembler disassembler(program);
  CsvWriter csv(out, absl::StrCat("instruction,line,text,", kTallyColumns));
  const int size = static_cast<int>(program.code.size());
  for (int pc = 0; pc < size + (machine.pc() == size); ++pc) {
    TallyRow(csv, machine.tally(pc), pc, pc < size ? absl::StrCat(program.code[pc].line) : "",
             absl::StrCat("\"", disassembler.Text(pc), "\""));
  }
}

TimelineRecorder::TimelineRecorder(const Machine& machine, int64_t clock_hz, bool instructions, std::ostream& out)
    : machine_(machine),
      clock_hz_(clock_hz),
      disassembler_(machine.program()),
      timeline_(out),
      phase_track_(timeline_.AddTrack("phase")),
      transfer_track_(timeline_.AddTrack("DMA transfers")),
      phase_(machine.program().sections[SectionAt(machine.program(), 0)].phase) {
  if (!instructions) return;
  for (const std::string_view unit : kUnitNames)
    unit_tracks_.push_back(timeline_.AddTrack(absl::StrCat(unit, " unit")));
}

TimelineRecorder::~TimelineRecorder() { Span(phase_track_, phase_, phase_start_, cycles_); }

void TimelineRecorder::Span(int track, std::string_view name, int64_t start_cycle, int64_t end_cycle) {
  const auto picoseconds = [&](__int128 cycle) { return static_cast<int64_t>(cycle * 1'000'000'000'000 / clock_hz_); };
  if (end_cycle > start_cycle) timeline_.Span(track, name, picoseconds(start_cycle), picoseconds(end_cycle));
}

void TimelineRecorder::Observe(int pc) {
  const Program& program = machine_.program();
  if (const std::string_view phase = program.sections[SectionAt(program, pc)].phase; phase != phase_) {
    Span(phase_track_, phase_, phase_start_, cycles_);
    phase_ = phase;
    phase_start_ = cycles_;
  }
  cycles_ = machine_.cycles();
  if (std::exchange(transfers_, machine_.dma().transfers()) != machine_.dma().transfers()) {
    const Dma::Transfer& transfer = machine_.dma().latest();
    Span(transfer_track_, transfer.direction == Direction::kIn ? "in" : "out", transfer.start, transfer.end);
  }
  if (unit_tracks_.empty() || machine_.halted()) return;
  const int64_t occupancy = std::max<int64_t>(machine_.network_busy_cycles() - network_busy_cycles_, 1);
  network_busy_cycles_ = machine_.network_busy_cycles();
  Span(unit_tracks_[static_cast<int>(UnitOf(program.code[pc]))], disassembler_.Text(pc), cycles_ - 1,
       cycles_ - 1 + occupancy);
}

}  // namespace simyard::sim::esca
