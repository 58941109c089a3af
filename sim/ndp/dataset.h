// The input of a MapReduce job, read from files or generated.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"

namespace simyard::sim::ndp {

// Only the members of one kind of input are used.
struct Dataset {
  struct Document {
    uint64_t start;    // In `text`.
    uint64_t skipped;  // The bytes of a byte-order mark.
  };
  struct Edge {
    uint32_t from, to;
  };

  // As the input lies in the simulated memory.
  std::span<const std::byte> bytes() const;

  std::string text;  // Every document that is not empty ends in a line feed.
  std::vector<Document> documents;

  std::vector<uint64_t> numbers;

  std::vector<Edge> edges;
  std::vector<uint64_t> node_numbers;  // Ascending. Edges refer to nodes by their places here.
};

// Each stops with an error once the input would take more than `capacity` bytes.
absl::Status AppendText(std::istream& in, uint64_t capacity, Dataset& dataset);
// One a line.
absl::Status ReadNumbers(std::istream& in, uint64_t capacity, Dataset& dataset);
// An edge list or a Matrix Market file.
absl::Status ReadGraph(std::istream& in, uint64_t capacity, Dataset& dataset);

// Each gives `bytes` of input, or as many whole items as that holds.
Dataset GenerateText(uint64_t bytes, int vocabulary, uint64_t seed);
Dataset GenerateNumbers(uint64_t bytes, uint64_t seed);
// R-MAT, with Graph 500's probabilities. Edges are in the order of their sources, as in SNAP's files.
Dataset GenerateGraph(uint64_t bytes, int edges_per_node, uint64_t seed);

// Gives nodes their places as edges come in.
class GraphBuilder {
 public:
  void Add(uint64_t from, uint64_t to) { edges_.push_back({PlaceOf(from), PlaceOf(to)}); }
  size_t edges() const { return edges_.size(); }
  void MoveInto(Dataset& dataset) &&;

 private:
  uint32_t PlaceOf(uint64_t number) { return places_.try_emplace(number, places_.size()).first->second; }

  absl::flat_hash_map<uint64_t, uint32_t> places_;
  std::vector<Dataset::Edge> edges_;
};

}  // namespace simyard::sim::ndp
