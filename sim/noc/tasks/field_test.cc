#include "sim/noc/tasks/field.h"

#include <array>
#include <map>

#include "base/testing.h"
#include "sim/common/random.h"
#include "sim/common/vector_targets.h"

// After the choice of targets.
#include "hwy/targets.h"

namespace simyard::sim::noc {
namespace {

using testing::ElementsAre;
using Sources = std::vector<Field::Source>;

// East, west, south, north.
std::array<int, 4> PullsAt(const Field& field, int node) {
  return {field.Pull(node, kEast), field.Pull(node, kWest), field.Pull(node, kSouth), field.Pull(node, kNorth)};
}

void Settle(Field& field) {
  while (!field.settled()) field.Step();
}

constexpr Grid kSeven{7, 7};
constexpr int At(int x, int y) { return x + 7 * y; }

TEST(Field, ACoreEastOfASourcePassesItsForceOnAndUpAndDown) {
  const Field field(kSeven, Field::Combine::kSum, Sources{{At(2, 3), 10}});
  EXPECT_THAT(PullsAt(field, At(3, 3)), ElementsAre(0, 9, 0, 0));
  EXPECT_THAT(PullsAt(field, At(4, 3)), ElementsAre(0, 8, 0, 0));
  EXPECT_THAT(PullsAt(field, At(3, 2)), ElementsAre(0, 0, 8, 0));
  EXPECT_THAT(PullsAt(field, At(3, 4)), ElementsAre(0, 0, 0, 8));
  EXPECT_THAT(PullsAt(field, At(2, 3)), ElementsAre(0, 0, 0, 0));
}

TEST(Field, ACoreSouthOfASourcePassesItsForceOnlySouth) {
  const Field field(kSeven, Field::Combine::kSum, Sources{{At(2, 3), 10}});
  EXPECT_THAT(PullsAt(field, At(2, 4)), ElementsAre(0, 0, 0, 9));
  EXPECT_THAT(PullsAt(field, At(2, 5)), ElementsAre(0, 0, 0, 8));
  EXPECT_THAT(PullsAt(field, At(1, 4)), ElementsAre(0, 0, 0, 8));
}

TEST(Field, GivesTheWorkedCase) {
  Field field(kSeven, Field::Combine::kSum, Sources{{At(1, 1), 9}, {At(4, 1), 11}, {At(2, 4), 10}, {At(5, 6), 9}});
  EXPECT_THAT(PullsAt(field, At(2, 3)), ElementsAre(0, 0, 12, 13));
  field.SetStrength(At(1, 1), 6);
  field.SetStrength(At(4, 1), 8);
  Settle(field);
  EXPECT_THAT(PullsAt(field, At(2, 3)), ElementsAre(0, 0, 12, 7));
}

TEST(Field, FarSourcesWeakenASumButNotAMaximum) {
  const Sources sources = {{0, 10}, {13, 10}, {14, 10}, {15, 10}};
  EXPECT_EQ(Field({16, 16}, Field::Combine::kSum, std::span(sources).first(1)).Pull(4 * 16, kNorth), 6);
  EXPECT_EQ(Field({16, 16}, Field::Combine::kSum, sources).Pull(4 * 16, kNorth), 1);
  EXPECT_EQ(Field({16, 16}, Field::Combine::kMax, sources).Pull(4 * 16, kNorth), 6);
}

TEST(Field, AFullCoreNeitherRepelsNorVanishes) {
  const Field field({9, 1}, Field::Combine::kSum, Sources{{0, 10}, {1, 0}, {8, 0}});
  EXPECT_THAT(PullsAt(field, 4), ElementsAre(1, 6, 0, 0));
}

TEST(Field, AChangeTravelsOneHopEachCycle) {
  const Grid grid{40, 3};
  Field field(grid, Field::Combine::kSum, Sources{{0, 100}});
  field.SetStrength(0, 90);
  for (int cycle = 1; cycle < 45; ++cycle) {
    field.Step();
    for (int node = 1; node < grid.nodes(); ++node) {
      const int hops = grid.Hops({0, 0}, grid.PlaceOf(node));
      ASSERT_EQ(field.Pull(node, node < 40 ? kWest : kNorth), (hops <= cycle ? 90 : 100) - hops)
          << cycle << " " << node;
    }
  }
  EXPECT_TRUE(field.settled());
}

TEST(Field, APenaltyWeakensOnlyWhatLiesBeyondIt) {
  Field field({5, 1}, Field::Combine::kSum, Sources{{0, 10}});
  field.SetPenalty(2, kEast, 2);
  Settle(field);
  EXPECT_THAT((std::array{field.Pull(2, kWest), field.Pull(3, kWest), field.Pull(4, kWest)}), ElementsAre(8, 5, 4));
}

TEST(Field, SettlesToTheSumOrMaximumOfItsSourcesOnEveryVectorWidth) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (uint64_t seed = 0; seed < 24; ++seed) {
      Random random(seed);
      const Grid grid{1 + static_cast<int>(random.Below(70)), 1 + static_cast<int>(random.Below(12))};
      const auto combine = static_cast<Field::Combine>(seed % 2);
      std::map<int, int> strengths;
      for (uint64_t left = 1 + random.Below(12); left > 0; --left)
        strengths[static_cast<int>(random.Below(grid.nodes()))] = 0;
      Sources sources;
      for (const auto& [node, strength] : strengths) sources.push_back({node, 5});
      Field field(grid, combine, sources);
      // Strong enough to be in range everywhere, and changed while earlier changes are still under way.
      for (auto& [node, strength] : strengths) {
        field.SetStrength(node, strength = 100 + static_cast<int>(random.Below(100)));
        field.Step();
      }
      Settle(field);
      for (int node = 0; node < grid.nodes(); ++node) {
        const Place at = grid.PlaceOf(node);
        std::array<int, 4> expected{};
        for (const auto& [source, strength] : strengths) {
          const Place from = grid.PlaceOf(source);
          if (from == at) continue;
          int& pull = expected[from.y < at.y ? kNorth : from.y > at.y ? kSouth : from.x < at.x ? kWest : kEast];
          const int own = strength - grid.Hops(from, at);
          pull = combine == Field::Combine::kSum ? pull + own : std::max(pull, own);
        }
        ASSERT_EQ(PullsAt(field, node), expected) << hwy::TargetName(target) << " seed " << seed << " node " << node;
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace simyard::sim::noc
