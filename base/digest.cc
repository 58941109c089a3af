#include "base/digest.h"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <unistd.h>

#include "absl/log/check.h"
#include "absl/strings/escaping.h"

namespace simyard {

Sha256::Sha256() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  static const EVP_MD* const algorithm = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  CHECK_EQ(EVP_DigestInit_ex(context_.get(), algorithm, nullptr), 1);
}

Sha256& Sha256::Add(std::string_view data) {
  CHECK_EQ(EVP_DigestUpdate(context_.get(), data.data(), data.size()), 1);
  return *this;
}

std::string Sha256::Bytes() {
  std::string digest(SHA256_DIGEST_LENGTH, 0);
  CHECK_EQ(EVP_DigestFinal_ex(context_.get(), reinterpret_cast<unsigned char*>(digest.data()), nullptr), 1);
  return digest;
}

std::string Sha256::Hex() { return absl::BytesToHexString(Bytes()); }

bool IsHash(std::string_view text) {
  return text.size() == 2 * SHA256_DIGEST_LENGTH &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::string RandomHex(int bytes) {
  std::string random(bytes, 0);
  PCHECK(getentropy(random.data(), random.size()) == 0);
  return absl::BytesToHexString(random);
}

}  // namespace simyard
