#include "sim/noc/vc_allocator.h"

#include "sim/noc/arbitration.h"

namespace simyard::sim::noc {
namespace {

constexpr uint16_t kLosingBid = 0xffff;

// An input VC's pointer runs over the output VCs of all ports, so it counts only while it is on the wanted port.
unsigned PickVc(const VcRequest& request, VcMask candidates) {
  const unsigned start = request.in->last_output + 1U - request.port * kMostVcs;
  return FirstFrom(Select(start < kMostVcs, start, 0), candidates);
}

}  // namespace

VcAllocator::VcAllocator(Fabric& fabric)
    : fabric_(fabric),
      winners_(fabric.config().input_vcs()),
      losers_(fabric.config().input_vcs()),
      weighted_turns_(fabric.config().position_weighted ? fabric.channel_count() : 0) {
  const int speedup = fabric.config().input_speedup;
  for (int slot = 0; slot < kPorts * kMostVcs; ++slot) {
    switch_input_of_slot_[slot] = slot / kMostVcs * speedup + slot % kMostVcs % speedup;
  }
}

void VcAllocator::Allocate(WorkList<VcRequest>& requests, WorkList<Crossing>& crossings) {
  const Config& config = fabric_.config();
  for (int round = 0; round < config.vc_iterations && !requests.empty(); ++round) {
    if (config.vc_allocator == Config::Allocator::kSeparable) {
      config.position_weighted ? MatchSeparable<true>(requests.items()) : MatchSeparable<false>(requests.items());
    } else {
      config.position_weighted ? MatchIslip<true>(requests.items()) : MatchIslip<false>(requests.items());
    }
    if (round == 0 && config.position_weighted) AdvanceWeightedTurns();
    Grant(crossings, /*move_pointers=*/round == 0);
    auto waiting = requests.Rewrite();
    for (const VcRequest* loser : losers_.items()) waiting.Push(*loser);
  }
}

template <bool kWeighted>
unsigned VcAllocator::BidFor(const VcRequest& request, const Channel& out) const {
  if constexpr (kWeighted) return 1 + Priority<3>(weighted_turns_[fabric_.IndexOf(out)].last, request.in->port());
  return 1 + Priority<7>(out.last_input, request.in->slot);
}

template <bool kWeighted>
void VcAllocator::MatchSeparable(std::span<VcRequest> requests) {
  for (VcRequest& request : requests) {
    const VcMask candidates = request.link->free_vcs & request.allowed;
    const unsigned vc = Select(candidates != 0, PickVc(request, candidates), 0);
    Channel& out = request.link->channels[vc];
    const unsigned bid = BidFor<kWeighted>(request, out);
    request.vc = vc;
    request.bid = Select(candidates != 0, bid, kLosingBid);
    PlaceBid(out.best_bid, Select(candidates != 0, bid, 0));
  }
  auto winners = winners_.Rewrite();
  auto losers = losers_.Rewrite();
  for (const VcRequest& request : requests) {
    const bool won = ClaimWin(request.link->channels[request.vc].best_bid, request.bid);
    winners.PushIf(won, &request);
    losers.PushIf(!won, &request);
  }
}

template <bool kWeighted>
void VcAllocator::MatchIslip(std::span<VcRequest> requests) {
  for (const VcRequest& request : requests) {
    for (unsigned left = request.link->free_vcs & request.allowed; left != 0; left &= left - 1) {
      Channel& out = request.link->channels[std::countr_zero(left)];
      PlaceBid(out.best_bid, BidFor<kWeighted>(request, out));
    }
  }
  auto winners = winners_.Rewrite();
  auto losers = losers_.Rewrite();
  for (VcRequest& request : requests) {
    VcMask granted = 0;
    for (unsigned left = request.link->free_vcs & request.allowed; left != 0; left &= left - 1) {
      const int vc = std::countr_zero(left);
      Channel& out = request.link->channels[vc];
      granted |= ClaimWin(out.best_bid, BidFor<kWeighted>(request, out)) << vc;
    }
    request.vc = PickVc(request, granted);
    winners.PushIf(granted != 0, &request);
    losers.PushIf(granted == 0, &request);
  }
}

void VcAllocator::AdvanceWeightedTurns() {
  for (const VcRequest* winner : winners_.items()) {
    AdvanceWeighted(weighted_turns_[fabric_.IndexOf(winner->link->channels[winner->vc])], winner->in->port(),
                    SourcesUpstream(fabric_.config(), *winner->in));
  }
}

void VcAllocator::Grant(WorkList<Crossing>& crossings, bool move_pointers) {
  SwitchInput* const inputs = fabric_.switch_inputs(0);
  const size_t inputs_per_router = kPorts * fabric_.config().input_speedup;
  auto granted = crossings.Append();
  for (const VcRequest* winner : winners_.items()) {
    Channel* const in = winner->in;
    Link* const link = winner->link;
    const unsigned vc = winner->vc;
    const Port port = winner->port;
    const uint8_t slot = in->slot;
    Channel* const out = &link->channels[vc];
    const uint8_t input_number = switch_input_of_slot_[slot];
    granted.Push({.in = in,
                  .out = out,
                  .link = link,
                  .input = inputs + in->node * inputs_per_router + input_number,
                  .packet = winner->packet,
                  .flits_left = winner->flits,
                  .input_number = input_number,
                  .out_vc_bit = static_cast<VcMask>(1U << vc),
                  .in_vc = static_cast<uint8_t>(slot % kMostVcs),
                  .out_port = port,
                  .from_source = slot >= kLocal * kMostVcs,
                  .head_next = port != kLocal});
    link->free_vcs ^= 1U << vc;
    if (move_pointers) {
      in->last_output = port * kMostVcs + vc;
      out->last_input = slot;
    }
  }
}

}  // namespace simyard::sim::noc
