// The few calls of Unicorn 2.1 that the CPU needs. Unicorn is under the GPL, so it is loaded at run
// time from the optional `vp` extra, and nothing is built against it.
#pragma once

#include <cstdint>
#include <string>

namespace frodosim::vp {

class Unicorn {
 public:
  static constexpr int kPc = 32;  // after x0 to x31

  struct Page {
    std::uint64_t address;
    int permissions;
  };
  static constexpr int kReadWrite = 3, kReadWriteExecute = 7;
  static constexpr int kFetch = 18;  // a kind of access

  using CodeHook = void (*)(void* engine, std::uint64_t address, std::uint32_t bytes, void* user);
  using PageHook = bool (*)(void* engine, std::uint64_t address, int kind, Page* page, void* user);

  // An RV32 engine. Throws std::runtime_error if the library will not serve.
  explicit Unicorn(const std::string& library);
  ~Unicorn();
  Unicorn(const Unicorn&) = delete;
  Unicorn& operator=(const Unicorn&) = delete;

  void map(std::uint32_t address, std::uint32_t bytes, void* memory);
  void hook_blocks(CodeHook hook, void* user);
  void hook_instruction(std::uint32_t address, CodeHook hook, void* user);
  // Decides each page's permissions. A refusal stops the engine at that very instruction.
  void hook_pages(PageHook hook, void* user);
  void forget_translations();

  void run(std::uint32_t pc) { start_(engine_, pc, 0, 0, 0); }
  void stop() { stop_(engine_); }

  std::uint32_t get(int index) const {
    std::uint32_t value = 0;
    read_(engine_, number(index), &value);
    return value;
  }
  void set(int index, std::uint32_t value) {
    if (index != 0) write_(engine_, number(index), &value);
  }

 private:
  static int number(int index) { return index == kPc ? 190 : index + 1; }
  template <typename Function>
  Function* find(const char* name) const;
  template <typename... Arguments>
  void control(unsigned request, Arguments... arguments);
  void add_hook(int kind, void* hook, void* user, std::uint64_t first, std::uint64_t last);

  void* library_;
  void* engine_ = nullptr;
  int (*start_)(void*, std::uint64_t, std::uint64_t, std::uint64_t, std::size_t);
  int (*stop_)(void*);
  int (*read_)(void*, int, void*);
  int (*write_)(void*, int, const void*);
  int (*close_)(void*);
};

}  // namespace frodosim::vp
