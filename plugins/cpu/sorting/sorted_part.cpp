// The kernel of `sorted_part`, which selects where the op's definition would sort everything.
#include "opdock/args/primitives/ordering.hpp"
#include "opdock/plugin.hpp"
#include "plugins/cpu/ranges.hpp"
#include "plugins/cpu/slices.hpp"
#include "plugins/cpu/sorting/slice_sorter.hpp"

namespace opdock::cpu {
namespace {

class SortedPart {
 public:
  explicit SortedPart(Setup& setup)
      : slices_(setup.input(0), args::SortedPart(setup.args()).axis()),
        count_(slices_.outer * slices_.inner),
        tasks_(std::clamp<int64_t>(count_ * slices_.length / 4096, 1,
                                   std::min<int64_t>(count_, setup.thread_count()))),
        scratch_(setup.reserve_scratch(tasks_ * slices_.length * sizeof(Entry))) {}

  void run(Call& call) const {
    call.parallel_for(tasks_, [&](int64_t task, int) {
      visit_among<float, double, int32_t, int64_t>(call.input(0).dtype(), [&]<class T>() {
        for (int64_t slice = count_ * task / tasks_; slice < count_ * (task + 1) / tasks_;
             ++slice) {
          run_slice<T>(
              call, slice,
              std::span(call.scratch<Entry>(scratch_) + (task * slices_.length), slices_.length));
        }
      });
    });
  }

 private:
  template <class T>
  void run_slice(const Call& call, int64_t slice, std::span<Entry> room) const {
    const args::SortedPart args(call.args());
    const auto start = [&](int64_t length) {
      return (slice / slices_.inner * length * slices_.inner) + (slice % slices_.inner);
    };
    const SliceSorter<T> sorter(call.input(0).data<T>() + start(slices_.length), slices_.length,
                                slices_.inner, args.descending());
    sorter.write(sorter.select(room, args.first(), args.count()),
                 call.output(0).data<T>() + start(args.count()),
                 call.output(1).data<int64_t>() + start(args.count()));
  }

  Slices slices_;
  int64_t count_;
  int64_t tasks_;
  size_t scratch_;
};

}  // namespace

void add_sorted_part(Kernels& kernels) { kernels.add<SortedPart>("sorted_part"); }

}  // namespace opdock::cpu
