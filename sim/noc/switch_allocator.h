#pragma once

#include <span>

#include "sim/noc/fabric.h"
#include "sim/noc/work_list.h"

namespace simyard::sim::noc {

// Matches switch inputs with output ports, one flit for each.
class SwitchAllocator {
 public:
  explicit SwitchAllocator(const Config& config);

  // The crossings that move a flit this cycle, in the order that they have in `crossings`.
  std::span<Crossing* const> Allocate(std::span<Crossing> crossings);

 private:
  void MatchIslip();
  void MovePointers(std::span<Crossing* const> winners) const;

  const Config& config_;
  WorkList<Crossing*> requests_;
  WorkList<Crossing*> unmatched_;
  WorkList<Crossing*> round_;
};

}  // namespace simyard::sim::noc
