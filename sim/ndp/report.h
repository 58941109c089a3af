#pragma once

#include "proto/ndp.pb.h"
#include "sim/memory/vault.h"
#include "sim/ndp/machine.h"

namespace simyard::sim::ndp {

// Turns the events that a run counted into its metrics, energy among them.
class Report {
 public:
  // For vaults on their own.
  Report(const NdpSpec& spec, const memory::VaultCounts& vaults);
  // For a machine that has finished. Its cores sleep from their last instruction until the last core's.
  Report(const NdpSpec& spec, Machine& machine);

  const NdpMetrics& metrics() const { return metrics_; }

 private:
  // Adds to the total, and returns nanojoules.
  double Spend(memory::Energy energy);
  memory::Energy CoreEnergy(const riscv::Core& core, memory::Clock clock) const;

  void AddHost(Machine& machine);
  void AddCube(const memory::Cube& cube);
  void AddVaults(const memory::VaultCounts& counts);

  const NdpSpec& spec_;
  Time end_{};
  NdpMetrics metrics_;
};

}  // namespace simyard::sim::ndp
