#include "frodo/shelf.hpp"

#include <map>
#include <mutex>
#include <utility>

namespace frodosim {
namespace {

constexpr std::size_t kMostBytes = 16 << 20;  // the six SHAKE sets take 13 MB

struct Shelf {
  std::mutex mutex;
  bool on = false;
  std::size_t bytes = 0;
  std::map<std::pair<int, Bytes>, Kept> results;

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

Kept kept_matrix(const Bytes& seed_a, int n, const std::function<void(Element*)>& make) {
  Shelf& shelf = the_shelf();
  const std::lock_guard lock(shelf.mutex);
  if (!shelf.on) return nullptr;
  const auto key = std::make_pair(n, seed_a);
  if (const auto found = shelf.results.find(key); found != shelf.results.end()) {
    return found->second;
  }
  auto made = std::make_shared<std::vector<Element>>(static_cast<std::size_t>(n) * n);
  make(made->data());
  const std::size_t bytes = made->size() * sizeof(Element);
  if (shelf.bytes + bytes > kMostBytes) shelf.clear();
  shelf.bytes += bytes;
  return shelf.results.emplace(key, std::move(made)).first->second;
}

}  // namespace frodosim
