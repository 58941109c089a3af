#include "sim/ndp/job_image.h"

#include <algorithm>
#include <cstring>

#include "base/status.h"
#include "sim/ndp/translation.h"
#include "sim/riscv/linux_process.h"

namespace simyard::sim::ndp {
namespace {

using memory::GuestMemory;

constexpr int kReadable = GuestMemory::kMapped | GuestMemory::kRead;
constexpr int kWritable = kReadable | GuestMemory::kWrite;
constexpr uint64_t kHostStackBytes = 512 << 10;
constexpr uint64_t kHostWorkspaceBytes = 1 << 20;
constexpr uint64_t kLeastDefaultSplit = 4 << 10;
constexpr uint64_t kMostMapTasks = 1 << 20;
constexpr uint64_t kTextPadding = 16;

uint64_t DivideUp(uint64_t a, uint64_t b) { return (a + b - 1) / b; }
uint64_t RoundUp(uint64_t a, uint64_t b) { return DivideUp(a, b) * b; }

// Hands out addresses upwards, with an unmapped page before each piece.
class Planner {
 public:
  Planner(GuestMemory& memory, uint64_t start) : memory_(memory), next_(start) {}

  uint64_t Take(uint64_t bytes, int rights, uint64_t alignment = GuestMemory::kPageBytes) {
    const uint64_t address = RoundUp(GuestMemory::PageUp(next_) + GuestMemory::kPageBytes, alignment);
    next_ = address + bytes;
    if (fits()) memory_.SetRights(address, bytes, rights);
    return address;
  }

  bool fits() const { return next_ <= memory_.end(); }
  uint64_t next() const { return next_; }

