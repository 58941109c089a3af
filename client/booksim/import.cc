#include "client/booksim/import.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <set>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "base/text.h"
#include "client/booksim/config.h"
#include "client/spec/draft.h"
#include "proto/quantity.h"
#include "proto/resolve.h"
#include "sim/run.h"

namespace simyard::client {
namespace {

// BookSim's defaults for the keys that Simyard has a counterpart of.
const std::map<std::string_view, std::string_view> kDefaults = {{"topology", "torus"},
                                                                {"k", "8"},
                                                                {"n", "2"},
                                                                {"routing_function", "none"},
                                                                {"use_noc_latency", "1"},
                                                                {"num_vcs", "16"},
                                                                {"vc_buf_size", "8"},
                                                                {"routing_delay", "1"},
                                                                {"credit_delay", "0"},
                                                                {"wait_for_tail_credit", "0"},
                                                                {"vc_allocator", "islip"},
                                                                {"sw_allocator", "islip"},
                                                                {"alloc_iters", "1"},
                                                                {"arb_type", "round_robin"},
                                                                {"input_speedup", "1"},
                                                                {"traffic", "uniform"},
                                                                {"injection_rate", "0.1"},
                                                                {"injection_rate_uses_flits", "0"},
                                                                {"packet_size", "1"},
                                                                {"injection_process", "bernoulli"},
                                                                {"burst_alpha", "0.5"},
                                                                {"burst_beta", "0.5"},
                                                                {"sim_type", "latency"},
                                                                {"warmup_periods", "3"},
                                                                {"sample_period", "1000"},
                                                                {"max_samples", "10"},
                                                                {"seed", "0"},
                                                                {"sim_count", "1"}};

// Keys that change the network, with the one value that Simyard models.
const std::map<std::string_view, std::string_view> kFixed = {{"subnets", "1"},
                                                             {"c", "1"},
                                                             {"xr", "1"},
                                                             {"link_failures", "0"},
                                                             {"router", "iq"},
                                                             {"output_delay", "0"},
                                                             {"internal_speedup", "1"},
                                                             {"output_buffer_size", "-1"},
                                                             {"noq", "0"},
                                                             {"speculative", "0"},
                                                             {"buf_size", "-1"},
                                                             {"buffer_policy", "private"},
                                                             {"vc_busy_when_full", "0"},
                                                             {"vc_prioritize_empty", "0"},
                                                             {"vc_priority_donation", "0"},
                                                             {"vc_shuffle_requests", "0"},
                                                             {"hold_switch_for_packet", "0"},
                                                             {"output_speedup", "1"},
                                                             {"vc_alloc_delay", "1"},
                                                             {"sw_alloc_delay", "1"},
                                                             {"st_prepare_delay", "0"},
                                                             {"st_final_delay", "1"},

                                                             {"classes", "1"},
                                                             {"priority", "none"},
                                                             {"use_read_write", "0"},
                                                             {"include_queuing", "1"},
                                                             {"burst_r1", "-1"}};

// Keys that have no effect unless one of those above is changed, or on another topology.
constexpr std::string_view kInert =
    "channel_file x y yr fail_seed in_ports out_ports spec_check_elig spec_check_cred spec_mask_by_reqs "
    "spec_sw_allocator "
    "private_bufs private_buf_size private_buf_start_vc private_buf_end_vc max_held_slots feedback_aging_scale "
    "feedback_offset "
    "vct class_priority perm_seed packet_size_rate batch_size batch_count max_outstanding_requests write_fraction "
    "read_request_begin_vc read_request_end_vc write_request_begin_vc write_request_end_vc read_reply_begin_vc "
    "read_reply_end_vc "
    "write_reply_begin_vc write_reply_end_vc read_request_subnet read_reply_subnet write_request_subnet "
    "write_reply_subnet "
    "read_request_size write_request_size read_reply_size write_reply_size network_file";

// Keys that steer only BookSim's measuring and printing.
constexpr std::string_view kReporting =
    "measure_stats pair_stats latency_thres warmup_thres acc_warmup_thres stopping_thres acc_stopping_thres "
    "print_activity "
    "print_csv_results deadlock_warn_timeout viewer_trace watch_file watch_flits watch_packets watch_transactions "
    "watch_out "
    "stats_out injected_flits_out received_flits_out stored_flits_out sent_flits_out outstanding_credits_out "
    "ejected_flits_out "
    "active_packets_out used_credits_out free_credits_out max_credits_out sent_packets_out sim_power power_output_file "
    "tech_file "
    "channel_width channel_sweep";

std::vector<std::string> Words(std::string_view text, std::string_view separators = " ") {
  return absl::StrSplit(text, absl::ByAnyChar(separators), absl::SkipEmpty());
}

class Importer {
 public:
  Importer(BooksimConfig config, std::string source) : config_(std::move(config)), source_(std::move(source)) {}

