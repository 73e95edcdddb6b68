#include "frodo/shake.hpp"

#include <openssl/evp.h>

#include <memory>

#include "frodo/libcrypto.hpp"

namespace frodosim {

void shake(int rate_bytes, const Bytes& input, void* output, std::size_t output_bytes) {
  // Fetching an algorithm costs more than a short hash, so each is kept for the life of the
  // process.
  static const EVP_MD* const shake128 = EVP_MD_fetch(nullptr, "SHAKE-128", nullptr);
  static const EVP_MD* const shake256 = EVP_MD_fetch(nullptr, "SHAKE-256", nullptr);
  const EVP_MD* algorithm = rate_bytes == kShake128RateBytes ? shake128 : shake256;
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                        EVP_MD_CTX_free);
  require_libcrypto(
      algorithm != nullptr && context != nullptr &&
          EVP_DigestInit_ex2(context.get(), algorithm, nullptr) == 1 &&
          EVP_DigestUpdate(context.get(), input.data(), input.size()) == 1 &&
          EVP_DigestFinalXOF(context.get(), static_cast<unsigned char*>(output), output_bytes) == 1,
      "SHAKE");
}

}  // namespace frodosim
