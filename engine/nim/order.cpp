#include "nim/order.hpp"

#include <algorithm>

namespace nimsweep::nim {

double count_lists(int heaps, int max_heap) {
  // Each step is a binomial coefficient, and exact while the significand holds the product.
  long double lists = 1;
  for (int i = 1; i <= heaps; ++i) lists = lists * (max_heap + i) / i;
  return static_cast<double>(lists);
}

Order::Order(int heaps, int max_heap) : max_heap_(max_heap), below_(max_heap + 2, 1) {
  for (int count = 1; count <= heaps; ++count) {
    below_.push_back(0);
    for (int heap = 1; heap <= max_heap + 1; ++heap) {
      below_.push_back(below_.back() + below(count - 1, heap));
    }
  }
}

std::uint64_t Order::rank(Heaps heaps) const {
  std::sort(heaps.begin(), heaps.end());
  std::uint64_t rank = 0;
  int place = 0;
  for (const int heap : heaps) rank += below(++place, heap);
  return rank;
}

Cursor::Cursor(const Order& order, int heaps, std::uint64_t rank, int tail)
    : order_(&order), tail_(tail), runs_(std::min(heaps, order.max_heap() + 2)) {
  int heap = order.max_heap();
  for (int place = heaps; place > tail; --place) {
    // The largest heap whose lists do not all come after the rank.
    for (int least = 0; least < heap;) {
      const int middle = (least + heap + 1) / 2;
      if (rank_ + order.below(place, middle) <= rank) {
        least = middle;
      } else {
        heap = middle - 1;
      }
    }
    rank_ += order.below(place, heap);
    append(heap, place, place - 1);
  }
}

int Cursor::stones() const {
  int stones = 0;
  for (const Run& run : runs()) stones += run.heap * run.count();
  return stones;
}

Heaps Cursor::heaps() const {
  Heaps heaps;
  for (const Run& run : runs()) heaps.insert(heaps.begin(), run.count(), run.heap);
  return heaps;
}

}  // namespace nimsweep::nim
