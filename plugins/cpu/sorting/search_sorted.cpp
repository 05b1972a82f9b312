#include "opdock/args/primitives/ordering.hpp"
#include "opdock/plugin.hpp"
#include "plugins/cpu/ranges.hpp"
#include "plugins/cpu/sorting/keys.hpp"

namespace opdock::cpu {
namespace {

/// Several searches take their steps in turn, without branches, so that their loads overlap.
template <class T>
void search(const T* sorted, int64_t length, const T* values, int64_t* places, int64_t count,
            bool right) {
  constexpr int64_t kTogether = 8;
  for (int64_t done = 0; done < count; done += kTogether) {
    std::array<T, kTogether> sought;
    std::array<int64_t, kTogether> found{};
    for (int64_t each = 0; each < kTogether; ++each) {
      sought[each] = values[std::min(done + each, count - 1)];
    }
    const auto descend = [&](auto is_before) {
      for (int64_t span = length; span > 0; span /= 2) {
        for (int64_t each = 0; each < kTogether; ++each) {
          found[each] += -int64_t{is_before(sorted[found[each] + (span / 2)], sought[each])} &
                         (span - (span / 2));
        }
      }
    };
    // The comparisons themselves put a NaN of the vector last. A NaN that is sought needs its key.
    if (std::ranges::any_of(sought, [](T value) { return std::isnan(value); })) {
      descend([right](T element, T value) {
        return right ? key_of(element) <= key_of(value) : key_of(element) < key_of(value);
      });
    } else if (right) {
      descend(std::less_equal());
    } else {
      descend(std::less());
    }
    std::copy_n(found.begin(), std::min(kTogether, count - done), places + done);
  }
}

void search_sorted(Call& call) {
  const args::SearchSorted args(call.args());
  const int64_t length = args.sorted().size(-1);
  const int64_t count = args.values().count();
  const int64_t each = args.sorted().rank() == 1 ? count : args.values().size(-1);
  visit_integers_and<float, double>(args.sorted().dtype(), [&]<class T>() {
    for_ranges(call, count, coarse_grain(count, 2048), [&](int64_t first, int64_t last, int) {
      while (first < last) {
        const int64_t vector = first / each;
        const int64_t end = std::min(last, (vector + 1) * each);
        search(args.sorted().data<T>() + (vector * length), length, args.values().data<T>() + first,
               call.output(0).data<int64_t>() + first, end - first, args.right());
        first = end;
      }
    });
  });
}

}  // namespace

void add_search_sorted(Kernels& kernels) { kernels.add("search_sorted", search_sorted); }

}  // namespace opdock::cpu
