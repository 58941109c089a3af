#include "sim/noc/switch_allocator.h"

#include <algorithm>
#include <limits>

#include "sim/noc/arbitration.h"

namespace simyard::sim::noc {
namespace {

// The two contests that a flit must win. Several VCs of one input that want one output are told apart by the input's
// pointer over its VCs.
struct AtInput {
  static uint16_t& Best(const Crossing& crossing) { return crossing.input->best_bid; }
  static unsigned Rank(const Crossing& crossing) { return Priority<3>(crossing.input->last_port, crossing.out_port); }
};

struct AtOutput {
  static uint16_t& Best(const Crossing& crossing) { return crossing.link->best_bid; }
  static unsigned Rank(const Crossing& crossing) {
    return Priority<5>(crossing.link->switch_turn.last, crossing.input_number);
  }
};

// Narrows `requests` to those that win contest First and then contest Second.
template <typename First, typename Second>
void Match(WorkList<Crossing*>& requests) {
  for (Crossing* crossing : requests.items()) {
    crossing->bid = 1 + First::Rank(*crossing) * kMostVcs + Priority<4>(crossing->input->last_vc, crossing->in_vc);
    PlaceBid(First::Best(*crossing), crossing->bid);
  }
  {
    const auto bidders = requests.items();
    auto winners = requests.Rewrite();
    for (Crossing* crossing : bidders) {
      const bool won = ClaimWin(First::Best(*crossing), crossing->bid);
      crossing->bid = 1 + Second::Rank(*crossing);
      PlaceBid(Second::Best(*crossing), Select(won, crossing->bid, 0));
      winners.PushIf(won, crossing);
    }
  }
  const auto bidders = requests.items();
  auto winners = requests.Rewrite();
  for (Crossing* crossing : bidders) winners.PushIf(ClaimWin(Second::Best(*crossing), crossing->bid), crossing);
}

}  // namespace

SwitchAllocator::SwitchAllocator(const Config& config)
    : config_(config), requests_(config.input_vcs()), unmatched_(config.input_vcs()), round_(config.input_vcs()) {}

std::span<Crossing* const> SwitchAllocator::Allocate(std::span<Crossing> crossings) {
  {
    auto ready = requests_.Rewrite();
    for (Crossing& crossing : crossings)
      ready.PushIf(std::min(crossing.in->flits, crossing.out->credits) > 0, &crossing);
  }
  if (config_.switch_allocator == Config::Allocator::kSeparable) {
    Match<AtInput, AtOutput>(requests_);
    MovePointers(requests_.items());
  } else {
    MatchIslip();
  }
  return requests_.items();
}

void SwitchAllocator::MatchIslip() {
  if (config_.switch_iterations > 1) {
    auto copy = unmatched_.Rewrite();
    for (Crossing* crossing : requests_.items()) copy.Push(crossing);
  }
  Match<AtOutput, AtInput>(requests_);
  MovePointers(requests_.items());
  if (config_.switch_iterations == 1) return;

  // Later rounds match what is left, and move no pointer but the one over VCs. A mark keeps a port taken.
  constexpr uint16_t kTaken = std::numeric_limits<uint16_t>::max();
  const auto mark = [&](uint16_t value) {
    for (const Crossing* winner : requests_.items()) AtInput::Best(*winner) = AtOutput::Best(*winner) = value;
  };
  for (int round = 1; round < config_.switch_iterations; ++round) {
    mark(kTaken);
    {
      auto left = round_.Rewrite();
      for (Crossing* crossing : unmatched_.items())
        left.PushIf((AtInput::Best(*crossing) | AtOutput::Best(*crossing)) == 0, crossing);
    }
    Match<AtOutput, AtInput>(round_);
    for (Crossing* winner : round_.items()) {
      winner->input->last_vc = winner->in_vc;
      requests_.Push(winner);
    }
  }
  mark(0);
  std::ranges::sort(requests_.items());
}

void SwitchAllocator::MovePointers(std::span<Crossing* const> winners) const {
  const bool weighted = config_.position_weighted;
  for (const Crossing* winner : winners) {
    winner->input->last_port = winner->out_port;
    winner->input->last_vc = winner->in_vc;
    if (weighted) {
      AdvanceWeighted(winner->link->switch_turn, winner->input_number, SourcesUpstream(config_, *winner->in));
    } else {
      winner->link->switch_turn.last = winner->input_number;
    }
  }
}

}  // namespace simyard::sim::noc
