// AES on whole blocks (ECB), from libcrypto.
#pragma once

#include <memory>

#include "frodo/parameter_set.hpp"

struct evp_cipher_ctx_st;

namespace frodosim {

constexpr int kAesBlockBytes = 16;

class Aes {
 public:
  Aes();

  // Sixteen bytes select AES-128, and 32 AES-256. Throws InputError for any other length.
  void set_key(const Bytes& key);

  void encrypt(const void* blocks, void* output, int bytes);

 private:
  std::unique_ptr<evp_cipher_ctx_st, void (*)(evp_cipher_ctx_st*)> context_;
};

// For the generator of the known-answer files. Throws InputError for a wrong length.
Bytes aes256_encrypt(const Bytes& key, const Bytes& blocks);

}  // namespace frodosim
