#include "sim/esca/spectrum_csv.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <ostream>

namespace simyard::sim::esca {
namespace {

constexpr int kRoomForNumber = 64;
constexpr int kBlockBytes = 1 << 16;

constexpr auto kPowersOfFive = [] {
  std::array<uint64_t, 24> powers = {1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = 5 * powers[i - 1];
  return powers;
}();

constexpr auto kFourDigits = [] {
  std::array<std::array<char, 4>, 10000> digits{};
  const auto digit = [](int n) { return static_cast<char>('0' + n % 10); };
  for (int n = 0; n < 10000; ++n) digits[n] = {digit(n / 1000), digit(n / 100), digit(n / 10), digit(n)};
  return digits;
}();

void PutEightDigits(uint32_t number, char* out) {
  std::memcpy(out, &kFourDigits[number / 10000], 4);
  std::memcpy(out + 4, &kFourDigits[number % 10000], 4);
}

// May write over kRoomForNumber bytes.
char* PutNumber(double value, char* out) {
  const auto bits = std::bit_cast<uint64_t>(value);
  const int exponent = static_cast<int>(bits >> 52 & 0x7ff) - 1023;
  if (exponent < -23 || exponent > 49) return std::to_chars(out, out + kRoomForNumber, value).ptr;

  // The value times 10^places, rounded, has 17 or 18 digits. 1233 / 4096 is just under log10(2).
  const int places = 16 - (exponent * 1233 >> 12);
  const uint64_t mantissa = (bits & ((uint64_t{1} << 52) - 1)) | uint64_t{1} << 52;
  const auto exact = static_cast<unsigned __int128>(mantissa * 2) * kPowersOfFive[places];
  const uint64_t number = (static_cast<uint64_t>(exact >> (52 - exponent - places)) + 1) / 2;
  char digits[48] = "00000000";
  std::memcpy(digits + 4, &kFourDigits[number / 10'000'000'000'000'000], 4);
  PutEightDigits(number / 100'000'000 % 100'000'000, digits + 8);
  PutEightDigits(number % 100'000'000, digits + 16);

  const int point = 24 - places;
  const int first = std::min(number >= 100'000'000'000'000'000 ? 6 : 7, point - 1);
  *out = '-';
  out += bits >> 63;
  std::memcpy(out, digits + first, 16);
  out += point - first;
  *out++ = '.';
  std::memcpy(out, digits + point, 24);
  out += places;
  if (number % 10'000 != 0) return out;
  while (out[-1] == '0') --out;
  return out - (out[-1] == '.');
}

}  // namespace

void WriteSampleRows(std::span<const Sample> samples, std::ostream& out) {
  std::array<char, kBlockBytes + 2 * kRoomForNumber> block;
  char* end = block.data();
  for (const Sample& sample : samples) {
    end = PutNumber(sample.re, end);
    *end++ = ',';
    end = PutNumber(sample.im, end);
    *end++ = '\n';
    if (end - block.data() >= kBlockBytes || &sample == &samples.back()) {
      out.write(block.data(), end - block.data());
      end = block.data();
    }
  }
}

}  // namespace simyard::sim::esca
