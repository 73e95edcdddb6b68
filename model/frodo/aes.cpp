#include "frodo/aes.hpp"

#include <openssl/evp.h>

#include <climits>

#include "frodo/errors.hpp"
#include "frodo/libcrypto.hpp"

namespace frodosim {

Aes::Aes() : context_(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free) {
  require_libcrypto(context_ != nullptr, "AES");
}

void Aes::set_key(const Bytes& key) {
  // Fetching an algorithm costs more than a row of A, so each is kept for the life of the process.
  static const EVP_CIPHER* const aes128 = EVP_CIPHER_fetch(nullptr, "AES-128-ECB", nullptr);
  static const EVP_CIPHER* const aes256 = EVP_CIPHER_fetch(nullptr, "AES-256-ECB", nullptr);
  if (key.size() != 16 && key.size() != 32) throw InputError("an AES key has 16 or 32 bytes");
  const EVP_CIPHER* cipher = key.size() == 16 ? aes128 : aes256;
  require_libcrypto(cipher != nullptr && EVP_EncryptInit_ex2(context_.get(), cipher, key.data(),
                                                             nullptr, nullptr) == 1,
                    "AES");
}

void Aes::encrypt(const void* blocks, void* output, int bytes) {
  int written = 0;
  require_libcrypto(EVP_EncryptUpdate(context_.get(), static_cast<unsigned char*>(output), &written,
                                      static_cast<const unsigned char*>(blocks), bytes) == 1 &&
                        written == bytes,
                    "AES");
}

Bytes aes256_encrypt(const Bytes& key, const Bytes& blocks) {
  if (key.size() != 32) throw InputError("an AES-256 key has 32 bytes");
  if (blocks.size() % kAesBlockBytes != 0 || blocks.size() > INT_MAX) {
    throw InputError("AES takes whole blocks of 16 bytes, and less than 2 GiB of them");
  }
  Aes aes;
  aes.set_key(key);
  Bytes output(blocks.size());
  if (!blocks.empty()) aes.encrypt(blocks.data(), output.data(), static_cast<int>(blocks.size()));
  return output;
}

}  // namespace frodosim
