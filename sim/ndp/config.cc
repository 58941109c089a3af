#include "sim/ndp/config.h"

#include <bit>

#include "base/status.h"
#include "sim/memory/spec.h"

namespace simyard::sim::ndp {
namespace {

using memory::Time;

absl::Status CheckCache(std::string_view name, const auto& cache, int64_t line_bytes) {
  const int64_t set_bytes = cache.ways() * line_bytes;
  if (cache.size() % set_bytes == 0 && std::has_single_bit<uint64_t>(cache.size() / set_bytes)) return absl::OkStatus();
  return BadInput("ndp.host.", name, ".size: ", cache.size(), " bytes in ", cache.ways(), " ways of ", line_bytes,
                  "-byte lines do not make a power-of-two number of sets; ",
                  set_bytes * std::bit_ceil<uint64_t>(cache.size() / set_bytes), " bytes would");
}

absl::Status CheckVaults(const NdpSpec& spec) {
  const VaultSpec& vault = spec.vault();
  RETURN_IF_ERROR(memory::CheckVault("ndp.vault", vault, Time(spec.unit().atomic_latency())));
  if (spec.memory_trace().request_size() > vault.row_size()) {
    return BadInput("ndp.memory_trace.request_size: it is larger than a row, of ", vault.row_size(), " bytes");
  }
  if (const int64_t least = vault.row_size() * vault.banks() * vault.count(); spec.memory().capacity() < least) {
    return BadInput("ndp.memory.capacity: one row in every bank takes ", least, " bytes");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckMachine(const NdpSpec& spec) {
  const NdpSpec::Host& host = spec.host();
  RETURN_IF_ERROR(memory::CheckPowersOfTwo("ndp", {
                                                      {"host.line_size", host.line_size()},
                                                      {"host.predictor.counters", host.predictor().counters()},
                                                      {"host.predictor.choosers", host.predictor().choosers()},
                                                      {"host.predictor.targets", host.predictor().targets()},
                                                      {"memory.capacity", spec.memory().capacity()},
                                                      {"memory_trace.request_size", spec.memory_trace().request_size()},
                                                      {"os.range_size", spec.os().range_size()},
                                                  }));
  if (spec.has_host()) {
    RETURN_IF_ERROR(CheckCache("l1i", host.l1i(), host.line_size()));
    RETURN_IF_ERROR(CheckCache("l1d", host.l1d(), host.line_size()));
    RETURN_IF_ERROR(CheckCache("l2", host.l2(), host.line_size()));
  }
  if (spec.has_vault()) return CheckVaults(spec);
  if (spec.has_program()) return absl::OkStatus();
  return BadInput(
      "ndp.memory.kind: only a program can run on a memory of fixed latency; choose cube, or another preset");
}

memory::StackConfig StackOf(const NdpSpec& spec) {
  return memory::StackOf(spec.vault(), spec.memory().capacity(), Time(spec.unit().atomic_latency()));
}

memory::CubeConfig CubeOf(const NdpSpec& spec) {
  const NdpSpec::Links& links = spec.links();
  return {
      .stack = StackOf(spec),
      .crossbar = memory::CrossbarOf(spec.crossbar()),
      .links = {.count = links.count(),
                .bits_per_second = static_cast<double>(links.lanes() * links.lane_rate()),
                .flit_bytes = static_cast<int>(links.flit_size()),
                .overhead_flits = links.overhead_flits(),
                .latency = Time(links.latency()),
                .controller_latency = Time(links.controller_latency()),
                .gate_after = links.gating() ? Time(links.gate_after()) : memory::kNever,
                .wake_latency = Time(links.wake_latency())},
  };
}

memory::HierarchyConfig CachesOf(const NdpSpec::Host& host, int cores) {
  return {
      .cores = cores,
      .line_bytes = static_cast<int>(host.line_size()),
      .l1i = {host.l1i().size(), host.l1i().ways(), host.l1i().latency_cycles(), /*miss_registers=*/1},
      .l1d = {host.l1d().size(), host.l1d().ways(), host.l1d().latency_cycles(), host.l1d().miss_registers()},
      .l2 = {host.l2().size(), host.l2().ways(), host.l2().latency_cycles(), host.l2().miss_registers()},
      .accesses_per_miss = host.l1d().accesses_per_miss(),
      .prefetch_degree = host.l2().prefetch_degree(),
  };
}

riscv::PipelineConfig PipelineOf(const NdpSpec::Host& host) {
  const NdpSpec::Pipeline& p = host.pipeline();
  const NdpSpec::Predictor& predictor = host.predictor();
  return {
      .width = p.width(),
      .window = p.window(),
      .issue_queue = p.issue_queue(),
      .load_queue = p.load_queue(),
      .store_queue = p.store_queue(),
      .integer_registers = p.integer_registers(),
      .integer_units = p.integer_units(),
      .multiply_units = p.multiply_units(),
      .load_units = p.load_units(),
      .store_units = p.store_units(),
      .float_units = p.float_units(),
      .latencies = {p.multiply_cycles(), p.divide_cycles(), p.float_add_cycles(), p.float_multiply_cycles(),
                    p.float_convert_cycles(), p.float_move_cycles(), p.float_divide_cycles(), p.float_root_cycles()},
      .mispredict_cycles = p.mispredict_cycles(),
      .retire_cycles = p.retire_cycles(),
      .predictor = {predictor.counters(), predictor.choosers(), predictor.targets(), predictor.returns()},
  };
}

}  // namespace simyard::sim::ndp
