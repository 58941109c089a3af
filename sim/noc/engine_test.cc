#include <set>

#include "absl/strings/str_format.h"
#include "sim/noc/testing.h"

namespace simyard::sim::noc {
namespace {

using testing::ElementsAre;

TEST(Traffic, HotspotsDrawByWeight) {
  MemoryJob job;
  ASSERT_OK(
      TryRun("mesh {width: 2 height: 1} traffic {pattern: HOTSPOT packet_flits: 1 hotspots {x: 0 y: 0 weight: 3} "
             "hotspots {x: 1 y: 0}}",
             job));
  for (const CsvRow& link : RowsOf(job.Written("links.csv"))) {
    if (link.at("port") == "local") EXPECT_NEAR(std::stod(link.at("use")), link.at("x") == "0" ? 0.3 : 0.1, 0.015);
  }
}

TEST(Traffic, LinksCarryWhatTheClosedFormSays) {
  // Under uniform traffic, the links across the middle of a k x k mesh carry load * k / 4.
  MemoryJob job;
  const NocMetrics metrics = TryRun("traffic {load: 0.2 measure_cycles: 30000} snapshots: 3", job).value();
  EXPECT_NEAR(metrics.link_use_max(), 0.4, 0.025);
  EXPECT_NEAR(metrics.link_use_mean(), 0.2 * 64 * 5.25 / 224, 0.005);
  EXPECT_NEAR(metrics.routers_crossed_mean(), 6.25, 0.05);
  EXPECT_THAT(std::set(std::from_range, ColumnOf(job.Written("links.csv"), "end_cycle")),
              ElementsAre(15000, 25000, 35000));
}

TEST(Traffic, TheSeedFixesEverything) {
  const std::string spec = "mesh {topology: TORUS width: 4} traffic {burst {} measure_cycles: 2000}";
  EXPECT_EQ(TryRun(spec, 5)->SerializeAsString(), TryRun(spec, 5)->SerializeAsString());
  EXPECT_NE(TryRun(spec, 5)->SerializeAsString(), TryRun(spec, 6)->SerializeAsString());
}

TEST(Traffic, NoLoadGivesNoLatency) {
  const NocMetrics metrics = TryRun("traffic {load: 0}").value();
  EXPECT_EQ(metrics.flit_hops(), 0);
  EXPECT_FALSE(metrics.saturated() || metrics.has_packet_latency_mean_cycles());
}

TEST(Traffic, OverloadEndsAtTheDrainLimitAsSaturated) {
  const NocMetrics metrics =
      TryRun("traffic {load: 1 warmup_cycles: 500 measure_cycles: 1000 drain_cycles: 300}").value();
  EXPECT_TRUE(metrics.saturated());
  EXPECT_EQ(metrics.simulated_cycles(), 1800);
  EXPECT_FALSE(metrics.has_packet_latency_mean_cycles());
}

TEST(Traffic, BurstsKeepTheLoadAndRaiseTheLatency) {
  const std::string spec = "mesh {width: 4 height: 4} traffic {load: 0.2 measure_cycles: 100000 ";
  const NocMetrics bursty = TryRun(spec + "burst {on_cycles: 50 off_cycles: 150}}").value();
  EXPECT_NEAR(bursty.accepted_load(), 0.2, 0.006);
  EXPECT_GT(bursty.packet_latency_mean_cycles(), 1.15 * TryRun(spec + "}")->packet_latency_mean_cycles());
  EXPECT_ERROR(TryRun("traffic {load: 0.5 packet_flits: 1 burst {}}"), "over one packet a cycle");
}

TEST(Traffic, CancellingStopsALongRun) {
  MemoryJob job;
  job.Cancel();
  EXPECT_TRUE(absl::IsCancelled(TryRun("traffic {measure_cycles: 10000000000}", job).status()));
}

TEST(Routing, AllAreMinimalAndFreeOfDeadlockUnderOverload) {
  for (const char* network : {"mesh {width: 5 height: 4} router {virtual_channels: 1 routing: YX}",
                              "mesh {width: 6 height: 5} router {virtual_channels: 1 routing: ODD_EVEN}",
                              "mesh {width: 6 height: 5 topology: TORUS} router {virtual_channels: 2}",
                              "mesh {width: 4 height: 6 topology: TORUS} router {virtual_channels: 3 routing: YX}"}) {
    const auto spec = Resolved<NocSpec>(network);
    const int nodes = spec.mesh().width() * spec.mesh().height();
    std::string trace = "cycle,source,destination,flits\n";
    for (int i = 0; i < 4 * nodes * nodes; ++i)
      absl::StrAppend(&trace, "0,", i % nodes, ",", (i / nodes * 7 + i) % nodes, ",12\n");
    MemoryJob job({{"t", trace}});
    const absl::StatusOr<NocMetrics> metrics = TryRun(absl::StrCat(network, "trace {file: 't'}"), job);
    ASSERT_OK(metrics) << network;
    EXPECT_NEAR(metrics->flit_hops(), 12 * metrics->routers_crossed_mean() * 4 * nodes * nodes, 0.5) << network;
  }
}

TEST(Routing, AdaptingHelpsUnderTranspose) {
  const std::string traffic = "traffic {pattern: TRANSPOSE load: 0.17}";
  EXPECT_TRUE(TryRun(traffic)->saturated());
  EXPECT_FALSE(TryRun(traffic + "router {routing: ODD_EVEN}")->saturated());
}

TEST(Routing, OneThatLacksVcsOrAMeshIsRefused) {
  EXPECT_ERROR(TryRun("mesh {topology: TORUS} router {virtual_channels: 1}"), "too few VCs");
  EXPECT_ERROR(TryRun("mesh {topology: TORUS} router {routing: ODD_EVEN}"), "does not fit a torus");
}

TEST(Deadlock, IsReportedWithItsCycleWhileOtherTrafficFlows) {
  // Row 0 jams for good. Row 1 keeps sending long after.
  std::string trace = "cycle,source,destination,flits\n";
  for (int x = 0; x < 5; ++x) absl::StrAppend(&trace, "0,", x, ",", (x + 2) % 5, ",100\n");
  for (int i = 0; i < 1000; ++i) absl::StrAppend(&trace, 100 * i, ",5,6,100\n");
  MemoryJob job({{"t", trace}});
  const auto result = TryRun(
      "mesh {width: 5 height: 2 topology: TORUS} router {virtual_channels: 1 dateline: false} trace {file: 't'}", job);
  EXPECT_ERROR(result, "deadlock by cycle 8192");
  for (int x = 0; x < 5; ++x)
    EXPECT_ERROR(result, absl::StrFormat("(%d,0) local VC 0 -> (%d,0) west VC 0", x, (x + 1) % 5));
}

TEST(Deadlock, IsToldFromSaturation) {
  const std::string overload =
      "mesh {topology: TORUS} traffic {load: 1 packet_flits: 20 warmup_cycles: 0 measure_cycles: 2000} router "
      "{virtual_channels: 2 ";
  EXPECT_TRUE(TryRun(overload + "}")->saturated());
  EXPECT_ERROR(TryRun(overload + "dateline: false}"), "deadlock");
  EXPECT_ERROR(TryRun("mesh {topology: TORUS} traffic {load: 1 packet_flits: 20} router {virtual_channels: 1 dateline: "
                      "false wait_for_tail_credit: true}"),
               "deadlock");
}

absl::StatusOr<std::string> Replay(const std::string& trace) {
  MemoryJob job({{"t", trace}});
  RETURN_IF_ERROR(TryRun("mesh {width: 2 height: 1} trace {file: 't'}", job).status());
  return job.Written("packets.csv");
}

TEST(Trace, KeepsEachSourcesRowsInOrderAndSkipsIdleTime) {
  EXPECT_THAT(ColumnOf(*Replay("cycle,source,destination,flits\n1000000000000,0,1,1\n5,0,1,1\n0,1,0,3\n"), "delivered"),
              ElementsAre(1000000000012, 1000000000013, 14));
}

TEST(Trace, ABacklogThatEndsIsNotSaturation) {
  std::string trace = "cycle,source,destination,flits\n";
  for (int i = 0; i < 100; ++i) trace += "0,0,1,8\n";
  MemoryJob job({{"t", trace}});
  const NocMetrics metrics = TryRun("trace {file: 't'}", job).value();
  EXPECT_FALSE(metrics.saturated());
  EXPECT_EQ(metrics.completion_cycles(), std::ranges::max(ColumnOf(job.Written("packets.csv"), "delivered")));
}

TEST(Trace, ReadsWaitsAsOtherToolsSaveThem) {
  const std::string header = "id,cycle,source,destination,flits,waits_for,wait_cycles\n";
  const std::string clean = *Replay(header + "7,0,0,1,1,,\n8,0,1,0,1,7,5\n9,0,0,1,1,7 8,\n");
  for (const char* rows : {"7,0,0,1,1,,\n8,0,1,0,1,7.0,5.0\n9,0,0,1,1,7.0 8.0,\n",
                           "7,0,0,1,1,NA,NA\n8,0,1,0,1,\"7\",5\n9,0,0,1,1,\"7 8\",NA\n",
                           "7,0,0,1,1,[],nan\n8,0,1,0,1,[7],5\n9,0,0,1,1,\"['7', '8']\",None\n"}) {
    EXPECT_EQ(Replay(header + rows).value_or("refused"), clean) << rows;
  }
  EXPECT_ERROR(Replay("cycle;source;destination;flits;waits_for\n0;0;1;1;\n0;0;1;1;\n0;0;1;1;1,0\n"),
               "one number or two");
}

TEST(Trace, IgnoresWaitCyclesWithoutWaitsFor) {
  EXPECT_THAT(ColumnOf(*Replay("cycle,source,destination,flits,wait_cycles\n0,0,1,1,7\n"), "delivered"),
              ElementsAre(12));
}

TEST(Trace, APacketWaitsForEarlierOnes) {
  const std::string by_row = *Replay(
      "cycle,source,destination,flits,waits_for,wait_cycles\n0,0,1,1,,\n3,0,1,1,,\n0,1,0,1,0 "
      "1,10\n1,1,1,1,,\n90,0,1,1,2,\n");
  EXPECT_THAT(ColumnOf(by_row, "created"), ElementsAre(0, 3, 25, 1, 90));
  EXPECT_THAT(ColumnOf(by_row, "delivered"), ElementsAre(12, 15, 37, 8, 102));
  EXPECT_THAT(
      ColumnOf(*Replay("id,cycle,source,destination,flits,waits_for\nask,0,0,1,1,\nanswer,0,1,0,1,ask\n"), "delivered"),
      ElementsAre(12, 24));
}

TEST(Trace, FaultsNameTheirLine) {
  const std::string header = "cycle,source,destination,flits,waits_for\n";
  EXPECT_ERROR(Replay(header + "0,0,1,1\n0,0,2,1\n"), "line 3: destination: expected a whole number from 0 to 1");
  EXPECT_ERROR(Replay(header + "0,0,1,0\n"), "line 2: flits");
  EXPECT_ERROR(Replay(header + "0,0,1,1,0\n"), "line 2: waits_for: expected the number, from 0, of an earlier packet");
  EXPECT_ERROR(Replay(header), "no packets");
  const std::string named = "id,cycle,source,destination,flits\na,0,0,1,2\nb,4,1,0,3\n";
  EXPECT_ERROR(Replay(named + "Total,4,1,1,5\n"), "line 4: this looks like a row of totals");
  EXPECT_TRUE(Replay(named + "total,4,1,0,1\n").ok());
}

}  // namespace
}  // namespace simyard::sim::noc
