#include "base/plain_text.h"

#include <bit>
#include <cstring>
#include <istream>
#include <locale>
#include <spanstream>
#include <utility>

#include "absl/strings/str_replace.h"
#include "base/status.h"

namespace simyard {
namespace {

constexpr size_t kBlockBytes = 1 << 16;

absl::StatusOr<std::string> FromUtf16(std::string_view bytes, bool big_endian) {
  std::u16string units(bytes.size() / 2, 0);
  std::memcpy(units.data(), bytes.data(), 2 * units.size());
  if (big_endian) {
    for (char16_t& unit : units) unit = std::byteswap(unit);
  }
  std::string text(3 * units.size(), 0);
  std::mbstate_t state{};
  const char16_t* const end = units.data() + units.size();
  const char16_t* read = nullptr;
  char* written = nullptr;
  std::use_facet<std::codecvt<char16_t, char, std::mbstate_t>>(std::locale::classic())
      .out(state, units.data(), end, read, text.data(), text.data() + text.size(), written);
  if (read != end || bytes.size() % 2 != 0) return BadInput("the file's UTF-16 is damaged; save it again, as UTF-8");
  text.resize(written - text.data());
  return text;
}

}  // namespace

absl::Status CheckNotPacked(std::string_view start) {
  constexpr std::pair<std::string_view, std::string_view> kForms[] = {
      {"\x1f\x8b", "compressed; unpack it with gunzip"},
      {"\x28\xb5\x2f\xfd", "compressed; unpack it with unzstd"},
      {"\3757zXZ", "compressed; unpack it with unxz"},
      {"BZh91AY&SY", "compressed; unpack it with bunzip2"},
      {"PK\3\4", "a workbook or a ZIP archive; save it as CSV, or unpack it"},
      {"\xd0\xcf\x11\xe0", "a workbook; save it as CSV"},
  };
  for (const auto& [signature, advice] : kForms) {
    if (start.starts_with(signature)) return BadInput("the file is ", advice);
  }
  return absl::OkStatus();
}

void TextDecoder::Read(size_t bytes, std::string& text) {
  const size_t start = text.size();
  text.resize_and_overwrite(start + bytes, [&](char* data, size_t /*size*/) {
    return start + in_.read(data + start, static_cast<std::streamsize>(bytes)).gcount();
  });
}

absl::Status TextDecoder::Decode(std::string& text, size_t start) {
  const auto block = [&] { return std::string_view(text).substr(start); };
  if (encoding_ == Encoding::kUnknown) {
    RETURN_IF_ERROR(CheckNotPacked(block()));
    encoding_ = block().starts_with("\xff\xfe")   ? Encoding::kUtf16Little
                : block().starts_with("\xfe\xff") ? Encoding::kUtf16Big
                                                  : Encoding::kUtf8;
    text.erase(start, encoding_ != Encoding::kUtf8 ? 2 : block().starts_with("\xef\xbb\xbf") ? 3 : 0);
  }
  // A block must not end within a surrogate pair or a no-break space.
  if (encoding_ != Encoding::kUtf8) {
    const bool big_endian = encoding_ == Encoding::kUtf16Big;
    if (block().size() >= 2 && (text.end()[big_endian ? -2 : -1] & 0xfc) == 0xd8) Read(2, text);
    ASSIGN_OR_RETURN(const std::string decoded, FromUtf16(block(), big_endian));
    text.replace(start, std::string::npos, decoded);
  } else if (block().ends_with('\xc2')) {
    Read(1, text);
  }
  if (block().contains('\0')) return BadInput("the file has zero bytes, so it is not UTF-8 text; save it as UTF-8");

  const bool ends_in_return = block().ends_with('\r');
  if (std::exchange(after_return_, ends_in_return) && block().starts_with('\n')) text.erase(start, 1);
  if (block().contains('\r') || block().contains('\xc2')) {
    text.replace(start, std::string::npos,
                 absl::StrReplaceAll(block(), {{"\r\n", "\n"}, {"\r", "\n"}, {"\u00a0", " "}}));
  }
  return absl::OkStatus();
}

bool TextDecoder::AppendTo(std::string& text) {
  if (in_.eof() || !status_.ok()) return false;
  const size_t start = text.size();
  Read(kBlockBytes, text);
  status_ = in_.fail() && !in_.eof() ? absl::DataLossError("the file could not be read") : Decode(text, start);
  return status_.ok();
}

absl::StatusOr<std::string> PlainText(std::string_view bytes) {
  std::ispanstream in(bytes);
  TextDecoder decoder(in);
  std::string text;
  while (decoder.AppendTo(text)) {
  }
  RETURN_IF_ERROR(decoder.status());
  return text;
}

}  // namespace simyard
