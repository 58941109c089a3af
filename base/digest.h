#pragma once

#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace simyard {

class Sha256 {
 public:
  Sha256();

  Sha256& Add(std::string_view data);
  // Either of these ends the hash.
  std::string Bytes();
  std::string Hex();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

// Whether `text` looks like what Hex gives, and so is safe as a file's name.
bool IsHash(std::string_view text);

// From the system's secure generator, in hex.
std::string RandomHex(int bytes);

}  // namespace simyard
