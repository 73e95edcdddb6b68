#include "platform/unicorn.hpp"

#include <dlfcn.h>

#include <stdexcept>

namespace frodosim::vp {
namespace {

constexpr int kRiscv = 8, kRv32 = 4;
constexpr int kCodeHook = 1 << 2, kBlockHook = 1 << 3, kPageHook = 1 << 17;
constexpr unsigned kUseExits = 4, kFlushTranslations = 10, kPagingMode = 12, kBufferBytes = 13;

void check(int error) {
  if (error != 0) throw std::runtime_error("Unicorn failed with error " + std::to_string(error));
}

void* load(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw std::runtime_error(dlerror());
  return library;
}

}  // namespace

template <typename Function>
Function* Unicorn::find(const char* name) const {
  void* symbol = dlsym(library_, name);
  if (symbol == nullptr) throw std::runtime_error(std::string("Unicorn has no ") + name);
  return reinterpret_cast<Function*>(symbol);
}

template <typename... Arguments>
void Unicorn::control(unsigned request, Arguments... arguments) {
  const unsigned write = 1U << 30 | static_cast<unsigned>(sizeof...(arguments)) << 26;
  check(find<int(void*, unsigned, ...)>("uc_ctl")(engine_, write | request, arguments...));
}

Unicorn::Unicorn(const std::string& library)
    : library_(load(library)),
      start_(find<std::remove_pointer_t<decltype(start_)>>("uc_emu_start")),
      stop_(find<int(void*)>("uc_emu_stop")),
      read_(find<int(void*, int, void*)>("uc_reg_read")),
      write_(find<int(void*, int, const void*)>("uc_reg_write")),
      close_(find<int(void*)>("uc_close")) {
  check(find<int(int, int, void**)>("uc_open")(kRiscv, kRv32, &engine_));
  control(kBufferBytes, std::uint32_t{64} << 20);  // the default reserves a gigabyte
  control(kPagingMode, 1);                         // pages come from hook_pages()
  control(kUseExits, 1);                           // with none set, no address ends a run
}

Unicorn::~Unicorn() { close_(engine_); }

void Unicorn::map(std::uint32_t address, std::uint32_t bytes, void* memory) {
  check(find<int(void*, std::uint64_t, std::uint64_t, std::uint32_t, void*)>("uc_mem_map_ptr")(
      engine_, address, bytes, kReadWriteExecute, memory));
}

// A range whose first address is above its last stands for all addresses.
void Unicorn::add_hook(int kind, void* hook, void* user, std::uint64_t first, std::uint64_t last) {
  std::size_t handle = 0;
  check(find<int(void*, std::size_t*, int, void*, void*, std::uint64_t, std::uint64_t, ...)>(
      "uc_hook_add")(engine_, &handle, kind, hook, user, first, last));
}

void Unicorn::hook_blocks(CodeHook hook, void* user) {
  add_hook(kBlockHook, reinterpret_cast<void*>(hook), user, 1, 0);
}

void Unicorn::hook_instruction(std::uint32_t address, CodeHook hook, void* user) {
  add_hook(kCodeHook, reinterpret_cast<void*>(hook), user, address, address);
}

void Unicorn::hook_pages(PageHook hook, void* user) {
  add_hook(kPageHook, reinterpret_cast<void*>(hook), user, 1, 0);
}

void Unicorn::forget_translations() { control(kFlushTranslations); }

}  // namespace frodosim::vp
