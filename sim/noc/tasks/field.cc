#include "sim/noc/tasks/field.h"

#include <algorithm>
#include <utility>

// clang-format off
#include "sim/common/vector_targets.h"
// clang-format on

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/noc/tasks/field.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace simyard::sim::noc::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <Field::Combine kCombine, bool kDecaysMove>
bool UpdateBlocksBy(const Field::Update& update) {
  const hn::CappedTag<int16_t, Field::kRun> tag;
  using Vector = hn::Vec<decltype(tag)>;
  struct Pull {
    Vector force;
    Vector decay;
  };
  const Vector one = hn::Set(tag, 1);
  const Field::Wires now = update.now;
  const Field::Wires next = update.next;
  const Field::BySide penalties = update.penalty;
  const int width = update.width;
  bool any_changed = false;
  for (const int block : update.blocks) {
    Vector difference = hn::Zero(tag);
    // Each run of a block gets branches of its own, which then mostly go one way.
#pragma clang loop unroll_count(Field::kBlock / Field::kRun)
    for (int offset = 0; offset < Field::kBlock; offset += hn::Lanes(tag)) {
      const int at = block * Field::kBlock + offset;
      if (at >= update.nodes) break;
      const auto arriving = [&](Port toward, int step) HWY_ATTR {
        const Vector decay = hn::LoadU(tag, now.decay[toward] + at + step);
        return Pull{hn::SaturatedSub(hn::LoadU(tag, now.force[toward] + at + step), decay), decay};
      };
      const auto join = [&](Pull a, Pull b) HWY_ATTR {
        if constexpr (kCombine == Field::Combine::kMax) return Pull{hn::Max(a.force, b.force), one};
        return Pull{hn::SaturatedAdd(a.force, b.force), hn::SaturatedAdd(a.decay, b.decay)};
      };
      const auto send = [&](Port toward, Pull pull) HWY_ATTR {
        const Vector penalty = hn::LoadU(tag, penalties[toward] + at);
        const auto dark = hn::Lt(penalty, hn::Zero(tag));
        const Vector force = hn::IfThenZeroElse(dark, hn::Max(one, hn::SaturatedSub(pull.force, penalty)));
        difference = hn::Or(difference, hn::Xor(force, hn::LoadU(tag, now.force[toward] + at)));
        hn::StoreU(force, tag, next.force[toward] + at);
        if constexpr (kDecaysMove) {
          const Vector decay = hn::IfThenZeroElse(dark, pull.decay);
          difference = hn::Or(difference, hn::Xor(decay, hn::LoadU(tag, now.decay[toward] + at)));
          hn::StoreU(decay, tag, next.decay[toward] + at);
        }
      };

      if (update.beside_source[at / Field::kRun] == 0) {
        send(kSouth, arriving(kSouth, -width));
        send(kNorth, arriving(kNorth, width));
        continue;
      }
      // A full core has no decay of its own, or it would repel.
      const Vector strength = hn::LoadU(tag, update.strength + at);
      const Pull own{strength, hn::Min(strength, one)};
      const Pull from_west = arriving(kEast, -1);
      const Pull from_east = arriving(kWest, 1);
      const Pull eastward = join(own, from_west);
      const Pull row = join(eastward, from_east);
      send(kEast, eastward);
      send(kWest, join(own, from_east));
      send(kSouth, join(row, arriving(kSouth, -width)));
      send(kNorth, join(row, arriving(kNorth, width)));
    }
    const bool changed = !hn::AllTrue(tag, hn::Eq(difference, hn::Zero(tag)));
    update.changed[block] = changed;
    any_changed |= changed;
  }
  return any_changed;
}

// Returns whether any output changed.
bool UpdateBlocks(const Field::Update& update) {
  using enum Field::Combine;
  if (update.decays_move)
    return update.combine == kSum ? UpdateBlocksBy<kSum, true>(update) : UpdateBlocksBy<kMax, true>(update);
  return update.combine == kSum ? UpdateBlocksBy<kSum, false>(update) : UpdateBlocksBy<kMax, false>(update);
}

}  // namespace simyard::sim::noc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace simyard::sim::noc {

HWY_EXPORT(UpdateBlocks);

Field::Field(const Grid& grid, Combine combine, std::span<const Source> sources)
    : combine_(combine),
      grid_(grid),
      blocks_((grid.nodes() + kBlock - 1) / kBlock),
      margin_(grid.width / kBlock + 1),
      neighbor_offsets_{1, -1, grid.width, -grid.width},
      changed_(blocks_ + 2 * margin_),
      stale_(blocks_ + 1),
      beside_source_((grid.nodes() + kRun - 1) / kRun) {
  std::vector<int16_t**> arrays = {&strength_};
  for (BySide* sides : {&penalty_, &now_.force, &now_.decay, &next_.force, &next_.decay}) {
    for (int16_t*& array : *sides) arrays.push_back(&array);
  }
  // Zeros lie between the arrays, for the routers on the edges to read.
  const size_t gap = grid.width / kRun + 1;
  const size_t runs = beside_source_.size();
  storage_.resize(arrays.size() * (gap + runs) + gap);
  for (size_t i = 0; i < arrays.size(); ++i) *arrays[i] = storage_[gap + i * (gap + runs)].values.data();
  for (int16_t* penalty : penalty_) std::fill_n(penalty, runs * kRun, kDark);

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
    beside_source_[node / kRun] |= eastmost[place.y] >= 0;
    Touch(node);
  }
  StirDecays();
  while (!settled_) Step();
}

void Field::Touch(int node) {
  changed_[margin_ + node / kBlock] = 1;
  settled_ = false;
}

// The longest path has fewer links than this, which leaves a step to make both copies of the wires alike.
void Field::StirDecays() { steps_of_decays_ = grid_.width + grid_.height; }

void Field::SetStrength(int node, int strength) {
  const int before = std::exchange(strength_[node], strength);
  if (before == strength) return;
  if (std::min(before, strength) < 1) StirDecays();
  Touch(node);
}

void Field::SetPenalty(int node, Port side, int penalty) {
  int16_t& current = penalty_[side][node];
  if (current != kDark && std::exchange(current, penalty) != penalty) Touch(node);
}

// A block that changed is stale itself, so that a block which is left alone has the same values now and next.
std::span<const int> Field::ListStaleBlocks() {
  const uint8_t* const changed = changed_.data() + margin_;
  const int near = grid_.width / kBlock;
  const int far = (grid_.width + kBlock - 1) / kBlock;
  int* end = stale_.data();
  for (int block = 0, blocks = blocks_; block < blocks; ++block) {
    const uint8_t* const at = changed + block;
    *end = block;
    end += at[0] | at[-1] | at[1] | at[-near] | at[near] | at[-far] | at[far];
  }
  return {stale_.data(), end};
}

void Field::Step() {
  if (settled_) return;
  settled_ = !HWY_DYNAMIC_DISPATCH(UpdateBlocks)({combine_, steps_of_decays_ > 0, grid_.width, grid_.nodes(), strength_,
                                                  penalty_, now_, next_, ListStaleBlocks(), beside_source_.data(),
                                                  changed_.data() + margin_});
  std::swap(now_, next_);
  steps_of_decays_ -= steps_of_decays_ > 0;
}

}  // namespace simyard::sim::noc
#endif