  absl::StatusOr<BooksimImport> Run() {
    RETURN_IF_ERROR(CheckOtherKeys());
    ASSIGN_OR_RETURN(const std::string mesh, Mesh());
    const std::string router = Router();
    const std::string traffic = Traffic();
    const std::string seeds = Seeds();
    RETURN_IF_ERROR(status_);
    std::string header = "# Imported from a BookSim 2 configuration.\n";
    for (const std::string& refusal : result_.not_honoured)
      absl::StrAppend(&header, "# Not honoured: ", Printable(refusal), "\n");
    const std::string network = absl::StrCat("noc:\n  mesh: ", mesh, "\n  router:\n", router, "  traffic:\n", traffic);
    RETURN_IF_ERROR(CheckSpec(network));
    result_.spec = absl::StrCat(header, network, seeds);
    return std::move(result_);
  }

 private:
  std::string Text(std::string_view key) const {
    const auto setting = config_.find(key);
    return setting == config_.end() ? std::string(kDefaults.at(key)) : setting->second.value;
  }

  std::string Where(std::string_view key) const {
    const auto setting = config_.find(key);
    if (setting == config_.end()) return absl::StrCat(source_, ": ", key, " = ", Text(key), " (BookSim's default)");
    return absl::StrCat(setting->second.place, ": ", key, " = ", setting->second.value.substr(0, 80));
  }

  // A value in braces has an entry for each class of traffic.
  double Number(std::string_view key) {
    const std::vector<std::string> entries = Words(Text(key), "{},");
    double value = 0;
    if (entries.empty() || !absl::SimpleAtod(entries[0], &value) || !(std::abs(value) < 1e15) ||
        (entries.size() > 1 && !Text(key).starts_with('{'))) {
      status_.Update(BadInput(Where(key), ": expected a number"));
      return 1;
    }
    if (entries.size() > 1) Refuse(key, "only the first of several values is used");
    return value;
  }

  int64_t Whole(std::string_view key) {
    const double value = Number(key);
    if (value != std::floor(value)) status_.Update(BadInput(Where(key), ": expected a whole number"));
    return static_cast<int64_t>(value);
  }

  void Refuse(std::string_view key, std::string_view why) {
    if (refused_.emplace(key).second) result_.not_honoured.push_back(absl::StrCat(Where(key), ": ", why));
  }

  absl::Status CheckOtherKeys() {
    const std::vector<std::string> reporting = Words(kReporting);
    std::vector<std::string> known = Words(kInert);
    known.append_range(reporting);
    for (const auto* table : {&kDefaults, &kFixed}) {
      for (const auto& [key, value] : *table) known.emplace_back(key);
    }
    for (const auto& [key, setting] : config_) {
      if (!std::ranges::contains(known, key)) {
        const std::string choices = ExpectedOneOf(known, key);
        return BadInput(setting.place, ": BookSim has no key ", Quoted(key),
                        choices.substr(std::min(choices.size(), choices.find(';'))));
      }
      if (std::ranges::contains(reporting, key))
        result_.notes.push_back(Where(key) + ": left out, since it steers only BookSim's own measuring and output");
      const auto fixed = kFixed.find(key);
      if (fixed == kFixed.end() || setting.value == fixed->second) continue;
      const auto number = ParseQuantity(setting.value, NO_UNIT);
      if (!number.ok() || number != ParseQuantity(fixed->second, NO_UNIT))
        Refuse(key, absl::StrCat("only ", fixed->second, " is modelled"));
    }
    return absl::OkStatus();
  }

