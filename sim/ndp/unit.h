// An NDP unit: a core with a scratchpad, and round it a TLB, a DMA engine and control registers. guest/abi.h has the
// instructions that drive them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "sim/ndp/guest/abi.h"
#include "sim/ndp/machine.h"
#include "sim/ndp/scratchpad_core.h"
#include "sim/ndp/translation.h"

namespace simyard::sim::ndp {

struct UnitConfig {
  memory::Clock clock;
  uint64_t scratchpad_bytes, stack_bytes;
  int tlb_entries, queue_entries, dma_start_cycles;
  bool atomics;
};

struct UnitCounts {
  memory::Traffic traffic;  // Payload between the unit and the vaults.
  int64_t atomics = 0, dma_words = 0, translations = 0, tlb_misses = 0;

  UnitCounts& operator+=(const UnitCounts& other);
};

// Everything that leaves the core is an operation in one queue, numbered by a ticket. Operations are waited for in
// order. What a DMA transfer reads arrives only when the transfer ends, so code that fails to wait goes wrong; all
// else takes effect at once. A subclass serves the system calls.
class Unit : public CoreRunner, memory::Client, ScratchpadCore::Outside {
 public:
  // The unit interrupts `manager`, with `index` as the source.
  Unit(Machine& machine, const UnitConfig& config, const TranslationTable& table, CoreRunner& manager, int index);

  // The host's accesses, over the links. GetFromHost moves `time` on to when the value is back.
  void PutFromHost(abi::ControlRegister which, uint64_t value, Time time);
  uint64_t GetFromHost(abi::ControlRegister which, Time& time);

  std::byte* Scratchpad(uint64_t address, uint64_t bytes) { return core_.Scratchpad(address, bytes); }
  const UnitCounts& counts() const { return counts_; }

 private:
  struct Operation {
    int pieces = 0;  // That have no response yet.
    riscv::Stall cause = riscv::Stall::kMemory;
    Time done{};
    std::byte* to = nullptr;  // Of a DMA read.
    const std::byte* from = nullptr;
    size_t bytes = 0;
  };

  absl::Status CustomInstruction() override;
  void Resume() override { Await(awaited_); }
  void OnResponse(uint32_t tag, Time arrival) override;
  absl::StatusOr<std::byte*> Reach(uint64_t address, int bytes, bool write) override;

  absl::Status AccessControl(bool put, uint64_t which, uint64_t value, uint64_t& result);
  absl::Status Dma(bool write, uint64_t local_with_size, uint64_t remote, uint64_t& ticket);
  absl::Status Add(uint64_t address, std::optional<uint64_t> amount, bool waits, uint64_t& old);
  absl::Status CopyOrCompare(std::optional<abi::CompareType> type, uint64_t first_with_size, uint64_t second,
                             uint64_t& result);

  absl::Status CheckRights(std::string_view action, uint64_t address, uint64_t bytes, bool write) const;
  // False if the TLB missed, and the core now waits for it to be refilled.
  bool Translate(uint64_t address, uint64_t bytes);
  bool TranslateOrRepeat(uint64_t address, uint64_t bytes);

  // Sends a packet for each row that the bytes touch, and returns the ticket. A payload of -1 is the packet's bytes.
  uint64_t Start(const Operation& operation, memory::Transaction whole);
  void Await(uint64_t ticket);
  Operation& OperationOf(uint64_t ticket) { return operations_[ticket & (operations_.size() - 1)]; }

  UnitConfig config_;
  ScratchpadCore core_;
  memory::Cube& cube_;
  int port_;
  const TranslationTable& table_;
  Tlb tlb_;
  CoreRunner& manager_;
  int index_;
  std::array<uint64_t, abi::kControlRegisters> control_{};
  std::vector<Operation> operations_;  // A ring.
  uint64_t started_ = 0, retired_ = 0, awaited_ = 0;
  bool overflowed_ = false;
  UnitCounts counts_;
};

}  // namespace simyard::sim::ndp
