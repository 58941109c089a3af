#pragma once

#include <array>

#include "sim/noc/fabric.h"
#include "sim/noc/work_list.h"

namespace simyard::sim::noc {

// Matches waiting heads with unowned output VCs.
class VcAllocator {
 public:
  explicit VcAllocator(Fabric& fabric);

  // Takes the winners out of `requests` and appends a crossing for each.
  void Allocate(WorkList<VcRequest>& requests, WorkList<Crossing>& crossings);

 private:
  template <bool kWeighted>
  void MatchSeparable(WorkList<VcRequest>& requests);
  template <bool kWeighted>
  void MatchIslip(WorkList<VcRequest>& requests);
  void Grant(WorkList<Crossing>& crossings, bool move_pointers);

  Fabric& fabric_;
  WorkList<VcRequest> winners_;
  std::array<uint8_t, kPorts * kMostVcs> switch_input_of_slot_;
};

}  // namespace simyard::sim::noc
