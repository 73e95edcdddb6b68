#include "platform/engine/unicorn.hpp"

#include <dlfcn.h>

#include <numeric>
#include <stdexcept>

namespace frodosim::vp {
namespace {

constexpr int kRiscv = 8, kRv32 = 4, kArm = 1, kThumb = 16, kCortexM4 = 9;
constexpr int kCodeHook = 1 << 2, kBlockHook = 1 << 3, kPageHook = 1 << 17;
constexpr unsigned kUseExits = 4, kExits = 6, kCpuModel = 7, kRemoveTranslations = 9,
                   kFlushTranslations = 10, kFlushPages = 11, kPagingMode = 12, kBufferBytes = 13;
constexpr int kRiscvX0 = 1, kRiscvPc = 190;
constexpr int kArmR0 = 66, kArmSp = 12, kArmLr = 10, kArmPc = 11, kArmS0 = 79, kArmFpscr = 6,
              kArmEpsr = 121, kArmXpsr = 120, kArmXpsrWithGe = 138;

void check(int error) {
  if (error != 0) throw std::runtime_error("Unicorn failed with error " + std::to_string(error));
}

void* load(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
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
  check(control_(engine_, write | request, arguments...));
}

Unicorn::Unicorn(const std::string& library, Architecture architecture)
    : is_arm_(architecture == Architecture::CortexM4),
      library_(load(library)),
      start_(find<std::remove_pointer_t<decltype(start_)>>("uc_emu_start")),
      stop_(find<int(void*)>("uc_emu_stop")),
      read_(find<int(void*, int, void*)>("uc_reg_read")),
      write_(find<int(void*, int, const void*)>("uc_reg_write")),
      control_(find<int(void*, unsigned, ...)>("uc_ctl")),
      close_(find<int(void*)>("uc_close")) {
  const auto open = find<int(int, int, void**)>("uc_open");
  if (is_arm_) {
    check(open(kArm, kThumb, &engine_));  // the mode MCLASS would force a Cortex-M33
    control(kCpuModel, kCortexM4);
    std::iota(numbers_.begin(), &numbers_[13], kArmR0);
    std::iota(&numbers_[kS0], &numbers_[kPc], kArmS0);
    numbers_[13] = kArmSp;
    numbers_[14] = kArmLr;
    numbers_[15] = numbers_[kPc] = kArmPc;
    numbers_[kXpsr] = kArmXpsr;
    numbers_[kFpscr] = kArmFpscr;
  } else {
    check(open(kRiscv, kRv32, &engine_));
    std::iota(numbers_.begin(), &numbers_[kS0], kRiscvX0);
    numbers_[kPc] = kRiscvPc;
  }
  control(kBufferBytes, std::uint32_t{64} << 20);  // the default reserves a gigabyte
  control(kPagingMode, 1);                         // pages come from hook_pages()
  control(kUseExits, 1);                           // with none set, no address ends a run
}

Unicorn::~Unicorn() { close_(engine_); }

void Unicorn::map(std::uint32_t address, std::uint32_t bytes, void* memory) {
  check(find<int(void*, std::uint64_t, std::uint64_t, std::uint32_t, void*)>("uc_mem_map_ptr")(
      engine_, address, bytes, kMayRead | kMayWrite | kMayExecute, memory));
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

// To call a page hook, Unicorn writes the instruction's IT state into the CPU. Translated code
// expects zero there, so the state would otherwise make the next block conditional.
void Unicorn::resume_access() {
  if (is_arm_) write_(engine_, kArmEpsr, &kThumbBit);
}

void Unicorn::forget_pages() { control(kFlushPages); }

void Unicorn::forget_translations() { control(kFlushTranslations); }

void Unicorn::forget_translations(std::uint32_t address, std::uint32_t bytes) {
  control(kRemoveTranslations, std::uint64_t{address}, std::uint64_t{address} + bytes);
}

// An exit is compiled into the code before it, and Unicorn drops that code again as it returns.
bool Unicorn::run(std::uint32_t pc, std::optional<std::uint32_t> until) {
  std::uint64_t exit = until.value_or(0);
  if (until) {
    forget_translations(pc, *until - pc);
    control(kExits, &exit, std::size_t{1});
  }
  const bool thumb = is_arm_ && (get(kXpsr) & kThumbBit) != 0;
  const int error = start_(engine_, pc | std::uint32_t{thumb}, 0, 0, 0);
  if (until) control(kExits, &exit, std::size_t{0});
  return error == 0;
}

void Unicorn::set(int index, std::uint32_t value) {
  if (index == 0 && !is_arm_) return;
  write_(engine_, index == kXpsr ? kArmXpsrWithGe : numbers_[index], &value);
}

int Unicorn::it_state() const {
  const std::uint32_t xpsr = is_arm_ ? get(kXpsr) : 0;
  return static_cast<int>((xpsr >> 8 & 0xfc) | (xpsr >> 25 & 3));
}

}  // namespace frodosim::vp
