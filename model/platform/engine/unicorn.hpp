// The few calls of Unicorn 2.1 that the CPU needs. Unicorn is under the GPL, so it is loaded at run
// time from the optional `vp` extra, and nothing is built against it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace frodosim::vp {

class Unicorn {
 public:
  enum class Architecture { Rv32, CortexM4 };

  // Registers are numbered from 0 as the architecture does, and then as follows.
  static constexpr int kS0 = 32, kPc = 64, kXpsr = 65, kFpscr = 66;
  static constexpr std::uint32_t kThumbBit = 1U << 24;  // of xPSR

  struct Page {
    std::uint64_t address;
    int permissions;
  };
  static constexpr int kMayRead = 1, kMayWrite = 2, kMayExecute = 4;
  static constexpr int kRead = 16, kWrite = 17, kFetch = 18;  // the kinds of access

  using CodeHook = void (*)(void* engine, std::uint64_t address, std::uint32_t bytes, void* user);
  using PageHook = bool (*)(void* engine, std::uint64_t address, int kind, Page* page, void* user);

  // Throws std::runtime_error if the library will not serve.
  Unicorn(const std::string& library, Architecture architecture);
  ~Unicorn();
  Unicorn(const Unicorn&) = delete;
  Unicorn& operator=(const Unicorn&) = delete;

  void map(std::uint32_t address, std::uint32_t bytes, void* memory);
  void hook_blocks(CodeHook hook, void* user);
  // In an IT block, it is called only if the condition holds, and cannot stop the engine.
  void hook_instruction(std::uint32_t address, CodeHook hook, void* user);
  // Decides each page's permissions. A refusal stops the engine at that very instruction.
  void hook_pages(PageHook hook, void* user);
  // A page hook must call this when it allows a load or a store.
  void resume_access();
  std::uint32_t page_bytes() const { return is_arm_ ? 1024 : 4096; }

  void forget_pages();
  void forget_translations();
  void forget_translations(std::uint32_t address, std::uint32_t bytes);

  // Runs until a hook stops it or it reaches `until`. False if it met what it cannot run.
  bool run(std::uint32_t pc, std::optional<std::uint32_t> until);
  void stop() { stop_(engine_); }
  // The instruction at which run() failed, when no page was refused.
  std::uint32_t failed_at() const { return get(kPc) - (is_arm_ ? 0 : 4); }

  std::uint32_t get(int index) const {
    std::uint32_t value = 0;
    read_(engine_, numbers_[index], &value);
    return value;
  }
  void set(int index, std::uint32_t value);
  int it_state() const;

 private:
  template <typename Function>
  Function* find(const char* name) const;
  template <typename... Arguments>
  void control(unsigned request, Arguments... arguments);
  void add_hook(int kind, void* hook, void* user, std::uint64_t first, std::uint64_t last);

  bool is_arm_;
  std::array<int, kFpscr + 1> numbers_{};  // Unicorn's own for each register
  void* library_;
  void* engine_ = nullptr;
  int (*start_)(void*, std::uint64_t, std::uint64_t, std::uint64_t, std::size_t);
  int (*stop_)(void*);
  int (*read_)(void*, int, void*);
  int (*write_)(void*, int, const void*);
  int (*control_)(void*, unsigned, ...);
  int (*close_)(void*);
};

}  // namespace frodosim::vp
