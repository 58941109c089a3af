// A memory cube: serial links and vaults round a crossbar.
//
//   host - links - crossbar - vaults
//                     '------ clients in the logic layer
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "sim/memory/channel.h"
#include "sim/memory/links.h"
#include "sim/memory/main_memory.h"
#include "sim/memory/pool.h"
#include "sim/memory/scheduler.h"
#include "sim/memory/stack.h"

namespace simyard::sim::memory {

struct CrossbarConfig {
  int width_bytes;
  Time cycle;
  int header_cycles;
};

struct CubeConfig {
  StackConfig stack;
  CrossbarConfig crossbar;
  LinkConfig links;
};

// Vaults issue their commands in strict time order, as events. The host's cores cannot wait for events, since they
// time an instruction as they execute it. So a read from the host is queued like any other, and answered at once with
// the time at which it will complete unless a request that is still to be sent overtakes it.
class Cube final : public MainMemory {
 public:
  Cube(const CubeConfig& config, Scheduler& scheduler);

  Time Read(uint64_t address, int bytes, Time at) override;
  Time Write(uint64_t address, int bytes, Time at) override;

  const Links& links() const { return links_; }
  int64_t crossbar_bits() const { return crossbar_bits_; }
  VaultCounts CountsAt(Time end) const;

 private:
  struct Port {
    Channel in, out;  // Into the crossbar, and out of it.
  };

  struct Controller final : Agent {
    Controller(Cube& cube, const VaultConfig& config) : cube(cube), vault(config), id(cube.scheduler_.Add(*this)) {}
    Time Act(Time now) override;

    Cube& cube;
    Vault vault;
    Port port;
    int id;
  };

  Time Cross(Port& from, Port& to, int payload_bytes, Time at);
  Controller& Submit(Port& from, uint64_t address, int bytes, Operation operation, int payload_bytes, Time at,
                     uint32_t tag);
  Time Foresee(const Vault& vault, uint32_t tag);
  Time AccessFromHost(uint64_t address, int bytes, Operation operation, Time at);

  CubeConfig config_;
  Scheduler& scheduler_;
  AddressMap map_;
  Links links_;
  std::vector<Port> link_ports_;
  std::deque<Controller> controllers_;
  Vault lookahead_;
  uint32_t host_requests_ = 0;
  int64_t crossbar_bits_ = 0;
};

}  // namespace simyard::sim::memory
