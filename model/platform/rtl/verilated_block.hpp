// frodo_axi as Verilator has built it: a shared library, which is loaded at run time.
#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

#include "frodo/errors.hpp"
#include "frodo_pins.hpp"

namespace frodosim::vp {

class VerilatedBlock {
 public:
  // The library stays loaded, since Verilator leaves destructors behind in each thread.
  explicit VerilatedBlock(const std::string& path)
      : library_(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)),
        tick_(find<decltype(frodo_tick)>("frodo_tick")),
        save_(find<decltype(frodo_save)>("frodo_save")),
        restore_(find<decltype(frodo_restore)>("frodo_restore")),
        close_(find<decltype(frodo_close)>("frodo_close")),
        block_(find<decltype(frodo_open)>("frodo_open")()) {}
  ~VerilatedBlock() { close_(block_); }
  VerilatedBlock(const VerilatedBlock&) = delete;
  VerilatedBlock& operator=(const VerilatedBlock&) = delete;

  void tick(FrodoPins& pins) {
    if (!tick_(block_, &pins)) throw std::runtime_error("an assertion in the RTL failed.");
  }
  void save() { save_(block_); }
  void restore() { restore_(block_); }

 private:
  template <typename Function>
  Function* find(const char* name) const {
    void* symbol = library_ != nullptr ? dlsym(library_, name) : nullptr;
    if (symbol == nullptr) {
      throw InputError(std::string("cannot load the RTL's build, so delete it: ") + dlerror());
    }
    return reinterpret_cast<Function*>(symbol);
  }

  void* library_;
  decltype(frodo_tick)* tick_;
  decltype(frodo_save)* save_;
  decltype(frodo_restore)* restore_;
  decltype(frodo_close)* close_;
  void* block_;
};

}  // namespace frodosim::vp
