// The FFT's inner loops. fft_plan.h explains the terms.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/esca/code_builder.h"
#include "sim/esca/fft_plan.h"

namespace simyard::sim::esca {

// An instruction after which its first operand holds the word that belongs at `local`, with `stages_done` stages done.
// Looking there shows the data between stages that never reaches memory, and costs the program nothing.
struct Tap {
  int instruction;
  int stages_done;
  Operand local;
  int row_shift;
};

class SweepWriter {
 public:
  // Holds the address of a wide sweep's next twiddles.
  static constexpr Operand kTwiddlePointer = {1};

  SweepWriter(const Config& config, const FftPlan& plan, CodeBuilder& code)
      : config_(config), plan_(plan), code_(code) {}

  // Sets the mask, routes and signs that the narrow stages need.
  void PrepareNarrow(const Pass& pass);
  // All narrow stages, on `rows` rows from the local address `first`.
  void Narrow(const Pass& pass, Operand first, int64_t rows);
  // The butterflies of `offsets` offsets, starting with the row at `first`. Moves kTwiddlePointer past their twiddles.
  void Wide(const Pass& pass, const WideSweep& sweep, Operand first, int64_t offsets, Operand own_factors);

  // Names the section and phase of the code that follows.
  void BeginPhase(int first_stage, int stages);

  const std::vector<Tap>& taps() const { return taps_; }

 private:
  using Register = CodeBuilder::Register;
  struct Complex {
    Register re;
    Register im;
  };
  struct NarrowStage {
    int number;
    Complex twiddle;
    Register sign;
  };

  void NarrowSweep(const Pass& pass, int first_stage, int stages, Operand first, int64_t rows);
  void NarrowButterfly(const NarrowStage& stage, Complex& x, Operand local);
  void Swap(int stage, Operand to, Operand from);

  std::vector<Complex> FetchTwiddles(const Pass& pass, const WideSweep& sweep, Operand own_factors);
  void WideBlock(const Pass& pass, const WideSweep& sweep, const std::vector<Complex>& twiddles, Operand constant,
                 Operand first);
  // Returns the instructions that make the real and imaginary parts of a, then of b.
  std::array<int, 4> WideButterfly(Complex& a, Complex& b, const Complex& w, bool turned, Operand constant);

  Complex Load(Operand local) { return {code_.Load(local), code_.Load(local + 1)}; }
  void Store(Complex x, Operand local);
  Complex Multiply(const Complex& a, const Complex& b);
  int FirstStageOf(const Pass& pass, const WideSweep& sweep) const;
  void BeginStage(int stage);
  Type type() const { return plan_.shape.type; }

  const Config& config_;
  const FftPlan& plan_;
  CodeBuilder& code_;
  std::string phase_;
  std::vector<Tap> taps_;
};

}  // namespace simyard::sim::esca
