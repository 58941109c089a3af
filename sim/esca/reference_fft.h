#pragma once

#include <cstdint>
#include <span>

#include "sim/esca/roots.h"
#include "sim/esca/sample.h"

namespace simyard::sim::esca {

// How far `spectrum` is from the transforms of `samples`, `points` at a time: the 2-norm of the difference over that of
// the transforms, which are taken to about 62 bits. The inverse divides by `points`. Not finite if the spectrum is not.
double RelativeError(std::span<const Sample> samples, std::span<const Sample> spectrum, int64_t points, bool inverse,
                     const Roots& roots);

}  // namespace simyard::sim::esca
