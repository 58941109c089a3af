#include "sim/noc/vc_allocator.h"

#include "sim/noc/arbitration.h"

namespace simyard::sim::noc {
namespace {

// An input VC's pointer runs over the output VCs of all ports, so it counts only while it is on the wanted port.
unsigned PickVc(const VcRequest& request, VcMask candidates) {
  const unsigned start = request.in->last_output + 1U - request.port * kMostVcs;
  return FirstFrom(__builtin_unpredictable(start < kMostVcs) ? start : 0, candidates);
}

template <bool kWeighted>
unsigned BidFor(const VcRequest& request, const Channel& out) {
  if constexpr (kWeighted) {
    return 1 + Priority<3>(request.link->vc_turn.last, request.in->port()) * kMostVcs +
           Priority<4>(out.last_input, request.in->slot);
  }
  return 1 + Priority<7>(out.last_input, request.in->slot);
}

}  // namespace

VcAllocator::VcAllocator(Fabric& fabric)
    : fabric_(fabric), winners_(fabric.grid().nodes() * kPorts * fabric.config().vcs) {
  const int speedup = fabric.config().input_speedup;
  for (int slot = 0; slot < kPorts * kMostVcs; ++slot) {
    switch_input_of_slot_[slot] = slot / kMostVcs * speedup + slot % kMostVcs % speedup;
  }
}

void VcAllocator::Allocate(WorkList<VcRequest>& requests, WorkList<Crossing>& crossings) {
  const Config& config = fabric_.config();
  for (int round = 0; round < config.vc_iterations; ++round) {
    if (config.vc_allocator == Config::Allocator::kSeparable) {
      config.position_weighted ? MatchSeparable<true>(requests) : MatchSeparable<false>(requests);
    } else {
      config.position_weighted ? MatchIslip<true>(requests) : MatchIslip<false>(requests);
    }
    Grant(crossings, /*move_pointers=*/round == 0);
  }
}

template <bool kWeighted>
void VcAllocator::MatchSeparable(WorkList<VcRequest>& requests) {
  const auto all = requests.items();
  for (VcRequest& request : all) {
    const VcMask candidates = request.link->free_vcs & request.allowed;
    const unsigned vc = PickVc(request, candidates);
    Channel& out = request.link->channels[__builtin_unpredictable(candidates != 0) ? vc : 0];
    const unsigned bid = BidFor<kWeighted>(request, out);
    PlaceBid(out.best_bid, __builtin_unpredictable(candidates != 0) ? bid : 0);
    request.bid = candidates != 0 ? bid : 0xff;
    request.vc = &out - request.link->channels;
  }
  auto winners = winners_.Rewrite();
  auto losers = requests.Rewrite();
  for (const VcRequest request : all) {
    const bool won = ClaimWin(request.link->channels[request.vc].best_bid, request.bid);
    winners.PushIf(won, request);
    losers.PushIf(!won, request);
  }
}

template <bool kWeighted>
void VcAllocator::MatchIslip(WorkList<VcRequest>& requests) {
  const auto all = requests.items();
  for (const VcRequest& request : all) {
    for (unsigned left = request.link->free_vcs & request.allowed; left != 0; left &= left - 1) {
      Channel& out = request.link->channels[std::countr_zero(left)];
      PlaceBid(out.best_bid, BidFor<kWeighted>(request, out));
    }
  }
  auto winners = winners_.Rewrite();
  auto losers = requests.Rewrite();
  for (VcRequest request : all) {
    VcMask granted = 0;
    for (unsigned left = request.link->free_vcs & request.allowed; left != 0; left &= left - 1) {
      const int vc = std::countr_zero(left);
      Channel& out = request.link->channels[vc];
      granted |= ClaimWin(out.best_bid, BidFor<kWeighted>(request, out)) << vc;
    }
    request.vc = PickVc(request, granted);
    winners.PushIf(granted != 0, request);
    losers.PushIf(granted == 0, request);
  }
}

void VcAllocator::Grant(WorkList<Crossing>& crossings, bool move_pointers) {
  const Config& config = fabric_.config();
  const Packet* const packets = fabric_.packets();
  SwitchInput* const inputs = fabric_.switch_inputs(0);
  const int inputs_per_router = kPorts * config.input_speedup;
  const bool weighted = config.position_weighted;
  auto granted = crossings.Append();
  for (const VcRequest request : winners_.items()) {
    const Channel in = *request.in;
    Channel& out = request.link->channels[request.vc];
    request.link->free_vcs &= ~(1U << request.vc);
    if (move_pointers) {
      request.in->last_output = request.port * kMostVcs + request.vc;
      out.last_input = in.slot;
      if (weighted) AdvanceWeighted(request.link->vc_turn, in.port(), SourcesUpstream(config, in));
    }
    const uint8_t input_number = switch_input_of_slot_[in.slot];
    granted.Push({.in = request.in,
                  .out = &out,
                  .link = request.link,
                  .input = inputs + in.node * inputs_per_router + input_number,
                  .packet = request.packet,
                  .flits_left = packets[request.packet].flits,
                  .input_number = input_number,
                  .in_vc = static_cast<uint8_t>(in.vc()),
                  .out_port = request.port,
                  .from_source = in.port() == kLocal,
                  .head_next = request.port != kLocal});
  }
}

}  // namespace simyard::sim::noc
