#include "frodo/shelf.hpp"

#include <map>
#include <mutex>
#include <tuple>

namespace frodosim {
namespace {

constexpr std::size_t kMostBytes = 32 << 20;  // A and the hashes of all twelve sets take 27 MB

struct Shelf {
  std::mutex mutex;
  bool on = false;
  std::size_t bytes = 0;
  std::map<std::tuple<Cipher, std::size_t, Bytes>, Kept, std::less<>> results;

  void clear() {
    results.clear();
    bytes = 0;
  }
};

Shelf& the_shelf() {
  static auto* const one = new Shelf;  // a thread may still simulate while the process exits
  return *one;
}

}  // namespace

void keep_results(bool on) {
  Shelf& shelf = the_shelf();
  const std::lock_guard lock(shelf.mutex);
  shelf.on = on;
  if (!on) shelf.clear();
}

Kept kept(Cipher cipher, const Bytes& input, std::size_t count,
          const std::function<void(Element*)>& make) {
  Shelf& shelf = the_shelf();
  const std::lock_guard lock(shelf.mutex);
  if (!shelf.on) return nullptr;
  const auto key = std::tie(cipher, count, input);
  if (const auto found = shelf.results.find(key); found != shelf.results.end()) {
    return found->second;
  }
  auto made = std::make_shared<std::vector<Element>>(count);
  make(made->data());
  const std::size_t bytes = input.size() + count * sizeof(Element);
  if (shelf.bytes + bytes > kMostBytes) shelf.clear();
  shelf.bytes += bytes;
  return shelf.results.emplace(key, std::move(made)).first->second;
}

}  // namespace frodosim
