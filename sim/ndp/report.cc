#include "sim/ndp/report.h"

#include <algorithm>
#include <numeric>

#include "sim/ndp/config.h"

namespace simyard::sim::ndp {

using memory::Energy;
using memory::Power;
using riscv::Stall;

Report::Report(const NdpSpec& spec, const memory::VaultCounts& vaults) : spec_(spec) { AddVaults(vaults); }

Report::Report(const NdpSpec& spec, Machine& machine) : spec_(spec) {
  for (int i = 0; i < machine.options().host_cores; ++i) {
    metrics_.set_cycles(std::max(metrics_.cycles(), machine.host_core(i).cycle()));
  }
  end_ = machine.host_clock().TimeOf(metrics_.cycles());
  metrics_.set_time_ns(memory::Nanoseconds(end_));
  AddHost(machine);
  if (machine.cube() != nullptr) AddCube(*machine.cube());
}

double Report::Spend(Energy energy) {
  metrics_.set_energy_nj(metrics_.energy_nj() + energy.Nanojoules());
  return energy.Nanojoules();
}

Energy Report::CoreEnergy(const riscv::Core& core, memory::Clock clock) const {
  const NdpSpec::CorePower& power = spec_.core_power();
  const Time awake = clock.TimeOf(core.cycle() - core.counts()[Stall::kSleep]);
  return Power{power.active()} * awake + Power{power.idle()} * (end_ - awake) + Power{power.leakage()} * end_;
}

void Report::AddHost(Machine& machine) {
  const int cores = machine.options().host_cores;
  riscv::CoreCounts all;
  Energy core_energy;
  for (int i = 0; i < cores; ++i) {
    riscv::Core& core = machine.host_core(i);
    core.StallUntil(metrics_.cycles(), Stall::kSleep);
    all += core.counts();
    core_energy += CoreEnergy(core, machine.host_clock());
  }
  metrics_.set_instructions(all.instructions);
  metrics_.set_host_busy_cycles(metrics_.cycles() * cores - std::reduce(all.stalls.begin(), all.stalls.end()));
  metrics_.set_host_fetch_stall_cycles(all[Stall::kFetch]);
  metrics_.set_host_branch_stall_cycles(all[Stall::kBranch]);
  metrics_.set_host_cache_stall_cycles(all[Stall::kCache]);
  metrics_.set_host_memory_stall_cycles(all[Stall::kMemory]);
  metrics_.set_host_system_cycles(all[Stall::kSystem]);
  metrics_.set_host_sleep_cycles(all[Stall::kSleep]);
  const NdpSpec::Host& host = spec_.host();
  if (host.has_predictor()) metrics_.set_branch_mispredicts(all.mispredictions);

  const memory::CacheCounts& caches = machine.caches().counts();
  metrics_.set_l1i_misses(caches.l1i_misses);
  metrics_.set_l1d_misses(caches.l1d_misses);
  metrics_.set_l2_misses(caches.l2_misses);
  metrics_.set_prefetches(caches.prefetches);
  metrics_.set_host_read_bytes(caches.traffic.read_bytes);
  metrics_.set_host_written_bytes(caches.traffic.written_bytes);

  metrics_.set_host_core_energy_nj(
      Spend(core_energy + Energy{spec_.core_power().tlb_energy()} * (all.fetches + all.data_accesses)));
  const Power leakage = {(host.l1i().leakage() + host.l1d().leakage()) * cores + host.l2().leakage()};
  metrics_.set_cache_energy_nj(Spend(Energy{host.l1i().access_energy()} * all.fetches +
                                     Energy{host.l1d().access_energy()} * all.data_accesses +
                                     Energy{host.l2().access_energy()} * caches.l2_accesses + leakage * end_));
}

void Report::AddCube(const memory::Cube& cube) {
  const NdpSpec::Links& links = spec_.links();
  const double gated =
      std::min(memory::Nanoseconds(cube.links().GatedTime(end_)) / links.count() / metrics_.time_ns(), 1.0);
  metrics_.set_link_gated_share(gated);
  const Power idle = {links.idle_power() * (1 - gated + gated * links.gated_power_share())};
  metrics_.set_link_energy_nj(
      Spend(Energy{links.bit_energy() + links.controller_bit_energy()} * cube.links().bits_carried() + idle * end_));
  metrics_.set_crossbar_energy_nj(Spend(Energy{spec_.crossbar().bit_energy()} * cube.crossbar_bits()));
  AddVaults(cube.CountsAt(end_));
}

void Report::AddVaults(const memory::VaultCounts& counts) {
  const NdpSpec::Vault& vault = spec_.vault();
  metrics_.set_activates(counts.activates);
  metrics_.set_row_hit_rate(static_cast<double>(counts.row_hits) / counts.accesses);
  const int64_t bits = (counts.read_bursts + counts.write_bursts) * vault.burst_size() * 8;
  metrics_.set_vault_controller_energy_nj(Spend(Energy{vault.bit_energy()} * bits));

  const NdpSpec::DramCurrents& currents = vault.currents();
  const auto power = [&](double milliamperes) { return Power{currents.vdd() * milliamperes}; };
  metrics_.set_dram_energy_nj(Spend(counts.EnergyUsed(
      StackOf(spec_).vault.timing, {power(currents.idd0()), power(currents.idd2n()), power(currents.idd3n()),
                                    power(currents.idd4r()), power(currents.idd4w()), power(currents.idd5())})));
}

}  // namespace simyard::sim::ndp
