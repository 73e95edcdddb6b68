// The verbs in which schedules are written. Each adds a step for one unit. An operand that is in
// the host's RAM turns it into a fetch and a step for each burst.
#pragma once

#include <vector>

#include "control/plan.hpp"
#include "rows/datapath.hpp"

namespace frodosim {

class Planner {
 public:
  // One hash, told input by input. Without squeeze(), the next hash carries on with it.
  class Hashing {
   public:
    template <class... Regs>
    Hashing& absorb(Reg first, Regs... others) {  // together they are one word
      task().inputs.push_back({{first, others...}});
      return *this;
    }
    Hashing& absorb(const Region& matrix, int word);

    // These three are about the matrix just absorbed.
    Hashing& plus(const Region& errors);
    Hashing& keep_in(const Region& buffer);
    Hashing& as_finished(bool trails_the_product);

    Hashing& squeeze(Reg into, int bytes);

   private:
    friend class Planner;
    Hashing(Planner& planner, const char* name, Cycles set_up, Order order)
        : planner_(planner), name_(name), set_up_(set_up), order_(order) {}
    Hash& task();

    Planner& planner_;
    const char* name_;
    Cycles set_up_;
    Order order_;
    Step* step_ = nullptr;
  };

  explicit Planner(RowsDatapath& datapath) : path_(datapath) {}

  void phase(Phase phase) { plan_.phase(phase); }

  Hashing hash(const char* name, Cycles set_up, Order order = Order::InTurn) {
    return {*this, name, set_up, order};
  }

  // Of SHAKE(domain || seedSE). With no `length`, it carries on with the stream before.
  void sample(const char* name, std::uint8_t domain, int length, std::vector<Sample::Part> parts,
              Order order);
  void make_rows(int pass, Cycles set_up, Order order);
  void multiply(const char* name, const MultiplyA& product);
  void multiply(const char* name, const MultiplySmall& product);

  void clear(const char* name, const Region& region, int word, Cycles set_up);
  void copy(const char* name, const Region& from, const Region& into, int word,
            const Region& plus = {});
  void encode();
  void subtract(const Region& c, const Region& sums, int word);
  void decode();
  void compare(const char* name, const Region& ours, const Region& received, int word,
               bool chooses_key = false);

  // A matrix in a buffer is returned as it is. One in the host's RAM is fetched to `spare`.
  Mem fetch(const char* name, Mem ram, Mem spare);
  // Does nothing for a buffer, which the hash or the sampler fills on their way.
  void store(const char* name, const Region& from, const Region& into, int word,
             const Region& plus = {}, Order order = Order::InTurn);
  // The region itself if it is in a buffer, and otherwise none.
  Region buffer(const Region& region) const { return at_host(region.ram) ? Region{} : region; }

  Plan finish() &&;

 private:
  // A part of a matrix, and where a block can read it.
  struct Part {
    int row, column;
    Region source;
    bool is_last;
  };

  bool at_host(Mem ram) const { return path_.dma && is_key_or_ciphertext(ram); }
  template <class Use>
  void read(const Region& matrix, int word, Order order, Use use);
  Sponge* hash_core() const { return path_.shake_cores[path_.setting.hardware.hash_core].get(); }

  RowsDatapath& path_;
  Plan plan_;
};

}  // namespace frodosim
