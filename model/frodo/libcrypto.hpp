// Turns a failure of libcrypto into an exception.
#pragma once

#include <stdexcept>
#include <string>

namespace frodosim {

inline void require_libcrypto(bool succeeded, const char* algorithm) {
  if (!succeeded) {
    throw std::runtime_error(std::string("libcrypto could not compute ") + algorithm +
                             ". Check that OpenSSL's configuration loads the default provider.");
  }
}

}  // namespace frodosim