  bool torus() const { return Text("topology") == "torus"; }

  absl::StatusOr<std::string> Mesh() {
    if (!torus() && Text("topology") != "mesh")
      return BadInput(Where("topology"), ": cannot be honoured: only mesh and torus are modelled");
    if (Whole("n") != 1 && Whole("n") != 2)
      return BadInput(Where("n"), ": cannot be honoured: only 1 or 2 dimensions are modelled");
    return absl::StrCat("{width: ", Whole("k"), ", height: ", Whole("n") == 2 ? Whole("k") : 1,
                        ", topology: ", Text("topology"),
                        ", link_cycles: ", torus() && Whole("use_noc_latency") == 1 ? 2 : 1, "}");
  }

  std::string Routing() {
    const std::string name = Text("routing_function");
    if (name == "none")
      status_.Update(BadInput(Where("routing_function"), ": BookSim needs one too; add routing_function = dim_order;"));
    if (name == "dim_order" || name == "dor") return "xy";
    const bool adaptive = name.contains("adapt") && !torus();
    Refuse("routing_function", adaptive ? "the one adaptive routing here is odd_even" : "the nearest here is xy");
    return adaptive ? "odd_even" : "xy";
  }

  // An allocator's name may carry an argument: its iterations, or its kind of arbiter.
  std::string Allocator(std::string_view key, std::string_view ours) {
    const std::vector<std::string> parts = Words(Text(key), "()");
    if (!parts.empty() && parts[0] == "islip") {
      return absl::StrCat("    ", ours, "_allocator: islip\n    ", ours,
                          "_iterations: ", parts.size() > 1 ? parts[1] : "1", "\n");
    }
    if (Text(key) != "separable_input_first" && Text(key) != "separable_input_first(round_robin)") {
      Refuse(key, "only islip and separable_input_first are modelled");
    }
    return absl::StrCat("    ", ours, "_allocator: separable\n");
  }

  std::string Router() {
    // BookSim's router makes its allocators without the configuration, so they never see these two.
    if (Whole("alloc_iters") != 1) {
      result_.notes.push_back(Where("alloc_iters") +
                              ": has no effect in BookSim's router, nor here; islip(N) gives N iterations in both");
    }
    if (Text("arb_type") != "round_robin")
      result_.notes.push_back(Where("arb_type") + ": has no effect in BookSim's router, nor here");
    if (Whole("routing_delay") > 1) Refuse("routing_delay", "above 1, BookSim's routers take other cycles than these");
    if (torus() && Whole("num_vcs") % 2 == 1)
      Refuse("num_vcs", "BookSim gives the middle VC to both sides of the dateline, and this gives it to one");
    return absl::StrCat("    virtual_channels: ", Whole("num_vcs"), "\n    buffer_flits: ", Whole("vc_buf_size"),
                        "\n    routing: ", Routing(), "\n    routing_cycles: ", Whole("routing_delay"),
                        "\n    credit_cycles: ", Whole("credit_delay"),
                        "\n    wait_for_tail_credit: ", Whole("wait_for_tail_credit") > 0 ? "true" : "false",
                        "\n    input_speedup: ", Whole("input_speedup"), "\n", Allocator("vc_allocator", "vc"),
                        Allocator("sw_allocator", "switch"));
  }

  // hotspot({nodes},{rates}), where the last rate stands for those that are missing.
  std::string Hotspots(std::string_view arguments) {
    const size_t split = arguments.find(arguments.starts_with('{') ? '}' : ',');
    const std::vector<std::string> rates = Words(arguments.substr(std::min(split, arguments.size())), "{},");
    std::vector<std::string> spots;
    for (const std::string& text : Words(arguments.substr(0, split), "{},")) {
      int64_t node = -1;
      if (!absl::SimpleAtoi(text, &node) || node < 0 || Whole("k") < 1) return "";
      spots.push_back(absl::StrCat("{x: ", node % Whole("k"), ", y: ", node / Whole("k"), ", weight: ",
                                   rates.empty() ? "1" : rates[std::min(spots.size(), rates.size() - 1)], "}"));
    }
    return absl::StrJoin(spots, ", ");
  }

