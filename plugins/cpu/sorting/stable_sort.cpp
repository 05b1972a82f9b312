// The kernel of `stable_sort`. There is one right answer, so the method may follow the thread
// count.
#include "opdock/args/primitives/reduction.hpp"
#include "opdock/plugin.hpp"
#include "plugins/cpu/ranges.hpp"
#include "plugins/cpu/slices.hpp"
#include "plugins/cpu/sorting/slice_sorter.hpp"

namespace opdock::cpu {
namespace {

constexpr int64_t kElementsPerTask = 1024;
constexpr int64_t kElementsPerBucket = 4096;
constexpr int kMostBuckets = 32;

/// Ranges of keys that hold about equally many of a slice's elements.
template <class T>
class Buckets {
 public:
  Buckets(const SliceSorter<T>& sorter, int64_t length, int count) : count_(count) {
    constexpr int64_t kSamples = 1024;
    std::array<uint64_t, kSamples> samples;
    for (int64_t sample = 0; sample < kSamples; ++sample) {
      // The offset varies, lest the samples keep step with a period of the data.
      const int64_t spacing = length / kSamples;
      samples[sample] = sorter.key((sample * spacing) + (sample * sample % spacing));
    }
    hwy::VQSort(samples.data(), kSamples, hwy::SortAscending());
    for (int bucket = 1; bucket < count; ++bucket) {
      bounds_[bucket] = samples[bucket * kSamples / count];
    }
  }

  /// A binary search without branches on the key.
  int64_t find(uint64_t key) const {
    int64_t bucket = 0;
    for (int64_t span = count_; span > 1; span -= span / 2) {
      bucket += (span / 2) * (key >= bounds_[bucket + (span / 2)] ? 1 : 0);
    }
    return bucket;
  }

 private:
  int64_t count_;
  std::array<uint64_t, kMostBuckets> bounds_{};
};

class StableSort {
 public:
  explicit StableSort(Setup& setup)
      : slices_(setup.input(0), args::StableSort(setup.args()).axis()),
        descending_(args::StableSort(setup.args()).descending()),
        count_(slices_.outer * slices_.inner),
        grain_(coarse_grain(count_, divide_up(kElementsPerTask, slices_.length))),
        run_(visit_integers_and<float, double, hwy::float16_t, hwy::bfloat16_t>(
            bool_as_byte(setup.input(0).dtype()),
            []<class T>() { return &StableSort::run_as<T>; })) {
    if (count_ < setup.thread_count()) {
      bucket_count_ = static_cast<int>(std::clamp<int64_t>(
          slices_.length / kElementsPerBucket, 1, std::min(setup.thread_count(), kMostBuckets)));
    }
    if (slices_.inner > 1) {
      const int64_t at_once =
          bucket_count_ > 1 ? 1 : std::min<int64_t>(count_, setup.thread_count());
      by_worker_ = at_once == setup.thread_count();
      scratch_ = setup.reserve_scratch(at_once * slices_.length * sizeof(Entry));
    }
  }

  void run(Call& call) const { (this->*run_)(call); }

 private:
  template <class T>
  struct Slice {
    SliceSorter<T> sorter;
    std::span<Entry> entries;
    T* values;
    int64_t* indices;
  };

  /// Adjacent indices are sorted where they will lie. Others need one of the scratch buffers.
  template <class T>
  Slice<T> slice(const Call& call, int64_t number, int64_t buffer) const {
    const auto [outer, length, inner] = slices_;
    const int64_t offset =
        inner == 1 ? number * length : (number / inner * length * inner) + (number % inner);
    int64_t* indices = call.output(1).data<int64_t>() + offset;
    Entry* entries = inner == 1 ? reinterpret_cast<Entry*>(indices)
                                : call.scratch<Entry>(scratch_) + (buffer * length);
    return {SliceSorter<T>(call.input(0).data<T>() + offset, length, inner, descending_),
            std::span(entries, length), call.output(0).data<T>() + offset, indices};
  }

  template <class T>
  void run_as(const Call& call) const {
    if (bucket_count_ > 1) {
      for (int64_t number = 0; number < count_; ++number) {
        sort_in_buckets(call, slice<T>(call, number, 0));
      }
      return;
    }
    for_ranges(call, count_, grain_, [&](int64_t first, int64_t last, int worker) {
      for (int64_t number = first; number < last; ++number) {
        const auto [sorter, entries, values, indices] =
            slice<T>(call, number, by_worker_ ? worker : number);
        for (int64_t index = 0; index < std::ssize(entries); ++index) {
          entries[index] = sorter.entry(sorter.key(index), index);
        }
        sorter.sort(entries);
        sorter.write(entries, values, indices);
      }
    });
  }

  /// Each thread deals a share of the slice into buckets, and then sorts one bucket.
  template <class T>
  void sort_in_buckets(const Call& call, const Slice<T>& slice) const {
    using Counts = std::array<int64_t, kMostBuckets>;
    const Buckets<T> buckets(slice.sorter, slices_.length, bucket_count_);
    std::array<Counts, kMostBuckets> places{};
    const auto deal = [&](const auto& place) {
      call.parallel_for(bucket_count_, [&](int64_t share, int) {
        const SliceSorter<T> sorter = slice.sorter;
        const int64_t last = (share + 1) * slices_.length / bucket_count_;
        Counts next = places[share];
        for (int64_t index = share * slices_.length / bucket_count_; index < last; ++index) {
          const Key<T> key = sorter.key(index);
          place(next[buckets.find(key)]++, sorter.entry(key, index));
        }
        places[share] = next;
      });
    };
    deal([](int64_t, Entry) {});
    int64_t total = 0;
    for (int bucket = 0; bucket < bucket_count_; ++bucket) {
      for (int share = 0; share < bucket_count_; ++share) {
        total += std::exchange(places[share][bucket], total);
      }
    }
    deal([entries = slice.entries](int64_t position, Entry entry) { entries[position] = entry; });
    const Counts& ends = places[bucket_count_ - 1];
    call.parallel_for(bucket_count_, [&](int64_t bucket, int) {
      const int64_t first = bucket == 0 ? 0 : ends[bucket - 1];
      const auto entries = slice.entries.subspan(first, ends[bucket] - first);
      slice.sorter.sort(entries);
      slice.sorter.write(entries, slice.values + (first * slices_.inner),
                         slice.indices + (first * slices_.inner));
    });
  }

  Slices slices_;
  bool descending_;
  int64_t count_;
  int64_t grain_;
  void (StableSort::*run_)(const Call&) const;
  /// Above 1 when the threads share each slice.
  int bucket_count_ = 1;
  /// Whether there is a scratch buffer for each worker, and not for each slice.
  bool by_worker_ = false;
  size_t scratch_ = 0;
};

}  // namespace

void add_stable_sort(Kernels& kernels) { kernels.add<StableSort>("stable_sort"); }

}  // namespace opdock::cpu
