// List scheduling. Instructions are the nodes of a graph whose edges are the delays that registers and memory impose.
// Of those whose predecessors have issued, the next is the one that can start first, and on a tie the one with the
// longest path to the end. A node's outgoing edges are a linked list through `first_edge` and `next_edge`.
#include "sim/esca/compiler/scheduler.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "sim/esca/isa/program.h"

namespace simyard::sim::esca {
namespace {

struct Edge {
  int from;
  int to;
  int64_t delay;
};

// Orders the step `to` after the `earlier` accesses that may be of the same word.
void AddMemoryEdges(std::span<const Step> block, int to, std::span<const int> earlier, std::vector<Edge>& edges) {
  const Step& step = block[to];
  for (const int from : std::views::reverse(earlier)) {
    const Step& other = block[from];
    if (!step.access.Conflicts(other.access)) continue;
    const bool comparable = step.base == other.base && step.base >= 0;
    if (comparable && step.instruction.operands[1].constant != other.instruction.operands[1].constant) continue;
    edges.push_back({from, to, 1});
    // A store to this very word follows all that this step must.
    if (comparable && other.access.write) return;
  }
}

// In the order of `to`.
std::vector<Edge> Dependences(std::span<const Step> block) {
  std::vector<Edge> edges;
  edges.reserve(6 * block.size());
  std::array<int, kResources> writer;
  writer.fill(-1);
  // Each resource's reads since it was written, as a list from the latest back.
  struct Read {
    int instruction;
    int before;
  };
  std::vector<Read> reads;
  reads.reserve(4 * block.size());
  std::array<int, kResources> latest_read = writer;
  std::vector<int> accesses;
  std::vector<int> stores;
  int latest_bound = -1;
  for (int i = 0; i < std::ssize(block); ++i) {
    // An address that is computed is checked before it is used, so that a fault names the index.
    const bool bound = block[i].instruction.op == Op::kBound || block[i].instruction.op == Op::kBoundEach;
    if (latest_bound >= 0 && (bound || block[i].base != 0)) edges.push_back({latest_bound, i, 0});
    if (bound) latest_bound = i;
    if (const Access& access = block[i].access; access.words > 0) {
      AddMemoryEdges(block, i, access.write ? accesses : stores, edges);
      accesses.push_back(i);
      if (access.write) stores.push_back(i);
    }
    const Footprint footprint = FootprintOf(block[i].instruction);
    const auto after_writer = [&](int resource) {
      if (writer[resource] >= 0) edges.push_back({writer[resource], i, block[writer[resource]].cost.latency});
    };
    for (const int resource : footprint.reads) {
      if (resource == kNoResource) continue;
      after_writer(resource);
      reads.push_back({i, std::exchange(latest_read[resource], static_cast<int>(reads.size()))});
    }
    if (footprint.writes == kNoResource) continue;
    after_writer(footprint.writes);
    for (int read = std::exchange(latest_read[footprint.writes], -1); read >= 0; read = reads[read].before) {
      if (reads[read].instruction != i) edges.push_back({reads[read].instruction, i, 1});
    }
    writer[footprint.writes] = i;
  }
  return edges;
}

struct Node {
  int unit;
  int waits_for = 0;
  int first_edge = -1;
  int64_t earliest = 0;
  int64_t path = 0;  // The longest chain of delays from here to the end.
};

// Orders by start, then by the longest path, then by place in the block, in one comparison without branches.
static_assert(Program::kMostInstructions <= 1 << 20);
__int128 Rank(int64_t start, int64_t path, int place) { return (__int128{start} << 64) - (path << 20) + place; }

}  // namespace

std::vector<int> Schedule(std::span<const Step> block, int issue_width) {
  const std::vector<Edge> edges = Dependences(block);
  std::vector<Node> nodes;
  nodes.reserve(block.size());
  for (const Step& step : block) {
    nodes.push_back({.unit = static_cast<int>(UnitOf(step.instruction)), .path = step.cost.latency});
  }
  std::vector<int> next_edge(edges.size());
  for (int e = static_cast<int>(edges.size()) - 1; e >= 0; --e) {
    Node& from = nodes[edges[e].from];
    from.path = std::max(from.path, edges[e].delay + nodes[edges[e].to].path);
    next_edge[e] = std::exchange(from.first_edge, e);
    ++nodes[edges[e].to].waits_for;
  }

  std::vector<int> ready;
  for (int i = 0; i < std::ssize(nodes); ++i) {
    if (nodes[i].waits_for == 0) ready.push_back(i);
  }
  std::vector<int> order;
  order.reserve(block.size());
  std::array<int64_t, kUnitNames.size()> unit_free{};
  int64_t cycle = 0;
  int slots = 0;
  const auto start = [&](int i) {
    return std::max({cycle + (slots == issue_width), nodes[i].earliest, unit_free[nodes[i].unit]});
  };
  while (!ready.empty()) {
    const auto best = std::ranges::min_element(ready, {}, [&](int i) { return Rank(start(i), nodes[i].path, i); });
    const int chosen = std::exchange(*best, ready.back());
    ready.pop_back();
    order.push_back(chosen);
    const int64_t issue = start(chosen);
    slots = issue == cycle ? slots + 1 : 1;
    cycle = issue;
    unit_free[nodes[chosen].unit] = cycle + block[chosen].cost.occupancy;
    for (int e = nodes[chosen].first_edge; e >= 0; e = next_edge[e]) {
      Node& to = nodes[edges[e].to];
      to.earliest = std::max(to.earliest, cycle + edges[e].delay);
      if (--to.waits_for == 0) ready.push_back(edges[e].to);
    }
  }
  return order;
}

}  // namespace simyard::sim::esca
