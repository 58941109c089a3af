#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/noc/grid.h"

namespace simyard::sim::noc {

// The potential field of one kind of shared core. Each link carries a force and a decay on 16-bit saturating wires,
// one hop a cycle. docs/tasks.md has the equations.
class Field {
 public:
  enum class Combine { kSum, kMax };
  struct Source {
    int node;
    int strength;
  };

  // The field starts out settled.
  Field(const Grid& grid, Combine combine, std::span<const Source> sources);

  void SetStrength(int node, int strength);
  // Sets what the force that leaves `node` toward `side` loses to congestion.
  void SetPenalty(int node, Port side, int penalty);

  // Moves the field on by one cycle. Only blocks of routers in or beside which something changed are worked on.
  void Step();

  // The pull that `node` feels from `side`: at least 1 if any source lies that way, else 0.
  int Pull(int node, Port side) const {
    const Wires& wires = wires_[current_][Opposite(side)];
    const int from = margin_ + node + neighbor_offsets_[side];
    return wires.force[from] == 0 ? 0 : std::max(1, wires.force[from] - wires.decay[from]);
  }

  bool settled() const { return settled_; }

  // The rest is for the vector kernel. Routers lie in one line by node number, so a wire that would wrap around an
  // edge is dark, like one with no source behind it.
  static constexpr int kBlock = 32;
  static constexpr int16_t kDark = -1;
  struct Wires {
    std::vector<int16_t> force;
    std::vector<int16_t> decay;
  };
  struct Update {
    Combine combine;
    int width;
    const int16_t* strength;
    std::array<const int16_t*, 4> penalty, force, decay;
    std::array<int16_t*, 4> next_force, next_decay;
    std::span<const int> blocks;
    uint8_t* changed;
  };

 private:
  void Touch(int node);
  void ListStaleBlocks();

  Combine combine_;
  int width_;
  int blocks_;
  int margin_;  // Zeros before and after the routers, for those on the edges to read.
  std::array<int, 4> neighbor_offsets_;
  std::vector<int16_t> strength_;
  std::array<std::vector<int16_t>, 4> penalty_;
  // By cycle parity, then by the side that the force travels toward.
  std::array<std::array<Wires, 4>, 2> wires_;
  int current_ = 0;
  bool settled_ = false;
  // For each block, with margins: whether its outputs changed in the last step, or its strengths or penalties since.
  std::vector<uint8_t> changed_;
  std::vector<int> stale_;
  size_t stale_count_ = 0;
};

}  // namespace simyard::sim::noc