 private:
  GuestMemory& memory_;
  uint64_t next_;
};

void ChooseSystem(const NdpSpec& spec, abi::Job& job) {
  job.host_cores = spec.host().cores();
  job.map_on_units = spec.system() != NdpSpec::HOST;
  job.reduce_on_units = job.map_on_units && spec.system() != NdpSpec::NDC;
  job.atomics = spec.system() == NdpSpec::NMR;
  job.units = job.map_on_units ? spec.units() : 0;
  if (!job.map_on_units) return;
  job.scratchpad_end =
      abi::kResidentAddress - RoundUp(spec.unit().stack_size(), 16) + (spec.unit().scratchpad_size() & -16);
}

// A reducer sorts faster the less it has, until its slices of the runs get too thin. A unit's runs are short, and a
// host core that reduces them waits for each slice.
uint64_t UsualSorters(const struct mr_options& options, const abi::Job& job) {
  constexpr uint64_t kFewest = 64;
  if (job.map_on_units && !job.reduce_on_units) return options.combine != nullptr ? 4 * job.host_cores : kFewest;
  if (options.combine != nullptr) return kFewest;
  const uint64_t input_each = options.partition_by_range ? 256 << 10 : job.map_on_units ? 64 << 10 : 16 << 10;
  return std::clamp<uint64_t>(job.input_bytes / input_each, kFewest, job.map_on_units ? 256 : 1024);
}

absl::Status ChooseTasks(const NdpSpec& spec, const struct mr_options& options, abi::Job& job) {
  const NdpSpec::MapReduce& wanted = spec.mapreduce();
  const uint64_t mappers = job.map_on_units ? job.units : job.host_cores;
  const uint64_t reducers = job.reduce_on_units ? job.units : job.host_cores;
  // The longer a host core's task, the more its large table combines.
  const uint64_t usual_tasks = mappers * (!job.map_on_units && options.combine != nullptr ? 1 : 4);
  const uint64_t tasks = wanted.has_map_tasks() ? wanted.map_tasks() : usual_tasks;

  uint64_t piece = std::max<uint64_t>(job.input_bytes, 1), tasks_in_piece = tasks;
  if (spec.system() == NdpSpec::NDC) {
    job.vault_bytes = piece = RoundUp(DivideUp(piece, spec.vault().count()), spec.vault().row_size());
    tasks_in_piece = DivideUp(tasks, spec.vault().count());
  }
  const uint64_t by_count = std::max(DivideUp(piece, tasks_in_piece), wanted.has_map_tasks() ? 1 : kLeastDefaultSplit);
  job.split_bytes = RoundUp(wanted.has_split_size() ? wanted.split_size() : by_count, 8);
  const uint64_t count =
      job.input_bytes / piece * DivideUp(piece, job.split_bytes) + DivideUp(job.input_bytes % piece, job.split_bytes);
  if (count > kMostMapTasks) {
    return BadInput("ndp.mapreduce.split_size: it makes ", count, " map tasks, and the limit is ", kMostMapTasks);
  }
  job.map_count = count;

  const bool sums = options.pairs == MR_SUMS;
  job.reduce_count = wanted.has_reduce_tasks() ? wanted.reduce_tasks()
                     : sums                    ? 4 * reducers
                                               : UsualSorters(options, job);
  job.batch_tasks = wanted.batch_tasks();
  job.rounds = wanted.has_rounds() ? wanted.rounds() + 1 : std::max(options.rounds, 1U);
  job.sample_splitters = options.partition_by_range;
  if (sums) {
    job.sum_keys = options.sum_keys > 0 ? options.sum_keys : job.nodes;
    job.sum_copies = job.atomics ? 1 : mappers;
  }
  return absl::OkStatus();
}

void Put(const GuestMemory& memory, uint64_t address, std::span<const std::byte> bytes) {
  std::ranges::copy(bytes, memory.At(address));
}

}  // namespace

absl::StatusOr<JobImage> JobImage::Create(const NdpSpec& spec, const Kernel& kernel, const Dataset& input) {
  riscv::Executable framework = BuiltInProgram("framework");
  ASSIGN_OR_RETURN(GuestMemory loaded, riscv::LoadIntoMemory(framework, spec.memory().capacity()));
  JobImage image = {std::move(loaded), std::move(framework)};
  abi::Job& job = image.job;
  job.input_bytes = input.bytes().size();
  job.kernel_bytes = kernel.file.size();
  job.nodes = input.node_numbers.size();
  job.parameter = spec.mapreduce().parameter();
  ChooseSystem(spec, job);
  RETURN_IF_ERROR(ChooseTasks(spec, kernel.options, job));

  Planner plan(image.memory, image.framework.end());
  for (uint32_t core = 0; core < job.host_cores; ++core) {
    plan.Take(kHostStackBytes, GuestMemory::kNone);
    image.stack_tops.push_back(plan.Take(kHostStackBytes, kWritable) + kHostStackBytes);
    image.host_kernel_addresses.push_back(
        plan.Take(kernel.host.end() + kTextPadding, kWritable | GuestMemory::kExecute));
    job.host_kernels[core] = image.host_kernel_addresses.back() + kernel.host.entry;
  }
  job.host_workspace_bytes = kHostWorkspaceBytes;
  job.workspaces = plan.Take(job.host_cores * kHostWorkspaceBytes, kWritable);
  const uint64_t range = spec.os().range_size();
  image.translation_table = plan.Take(TranslationTable::BytesFor(image.memory.size(), range), GuestMemory::kNone);
  if (spec.mapreduce().copy_input()) job.source = plan.Take(job.input_bytes, kReadable);

  // Each of the rest is offloaded, and so starts a range of its own.
  job.kernel = plan.Take(job.kernel_bytes, kReadable, range);
  const uint64_t tasks_bytes = sizeof(abi::Task) * (job.map_count + job.reduce_count);
  job.control_bytes =
      sizeof job + tasks_bytes + job.sample_splitters * 2 * 8 * abi::kSamplesPerReducer * job.reduce_count;
  image.job_address = plan.Take(job.control_bytes, kWritable, range);
  job.map_tasks = image.job_address + sizeof job;
  job.reduce_tasks = job.map_tasks + sizeof(abi::Task) * job.map_count;
  job.splitters = job.map_tasks + tasks_bytes;
  job.input = plan.Take(std::max(job.input_bytes, job.vault_bytes * spec.vault().count()) + kTextPadding,
                        job.source != 0 ? kWritable : kReadable, range);
  const uint64_t array_bytes = 8 * job.sum_keys;
  job.sums = plan.Take(array_bytes * (job.sum_copies + kernel.options.state_words), kWritable, range);
  for (uint32_t word = 0; word < kernel.options.state_words; ++word) {
    job.state[word] = job.sums + array_bytes * (job.sum_copies + word);
  }
  job.heap_top = job.heap = GuestMemory::PageUp(plan.next());
  job.heap_end = image.memory.end();
  if (job.heap >= job.heap_end) {
    return BadInput("the data is too big for the cube: with ", job.input_bytes, " bytes of input the job needs over ",
                    job.heap - image.memory.origin(), " bytes, and ndp.memory.capacity is ", image.memory.size());
  }
  image.memory.SetRights(job.heap, job.heap_end - job.heap, kWritable);

  for (const uint64_t address : image.host_kernel_addresses) {
    for (const riscv::Executable::Segment& segment : kernel.host.segments) {
      Put(image.memory, address + segment.address, std::as_bytes(std::span(segment.bytes)));
    }
  }
  Put(image.memory, job.kernel, std::as_bytes(std::span(kernel.file)));
  Put(image.memory, image.job_address, std::as_bytes(std::span(&job, 1)));
  Put(image.memory, job.source != 0 ? job.source : job.input, input.bytes());
  return image;
}

}  // namespace simyard::sim::ndp
