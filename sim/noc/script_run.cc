#include "sim/noc/script_run.h"

#include <cstdint>
#include <istream>
#include <utility>

#include "base/status.h"
#include "sim/noc/blueprint.h"
#include "sim/noc/energy.h"
#include "sim/noc/meters.h"
#include "sim/noc/setup.h"
#include "sim/noc/traffic/collective.h"
#include "sim/noc/traffic/netrace_script.h"
#include "sim/noc/traffic/packet_meter.h"
#include "sim/noc/traffic/trace_script.h"
#include "sim/noc/watchdog.h"

namespace simyard::sim::noc {
namespace {

constexpr char kTraceKey[] = "noc.trace.file";

absl::StatusOr<NocMetrics> Play(Script& script, const NocSpec& spec, const Blueprint& blueprint, Job& job) {
  const auto routing = blueprint.MakeRouting(job.seed());
  Network network(blueprint.topology(), ConfigOf(spec), *routing);
  const Fabric& fabric = network.fabric();
  const Window endless{.start = 0, .end = INT64_MAX};
  PacketMeter packets(blueprint.nodes().count);
  LinkMeter links(network, endless, /*parts=*/1, job);
  EnergyMeter energy(network, endless);
  Watchdog watchdog(network, job);

  links.Observe();
  energy.Observe();
  while (!script.Finished()) {
    if (network.empty()) network.SkipTo(script.NextCycle());
    script.Feed(network);
    network.Step();
    for (const Head head : network.injected())
      packets.latency().Injected(fabric.packet(head.packet), network.now() - 1);
    for (const PacketId id : network.delivered()) {
      const Packet& packet = fabric.packet(id);
      const Trip trip = Trip::Of(fabric, packet, network.now());
      packets.latency().Delivered(trip);
      packets.node(packet.source).AddLatency(trip.latency);
      packets.node(packet.source).flits += packet.flits;
      script.Delivered(packet, network.now());
    }
    if (watchdog.Due()) RETURN_IF_ERROR(watchdog.Check(script.Progress()));
  }
  NocMetrics metrics;
  metrics.set_completion_cycles(network.now());
  // The window includes the cycle of the last delivery.
  network.Step();
  links.EndNow();
  energy.EndNow();

  packets.Report(/*all_arrived=*/true, metrics);
  packets.WriteNodes(/*all_arrived=*/true, network.now(), job);
  links.Report(metrics);
  energy.Report(spec, metrics);
  routing->Report(metrics);
  // A script ends, and so do its queues.
  metrics.set_saturated(false);
  return metrics;
}

TraceOptions OptionsOf(const NocSpec& spec, int nodes) {
  const TraceSpec& trace = spec.trace();
  TraceOptions options{.nodes = nodes,
                       .flit_bits = spec.flit_bits(),
                       .ignore_waits = trace.ignore_waits(),
                       .wait_cycles = trace.wait_cycles()};
  if (trace.has_region()) options.region = trace.region();
  if (trace.has_packets()) options.packets = trace.packets();
  return options;
}

absl::Status CheckCollective(const NocSpec& spec, const Nodes& nodes) {
  return Under("noc.collective", Collective::Validate(spec.collective(), nodes.count));
}

}  // namespace

absl::Status ValidateTrace(const NocSpec& spec, InputChecker& inputs) {
  return ValidateNetwork(spec, inputs, spec.router().virtual_channels(), [&](const Nodes& nodes) {
    const TraceOptions options = OptionsOf(spec, nodes.count);
    const std::string variant = absl::StrCat(nodes.count, " ", options.region.value_or(-1), " ",
                                             options.packets.value_or(0), " ", options.ignore_waits);
    return At(kTraceKey, inputs.Check(spec.trace().file(), variant, [&](std::istream& in) {
      return IsNetrace(in) ? NetraceReader::Check(in, options) : CheckTrace(in, options);
    }));
  });
}

absl::StatusOr<NocMetrics> RunTrace(const NocSpec& spec, Job& job) {
  ASSIGN_OR_RETURN(const Blueprint blueprint, Blueprint::Load(spec, job, spec.router().virtual_channels()));
  const int nodes = blueprint.nodes().count;
  ASSIGN_OR_RETURN(const auto file, job.Open(spec.trace().file()));
  const TraceOptions options = OptionsOf(spec, nodes);
  if (IsNetrace(*file)) {
    ASSIGN_OR_RETURN(const NetraceReader reader, At(kTraceKey, NetraceReader::Open(*file, options)));
    NetraceScript script(reader, options, job.Artifact("packets.csv"));
    absl::StatusOr<NocMetrics> metrics = Play(script, spec, blueprint, job);
    RETURN_IF_ERROR(At(kTraceKey, script.status()));
    return metrics;
  }
  ASSIGN_OR_RETURN(Trace trace, At(kTraceKey, ReadTrace(*file, options)));
  TraceScript script(std::move(trace), nodes);
  ASSIGN_OR_RETURN(NocMetrics metrics, Play(script, spec, blueprint, job));
  script.Write(job.Artifact("packets.csv"));
  return metrics;
}

absl::Status ValidateCollective(const NocSpec& spec, InputChecker& inputs) {
  return ValidateNetwork(spec, inputs, spec.router().virtual_channels(),
                         [&](const Nodes& nodes) { return CheckCollective(spec, nodes); });
}

absl::StatusOr<NocMetrics> RunCollective(const NocSpec& spec, Job& job) {
  ASSIGN_OR_RETURN(const Blueprint blueprint, Blueprint::Load(spec, job, spec.router().virtual_channels()));
  RETURN_IF_ERROR(CheckCollective(spec, blueprint.nodes()));
  Collective script(spec.collective(), blueprint.nodes().count, spec.flit_bits());
  ASSIGN_OR_RETURN(NocMetrics metrics, Play(script, spec, blueprint, job));
  const double seconds = static_cast<double>(metrics.completion_cycles()) / static_cast<double>(spec.energy().clock());
  metrics.set_collective_gb_per_s(static_cast<double>(spec.collective().size()) / seconds / 1e9);
  return metrics;
}

}  // namespace simyard::sim::noc
