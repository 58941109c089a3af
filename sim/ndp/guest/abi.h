// What guest code and the simulator agree on. Both include this file.
#pragma once

#include <stdint.h>

namespace simyard::abi {

// A unit's scratchpad starts with the stack, which grows down from kResidentAddress and so overflows into nothing.
// The resident program and the kernel follow, and the rest is the kernel's workspace. build.sh links to these.
inline constexpr uint64_t kResidentAddress = 0x1000000;
inline constexpr uint64_t kKernelAddress = kResidentAddress + 0x200;
inline constexpr uint64_t kLeastWorkspaceBytes = 12 << 10;

// Of one DMA transfer, MemCopy or Compare.
inline constexpr uint64_t kLargestTransfer = 64 << 10;

// The funct7 of the custom-0 instructions. "With a size" is an address with a size at kSizeShift.
enum class Custom : uint8_t {
  // rs1 is a control register, plus kUnitStride times a unit if the host asks.
  kGet,  // rd = its value.
  kPut,  // It becomes rs2.

  // The rest are for units. rs1 is in the scratchpad with a size, and rs2 in memory. rd = a ticket.
  kDmaRead,
  kDmaWrite,
  // Until the operation with ticket rs1 and all before it are done. rd = whether an addition has overflowed, as a
  // signed number, since the last wait.
  kWait,

  // On the aligned 64-bit word at rs1. rd = its old value; with x0 as rd the core does not wait.
  kIncrement,
  kAddImmediate,  // Adds rs2.
  kMemCopy,       // From rs2 to rs1, with a size. rd = a ticket.
  kCompare,       // rs1, with a size, against rs2. funct3 is a CompareType. rd = -1, 0 or 1.
};
enum class CompareType : uint8_t { kBytes, kUnsigned, kSigned, kReal };
inline constexpr int kSizeShift = 40;

// Writing kCommand interrupts the unit, and a unit that writes kStatus interrupts its host core.
enum ControlRegister : uint8_t { kCommand, kStatus, kMessage, kArgument0, kArgument1, kArgument2, kControlRegisters };
inline constexpr uint64_t kUnitStride = 16;

enum Command : uint8_t {
  kLoad,   // From argument 1 to argument 0, with a size, followed by as many zeros as argument 2 says.
  kRun,    // Calls the function in kMessage with the three arguments.
  kReply,  // kMessage answers the unit's question.
};
enum Status : uint8_t { kDone, kAsking };

// In a7, for ecall.
enum class Call : uint8_t {
  kPrint,        // (format, va_list)
  kFail,         // (format, va_list, return address)
  kOutOfMemory,  // (bytes of heap needed so far)
  kBeginTask,    // (Phase, task)
  kEndTask,
  // The rest are for the host.
  kBeginPhase,  // (Phase)
  kExit,
  kMapRange,       // (address, bytes, writable): adds to the units' translation table.
  kSyncCaches,     // (address, bytes): writes back and invalidates.
  kTakeInterrupt,  // Returns the unit of an interrupt, or kNoInterrupt if there is none left.
  kWakeCore,       // (core)
  kSwitchThread,
};
inline constexpr int64_t kNoInterrupt = -1;

enum class Phase : uint8_t { kCopy, kSplit, kOffload, kMap, kShuffle, kReduce };
inline constexpr int kPhases = 6;

// Words that were appended one by one. The blocks are linked from the last to the first.
struct ChainBlock {
  uint64_t previous;
  uint64_t count;  // Of the words that follow.
};

// A text key is two words. Up to 15 bytes are held in them, the first byte highest, with the length in the lowest
// byte. A longer key has its first 8 bytes in the first word, and kLongKey in the second, below the address of its
// length and bytes.
inline constexpr uint64_t kLongKey = 0x80;
inline constexpr int kLongKeyAddressBits = 36;  // In units of 8 bytes, from bit 8.
inline uint64_t LongKeyAddress(uint64_t word) { return (word >> 8 & ((uint64_t{1} << kLongKeyAddressBits) - 1)) * 8; }

struct Task {
  uint64_t begin, end;  // The bytes of input that a map task's records start in, or a reduce task's summed keys.
  uint64_t keys;        // A chain. Of a reduce task: each key and how many values it has.
  uint64_t values;      // A chain. Of a map task: the addresses of its runs.
  uint64_t tally;
};

inline constexpr int kMostHostCores = 16;

// The simulator fills this in, but for the last part, and host core 0 keeps it up to date.
struct Job {
  uint64_t source;  // Where the input is copied from, or 0.
  uint64_t input, input_bytes;
  uint64_t vault_bytes;  // If not 0, each piece of input of this size lies in one vault.
  uint64_t split_bytes;
  uint64_t map_tasks, reduce_tasks;  // Arrays of Task.
  uint64_t splitters;                // For partition_by_range: room for the sample.
  uint64_t kernel, kernel_bytes;     // The ELF file.
  uint64_t host_kernels[kMostHostCores];
  uint64_t host_workspace_bytes, workspaces;
  uint64_t scratchpad_end;
  uint64_t control_bytes;  // From the start of this Job to the end of the tasks and splitters.
  uint64_t heap, heap_end;
  uint64_t sums, sum_keys;  // `sum_copies` arrays.
  uint64_t state[2];
  uint64_t nodes, parameter;
  uint32_t map_count, reduce_count, batch_tasks, sum_copies;
  uint32_t host_cores, units, rounds;
  uint32_t map_on_units, reduce_on_units, atomics, sample_splitters;

  uint32_t round;
  uint64_t tally;
  uint64_t runs, run_count;  // What the shuffle hands over.
  uint64_t heap_top;
};
inline constexpr uint64_t kSamplesPerReducer = 16;

// A kernel's entry takes a Job, the first task, and Order(...).
enum class Work : uint8_t { kSetUp, kMap, kReduce };
inline uint64_t Order(Work work, uint64_t worker, uint64_t tasks) {
  return static_cast<uint64_t>(work) | worker << 8 | tasks << 32;
}

}  // namespace simyard::abi