  std::string Pattern() {
    std::string text = Text("traffic");
    if (std::ranges::contains(Words("uniform bitcomp bitrev shuffle tornado neighbor"), text) ||
        (text == "transpose" && Whole("n") == 2))
      return text;
    if (std::string_view rest = text; absl::ConsumePrefix(&rest, "hotspot(")) {
      if (const std::string spots = Hotspots(rest.substr(0, rest.find(')'))); !spots.empty())
        return absl::StrCat("hotspot\n    hotspots: [", spots, "]");
    }
    Refuse("traffic", "this pattern is not modelled; the spec has uniform");
    return "uniform";
  }

  std::string Burst() {
    if (Text("injection_process") == "bernoulli") return "";
    if (Text("injection_process") == "on_off" && Number("burst_alpha") > 0 && Number("burst_beta") > 0) {
      return std::format("    burst: {{on_cycles: {}, off_cycles: {}}}\n", 1 / Number("burst_beta"),
                         1 / Number("burst_alpha"));
    }
    Refuse("injection_process", "only bernoulli, and on_off with burst_alpha and burst_beta, are modelled");
    return "";
  }

  std::string Traffic() {
    if (Text("sim_type") != "latency" && Text("sim_type") != "throughput")
      Refuse("sim_type", "only latency and throughput are modelled");
    const double load = Number("injection_rate") *
                        static_cast<double>(Whole("injection_rate_uses_flits") != 0 ? 1 : Whole("packet_size"));
    if (load > 1)
      Refuse("injection_rate", "this is over one flit a cycle, which a source cannot send; the spec has a load of 1");
    // BookSim stops once its figures settle. The spec measures for as long as it could.
    const auto periods = [&](int64_t count) { return static_cast<double>(count) * Number("sample_period"); };
    int64_t warmup = Whole("warmup_periods");
    if (warmup == 0) {
      result_.notes.push_back(Where("warmup_periods") +
                              ": BookSim then warms up until its figures settle; the spec has 3 periods");
      warmup = 3;
    }
    return std::format(
        "    pattern: {}\n    load: {:.12g}\n    packet_flits: {}\n{}    warmup_cycles: {:.0f}\n    measure_cycles: "
        "{:.0f}\n",
        Pattern(), std::min(load, 1.0), Whole("packet_size"), Burst(), periods(warmup),
        periods(std::max<int64_t>(1, Whole("max_samples") - warmup)));
  }

  std::string Seeds() {
    if (Text("seed") == "time") result_.notes.push_back(Where("seed") + ": the spec has a fixed seed");
    const int64_t seed = Text("seed") == "time" ? 0 : std::abs(Whole("seed"));
    if (Whole("sim_count") <= 1) return absl::StrCat("seed: ", seed, "\n");
    return absl::StrCat("sweep:\n  matrix:\n    seed: {from: ", seed, ", to: ", seed + Whole("sim_count") - 1,
                        ", step: 1}\n");
  }

  // What is printed must run.
  absl::Status CheckSpec(const std::string& network) const {
    const std::string place = source_ + ": cannot be honoured";
    ASSIGN_OR_RETURN(const auto documents, At(place, ParseYaml(network, "spec")));
    InputFiles files({});
    Draft draft(files);
    RETURN_IF_ERROR(At(place, draft.Write("noc", "spec", *documents.front()->Find("noc"))));
    RETURN_IF_ERROR(At(place, Resolve(draft.spec()).status()));
    return At(place, sim::Validate(draft.spec(), files));
  }

  BooksimConfig config_;
  std::string source_;
  BooksimImport result_;
  std::set<std::string, std::less<>> refused_;
  absl::Status status_;
};

}  // namespace

absl::StatusOr<BooksimImport> ImportBooksim(std::string_view text, const std::string& source,
                                            std::span<const std::string> overrides) {
  ASSIGN_OR_RETURN(BooksimConfig config, ParseBooksimConfig(text, source, overrides));
  return Importer(std::move(config), source).Run();
}

}  // namespace simyard::client
