#pragma once

#include <optional>
#include <vector>

#include "sim/common/csv_writer.h"
#include "sim/noc/tasks/congestion.h"
#include "sim/noc/tasks/field.h"
#include "sim/noc/tasks/policy.h"

namespace simyard::sim::noc {

// A task has no destination. It stays at the first core of its kind that has a free slot, and otherwise each router
// sends it toward the strongest pull that is not masked.
class PotentialFieldPolicy : public TaskPolicy {
 public:
  PotentialFieldPolicy(const PolicyContext& context, Field::Combine combine)
      : context_(context), congestion_(context), tie_turns_(context.config.grid.nodes()) {
    for (int kind = 0; kind < context.cores.kinds(); ++kind) {
      std::vector<Field::Source> sources;
      for (const SharedCore* core : context.cores.OfKind(kind)) sources.push_back({core->node, core->free_slots});
      fields_.emplace_back(context.config.grid, combine, sources);
    }
  }

  Port Steer(const Channel& in, const Packet& task) override {
    const SharedCore* core = context_.cores.At(in.node);
    const bool at_core = core != nullptr && core->kind == task.traffic_class;
    if (at_core && core->free_slots > 0) return kLocal;

    const Port side = fields_[task.traffic_class].Follow(in.node, in.port(), tie_turns_[in.node]);
    full_cores_passed_ += at_core && side != kLocal;
    return side;
  }

  void Tick(const Network& network) override {
    for (const SharedCore* core : context_.cores.changed())
      fields_[core->kind].SetStrength(core->node, core->free_slots);
    congestion_.Update(network, fields_);
    for (Field& field : fields_) field.Step();
  }

  void Snapshot(int64_t cycle, Job& job) override {
    if (!table_) table_.emplace(job.Artifact("field.csv"), "cycle,kind,x,y,strength,east,west,south,north");
    const Grid& grid = context_.config.grid;
    for (int kind = 0; kind < context_.cores.kinds(); ++kind) {
      for (int node = 0; node < grid.nodes(); ++node) {
        const SharedCore* core = context_.cores.At(node);
        const auto pull = [&](Port side) { return fields_[kind].Pull(node, side); };
        table_->Row(cycle, kind, node % grid.width, node / grid.width,
                    core != nullptr && core->kind == kind ? core->free_slots : 0, pull(kEast), pull(kWest),
                    pull(kSouth), pull(kNorth));
      }
    }
  }

  void Report(NocMetrics& metrics) const override { metrics.set_full_cores_passed(full_cores_passed_); }

 private:
  PolicyContext context_;
  CongestionMonitor congestion_;
  std::vector<Field> fields_;
  std::vector<uint16_t> tie_turns_;
  int64_t full_cores_passed_ = 0;
  std::optional<CsvWriter> table_;
};

}  // namespace simyard::sim::noc
