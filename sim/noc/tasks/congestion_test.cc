#include "sim/noc/tasks/congestion.h"

#include "sim/noc/testing.h"

namespace simyard::sim::noc {
namespace {

using testing::ElementsAre;

constexpr int kRow = 14;

// Holds every head at one node of a row, until it is opened.
struct Gate {
  Route operator()(const Fabric& /*fabric*/, const Channel& in, const Packet& packet) const {
    return {DimensionOrderPort<Order::kYFirst>(in.place, packet.destination),
            static_cast<VcMask>(in.node == *closed_at ? 0 : 1)};
  }
  const int* closed_at;
};

// What the force of a core at the row's west end loses at node `at`, while `flits` wait there, and after they go.
std::array<int, 2> Loss(std::string_view mode, int at, int flits) {
  const auto spec = Resolved<NocSpec>(absl::StrCat("tasks {field {congestion: ", mode, "} shared_cores {x: 0 y: 0}}"));
  RoutingBy<Gate> routing(&at);
  Network network({.grid = {kRow, 1}, .vcs = 2, .classes = {1, 2}}, routing);
  const Config& config = network.fabric().config();
  const SharedCores cores(config.grid, {&spec.tasks().shared_cores(0), 1});
  CongestionMonitor monitor({spec.tasks(), config, cores, Random(1)});
  Field field(config.grid, Field::Combine::kSum, std::vector<Field::Source>{{0, 100}});
  network.Send({.source = {kRow - 1, 0}, .flits = static_cast<uint16_t>(flits)});
  std::array<int, 2> losses;
  for (int& loss : losses) {
    for (int cycle = 0; cycle < 200; ++cycle) {
      monitor.Update(network, {&field, 1});
      field.Step();
      network.Step();
    }
    loss = 100 - (kRow - 1) - field.Pull(kRow - 1, kWest);
    at = -1;
  }
  return losses;
}

TEST(Congestion, CostsNothingBelowHalfFull) {
  for (const char* mode : {"FIXED", "LINEAR", "DISTANCE"}) EXPECT_THAT(Loss(mode, 12, 3), ElementsAre(0, 0));
  EXPECT_THAT(Loss("NONE", 12, 8), ElementsAre(0, 0));
}

TEST(Congestion, FixedCostsOne) {
  EXPECT_THAT(Loss("FIXED", 5, 4), ElementsAre(1, 0));
  EXPECT_THAT(Loss("FIXED", 5, 8), ElementsAre(1, 0));
}

TEST(Congestion, LinearCostsTwoWhenFull) {
  EXPECT_THAT(Loss("LINEAR", 5, 7), ElementsAre(1, 0));
  EXPECT_THAT(Loss("LINEAR", 5, 8), ElementsAre(2, 0));
}

TEST(Congestion, ByDistanceGrowsAfterThreeAndTenHops) {
  EXPECT_THAT(Loss("DISTANCE", 3, 4), ElementsAre(0, 0));
  EXPECT_THAT(Loss("DISTANCE", 4, 4), ElementsAre(1, 0));
  EXPECT_THAT(Loss("DISTANCE", 10, 4), ElementsAre(1, 0));
  EXPECT_THAT(Loss("DISTANCE", 11, 4), ElementsAre(2, 0));
}

}  // namespace
}  // namespace simyard::sim::noc
