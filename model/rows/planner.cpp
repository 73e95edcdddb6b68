#include "rows/planner.hpp"

#include <algorithm>
#include <utility>

#include "rows/layout.hpp"

namespace frodosim {
namespace {

// C's rows are too short for a burst each, and lie back to back.
Region for_the_bus(const Region& matrix) {
  if (matrix.columns != kNbar) return matrix;
  return Layout::flat(matrix.ram, matrix.rows * kNbar, matrix.offset);
}

}  // namespace

// Calls use(part) for all of a matrix: at once, or for each burst when that is in the window.
template <class Use>
void Planner::read(const Region& matrix, int word, Order order, Use use) {
  if (!at_host(matrix.ram)) return use(Part{0, 0, matrix, true});
  const char* name = matrix.ram == Mem::PublicKey ? "fetch B" : "fetch ciphertext";
  for (Walk walk(for_the_bus(matrix), word); !walk.done();) {
    const int count = std::min(burst_elements(word), walk.left_in_row());
    const Region burst = Layout::flat(matrix.ram, count, walk.offset_in(matrix));
    const Region window = Layout::flat(Mem::Window, count);
    plan_.add(name, *path_.dma, Copy{burst, window, word}, order);
    Part part{walk.row(), walk.column(),
              matrix.columns == kNbar ? Layout::small(Mem::Window, matrix.rows) : window, false};
    walk.advance(count);
    part.is_last = walk.done();
    use(part);
  }
}

Hash& Planner::Hashing::task() {
  if (step_ == nullptr) {
    step_ = &planner_.plan_.add(name_, *planner_.path_.hasher, Hash{planner_.hash_core()}, order_);
    step_->lead = std::exchange(set_up_, 0);
  }
  return std::get<Hash>(step_->task);
}

Planner::Hashing& Planner::Hashing::absorb(const Region& matrix, int word) {
  planner_.read(matrix, word, order_, [&](const Part& part) {
    if (part.source.ram == Mem::Window) step_ = nullptr;  // a new one, after the fetch
    task().inputs.push_back({{}, part.source, word});
  });
  return *this;
}

Planner::Hashing& Planner::Hashing::plus(const Region& errors) {
  task().inputs.back().plus = errors;
  return *this;
}

Planner::Hashing& Planner::Hashing::keep_in(const Region& buffer) {
  task().inputs.back().copy = planner_.buffer(buffer);
  return *this;
}

Planner::Hashing& Planner::Hashing::as_finished(bool trails_the_product) {
  task().inputs.back().as_finished = trails_the_product;
  step_->background = trails_the_product;
  return *this;
}

Planner::Hashing& Planner::Hashing::squeeze(Reg into, int bytes) {
  task().outputs.emplace_back(into, bytes);
  return *this;
}

void Planner::sample(const char* name, std::uint8_t domain, int length,
                     std::vector<Sample::Part> parts, Order order) {
  Unit& distributor = *path_.distributors[path_.setting.hardware.sampler_distributor];
  plan_.add(name, distributor, Sample{hash_core(), domain, length, std::move(parts)}, order);
}

// The cores take turns through all the passes, counted back from the end, so that core 0 is the
// first to be done. It may have B' to hash, and one more core must never delay that.
void Planner::make_rows(int pass, Cycles set_up, Order order) {
  const Shape& shape = path_.setting.shape;
  const int rows_left = (shape.passes - pass) * shape.n;
  for (int i = 0; i < shape.row_makers; ++i) {
    Core* core = path_.cipher_cores.get();
    if (shape.maker == Maker::Shake) core = path_.shake_cores[i].get();
    const int first_row = (rows_left + i) % shape.row_makers;
    Step& step = plan_.add("make rows of A", *path_.distributors[i],
                           MakeRows{core, pass, first_row, shape.row_makers}, order);
    step.lead = set_up;
    step.background = true;
  }
}

void Planner::multiply(const char* name, const MultiplyA& product) {
  plan_.add(name, *path_.matrix, product);
}

// A burst holds an even number of rows of B, so the sums are in result RAM 0 after each.
void Planner::multiply(const char* name, const MultiplySmall& product) {
  const Region right = Layout::flat(product.right, kNbar * product.left.columns);
  read(right, kNbar, Order::InTurn, [&](const Part& part) {
    MultiplySmall piece = product;
    piece.left.offset += part.column / kNbar;
    piece.left.columns = part.source.columns / kNbar;
    piece.right = part.source.ram;
    plan_.add(name, *path_.matrix, piece);
  });
}

void Planner::clear(const char* name, const Region& region, int word, Cycles set_up) {
  plan_.add(name, *path_.mover, Copy{{}, region, word}).lead = set_up;
}

void Planner::copy(const char* name, const Region& from, const Region& into, int word,
                   const Region& plus) {
  plan_.add(name, *path_.mover, Copy{from, into, word, plus});
}

void Planner::encode() { plan_.add("encode", *path_.codec, Encode{}, Order::Beside); }

void Planner::subtract(const Region& c, const Region& sums, int word) {
  read(c, std::min(word, kNbar), Order::InTurn, [&](const Part& part) {
    plan_.add("subtract from C", *path_.codec, Subtract{part.source, sums, word});
  });
}

void Planner::decode() { plan_.add("decode", *path_.codec, Decode{}); }

void Planner::compare(const char* name, const Region& ours, const Region& received, int word,
                      bool chooses_key) {
  read(received, word, Order::InTurn, [&](const Part& part) {
    const Region same{ours.ram, ours.offset + part.row * ours.stride + part.column,
                      part.source.rows, part.source.columns, ours.stride};
    plan_.add(name, *path_.comparator,
              Compare{same, part.source, word, chooses_key && part.is_last});
  });
}

Mem Planner::fetch(const char* name, Mem ram, Mem spare) {
  if (!at_host(ram)) return ram;
  const Layout layout(path_.setting.shape);
  plan_.add(name, *path_.dma,
            Copy{layout.tall(ram), layout.tall(spare), path_.setting.shape.lanes});
  return spare;
}

void Planner::store(const char* name, const Region& from, const Region& into, int word,
                    const Region& plus, Order order) {
  if (!at_host(into.ram)) return;
  plan_.add(name, *path_.dma, Copy{for_the_bus(from), for_the_bus(into), word, plus}, order);
}

Plan Planner::finish() && {
  plan_.link();
  return std::move(plan_);
}

}  // namespace frodosim
