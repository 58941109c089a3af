#include "sim/noc/tasks/field.h"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/noc/tasks/field.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace simyard::sim::noc::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <Field::Combine kCombine>
void UpdateBlocksBy(
    const Field::Update update) {  // NOLINT(performance-unnecessary-value-param): a copy stays in registers.
  const hn::CappedTag<int16_t, Field::kBlock> tag;
  using Vector = hn::Vec<decltype(tag)>;
  struct Pull {
    Vector force;
    Vector decay;
  };
  const Vector one = hn::Set(tag, 1);
  for (const int block : update.blocks) {
    Vector difference = hn::Zero(tag);
    for (int at = block * Field::kBlock; at < (block + 1) * Field::kBlock; at += hn::Lanes(tag)) {
      const auto arriving = [&](Port toward, int offset) HWY_ATTR {
        const Vector decay = hn::LoadU(tag, update.decay[toward] + at + offset);
        return Pull{hn::SaturatedSub(hn::LoadU(tag, update.force[toward] + at + offset), decay), decay};
      };
      const auto join = [&](Pull a, Pull b) HWY_ATTR {
        if constexpr (kCombine == Field::Combine::kMax) return Pull{hn::Max(a.force, b.force), one};
        return Pull{hn::SaturatedAdd(a.force, b.force), hn::SaturatedAdd(a.decay, b.decay)};
      };
      const auto send = [&](Port toward, Pull pull) HWY_ATTR {
        const Vector penalty = hn::LoadU(tag, update.penalty[toward] + at);
        const auto dark = hn::Lt(penalty, hn::Zero(tag));
        const Vector force = hn::IfThenZeroElse(dark, hn::Max(one, hn::SaturatedSub(pull.force, penalty)));
        const Vector decay = hn::IfThenZeroElse(dark, pull.decay);
        difference = hn::Or3(difference, hn::Xor(force, hn::LoadU(tag, update.force[toward] + at)),
                             hn::Xor(decay, hn::LoadU(tag, update.decay[toward] + at)));
        hn::StoreU(force, tag, update.next_force[toward] + at);
        hn::StoreU(decay, tag, update.next_decay[toward] + at);
      };

      // A full core has no decay of its own, or it would repel.
      const Vector strength = hn::LoadU(tag, update.strength + at);
      const Pull own{strength, hn::Min(strength, one)};
      const Pull from_west = arriving(kEast, -1);
      const Pull from_east = arriving(kWest, 1);
      const Pull eastward = join(own, from_west);
      const Pull row = join(eastward, from_east);
      send(kEast, eastward);
      send(kWest, join(own, from_east));
      send(kSouth, join(row, arriving(kSouth, -update.width)));
      send(kNorth, join(row, arriving(kNorth, update.width)));
    }
    update.changed[block] = !hn::AllTrue(tag, hn::Eq(difference, hn::Zero(tag)));
  }
}

void UpdateBlocks(const Field::Update& update) {
  update.combine == Field::Combine::kSum ? UpdateBlocksBy<Field::Combine::kSum>(update)
                                         : UpdateBlocksBy<Field::Combine::kMax>(update);
}

}  // namespace simyard::sim::noc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace simyard::sim::noc {

HWY_EXPORT(UpdateBlocks);

Field::Field(const Grid& grid, Combine combine, std::span<const Source> sources)
    : combine_(combine),
      width_(grid.width),
      blocks_((grid.nodes() + kBlock - 1) / kBlock),
      margin_((grid.width / kBlock + 1) * kBlock),
      neighbor_offsets_{1, -1, grid.width, -grid.width},
      strength_(blocks_ * kBlock),
      changed_(blocks_ + 2 * margin_ / kBlock),
      stale_(blocks_ + 1) {
  for (auto& penalty : penalty_) penalty.assign(strength_.size(), kDark);
  for (auto& parity : wires_)
    parity.fill(
        {std::vector<int16_t>(strength_.size() + 2 * margin_), std::vector<int16_t>(strength_.size() + 2 * margin_)});

  int top = grid.height;
  int bottom = -1;
  std::vector<int> westmost(grid.height, grid.width);
  std::vector<int> eastmost(grid.height, -1);
  for (const Source& source : sources) {
    const Place place = grid.PlaceOf(source.node);
    top = std::min<int>(top, place.y);
    bottom = std::max<int>(bottom, place.y);
    westmost[place.y] = std::min<int>(westmost[place.y], place.x);
    eastmost[place.y] = std::max<int>(eastmost[place.y], place.x);
    SetStrength(source.node, source.strength);
  }
  for (int node = 0; node < grid.nodes(); ++node) {
    const Place place = grid.PlaceOf(node);
    const bool source_behind[] = {place.x >= westmost[place.y], place.x <= eastmost[place.y], place.y >= top,
                                  place.y <= bottom};
    for (const Port side : kSides) {
      if (source_behind[side] && grid.Neighbor(place, side)) penalty_[side][node] = 0;
    }
    Touch(node);
  }
  while (!settled_) Step();
}

void Field::Touch(int node) {
  changed_[(margin_ + node) / kBlock] = 1;
  settled_ = false;
}

void Field::SetStrength(int node, int strength) {
  if (std::exchange(strength_[node], strength) != strength) Touch(node);
}

void Field::SetPenalty(int node, Port side, int penalty) {
  int16_t& current = penalty_[side][node];
  if (current != kDark && std::exchange(current, penalty) != penalty) Touch(node);
}

// A block that changed is stale itself, so that a block which is left alone has the same values in both parities.
void Field::ListStaleBlocks() {
  const uint8_t* const changed = changed_.data() + margin_ / kBlock;
  const int near = width_ / kBlock;
  const int far = (width_ + kBlock - 1) / kBlock;
  int* end = stale_.data();
  for (int block = 0, blocks = blocks_; block < blocks; ++block) {
    const uint8_t* const at = changed + block;
    *end = block;
    end += at[0] | at[-1] | at[1] | at[-near] | at[near] | at[-far] | at[far];
  }
  stale_count_ = end - stale_.data();
}

void Field::Step() {
  if (settled_) return;
  ListStaleBlocks();
  Update update{.combine = combine_,
                .width = width_,
                .strength = strength_.data(),
                .blocks = {stale_.data(), stale_count_},
                .changed = changed_.data() + margin_ / kBlock};
  for (const Port side : kSides) {
    update.penalty[side] = penalty_[side].data();
    update.force[side] = wires_[current_][side].force.data() + margin_;
    update.decay[side] = wires_[current_][side].decay.data() + margin_;
    update.next_force[side] = wires_[1 - current_][side].force.data() + margin_;
    update.next_decay[side] = wires_[1 - current_][side].decay.data() + margin_;
  }
  HWY_DYNAMIC_DISPATCH(UpdateBlocks)(update);
  current_ = 1 - current_;
  settled_ = !std::ranges::contains(changed_, uint8_t{1});
}

}  // namespace simyard::sim::noc
#endif
