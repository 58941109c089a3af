#include "sim/ndp/dataset.h"

#include <algorithm>
#include <istream>
#include <optional>

#include "base/plain_text.h"
#include "base/status.h"
#include "sim/ndp/number_rows.h"

namespace simyard::sim::ndp {
namespace {

absl::Status CheckSize(uint64_t bytes, uint64_t capacity) {
  if (bytes <= capacity) return absl::OkStatus();
  return BadInput("the input is too big for the cube: it takes more than ndp.memory.capacity, ", capacity, " bytes");
}

// `rows` is at the line of sizes. Values are ignored.
absl::Status ReadMatrixMarket(NumberRows& rows, uint64_t capacity, GraphBuilder& graph) {
  if (!rows.banner().contains("coordinate")) return BadInput("expected a Matrix Market file in coordinate format");
  const bool mirrored = rows.banner().contains("symmetric") || rows.banner().contains("hermitian");
  ASSIGN_OR_RETURN(const uint64_t height, rows.Number(0));
  ASSIGN_OR_RETURN(const uint64_t width, rows.Number(1));
  ASSIGN_OR_RETURN(const uint64_t declared, rows.Number(2));
  uint64_t entries = 0;
  for (; rows.Next(); ++entries) {
    ASSIGN_OR_RETURN(const uint64_t row, rows.Number(0));
    ASSIGN_OR_RETURN(const uint64_t column, rows.Number(1));
    if (row - 1 >= height || column - 1 >= width) {
      return rows.lines().Error("the entry is outside the ", height, " by ", width, " matrix, which counts from 1");
    }
    graph.Add(row, column);
    if (mirrored && row != column) graph.Add(column, row);
    RETURN_IF_ERROR(CheckSize(graph.edges() * sizeof(Dataset::Edge), capacity));
  }
  RETURN_IF_ERROR(rows.status());
  if (entries == declared) return absl::OkStatus();
  return BadInput("the Matrix Market file declares ", declared, " entries, and has ", entries);
}

// `rows` is at the first edge. Other columns, such as weights, are ignored.
absl::Status ReadEdgeList(NumberRows& rows, uint64_t capacity, GraphBuilder& graph) {
  std::optional<size_t> from = rows.Column({"source", "src", "from"});
  std::optional<size_t> to = rows.Column({"target", "dst", "dest", "to"});
  if (!from || !to) {
    from = rows.has_index();
    to = *from + 1;
  } else if (rows.width() == rows.header_width() + 1) {
    // R's write.table starts each row with a name, and others end it with a weight.
    return rows.lines().Error("the row has one cell more than the header; name every column");
  }
  do {
    ASSIGN_OR_RETURN(const uint64_t source, rows.Number(*from));
    ASSIGN_OR_RETURN(const uint64_t target, rows.Number(*to));
    graph.Add(source, target);
    RETURN_IF_ERROR(CheckSize(graph.edges() * sizeof(Dataset::Edge), capacity));
  } while (rows.Next());
  return absl::OkStatus();
}

}  // namespace

std::span<const std::byte> Dataset::bytes() const {
  if (!numbers.empty()) return std::as_bytes(std::span(numbers));
  return edges.empty() ? std::as_bytes(std::span(text)) : std::as_bytes(std::span(edges));
}

void GraphBuilder::MoveInto(Dataset& dataset) && {
  std::vector<std::pair<uint64_t, uint32_t>> nodes(places_.begin(), places_.end());
  std::ranges::sort(nodes);
  std::vector<uint32_t> final_places(nodes.size());
  for (const auto& [number, place] : nodes) {
    final_places[place] = dataset.node_numbers.size();
    dataset.node_numbers.push_back(number);
  }
  for (Dataset::Edge& edge : edges_) edge = {final_places[edge.from], final_places[edge.to]};
  dataset.edges = std::move(edges_);
}

absl::Status AppendText(std::istream& in, uint64_t capacity, Dataset& dataset) {
  std::string& text = dataset.text;
  const size_t start = text.size();
  for (char block[1 << 16]; in.read(block, sizeof block).gcount() > 0;) {
    RETURN_IF_ERROR(CheckSize(text.size() + in.gcount(), capacity));
    text.append(block, in.gcount());
  }
  if (in.bad()) return absl::DataLossError("the file could not be read");
  const std::string_view document = std::string_view(text).substr(start);
  if (document.starts_with("\xff\xfe") || document.starts_with("\xfe\xff")) {
    return BadInput("the text is UTF-16; save it as UTF-8");
  }
  RETURN_IF_ERROR(CheckNotPacked(document));
  dataset.documents.push_back({start, document.starts_with("\xef\xbb\xbf") ? 3U : 0U});
  text.erase(start, dataset.documents.back().skipped);
  if (text.size() > start && text.back() != '\n') text += '\n';
  return absl::OkStatus();
}

absl::Status ReadNumbers(std::istream& in, uint64_t capacity, Dataset& dataset) {
  NumberRows rows(in);
  if (!rows.Next()) return rows.status();
  // Other columns are passed over only beside one that is named as the keys.
  const std::optional<size_t> named = rows.width() == rows.header_width() ? rows.Column({"key"}) : std::nullopt;
  const size_t column = named.value_or(rows.has_index());
  const size_t width = named ? rows.width() : column + 1;
  do {
    if (rows.width() > width) {
      return rows.lines().Error(
          "expected one whole number on a line, with no thousands separators, or a column named key");
    }
    ASSIGN_OR_RETURN(dataset.numbers.emplace_back(), rows.Number(column));
    RETURN_IF_ERROR(CheckSize(8 * dataset.numbers.size(), capacity));
  } while (rows.Next());
  return rows.status();
}

absl::Status ReadGraph(std::istream& in, uint64_t capacity, Dataset& dataset) {
  NumberRows rows(in);
  GraphBuilder graph;
  if (rows.Next()) {
    RETURN_IF_ERROR((rows.banner().empty() ? ReadEdgeList : ReadMatrixMarket)(rows, capacity, graph));
  } else if (!rows.banner().empty() && rows.status().ok()) {
    return BadInput("the Matrix Market file ends before its line of sizes");
  }
  std::move(graph).MoveInto(dataset);
  return rows.status();
}

}  // namespace simyard::sim::ndp
