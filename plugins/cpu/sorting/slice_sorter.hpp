// Sorts one slice stably, with a vector sort that is not stable itself.
#pragma once

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "plugins/cpu/sorting/keys.hpp"

namespace opdock::cpu {

/// An element's key above its index, so that no two are equal. The bits make a positive, normal
/// double, since before AVX-512 a minimum of doubles is much faster than one of 64-bit integers.
using Entry = double;

/// A key that is too long for an entry is sorted a digit at a time, from the top: only the entries
/// that tie on one digit are sorted by the next.
template <class T>
class SliceSorter {
 public:
  /// Elements are `stride` apart, in the input and in the outputs.
  SliceSorter(const T* input, int64_t length, int64_t stride, bool descending)
      : input_(input),
        stride_(stride),
        flip_(descending ? std::numeric_limits<Key<T>>::max() : 0),
        index_bits_(std::bit_width(static_cast<uint64_t>(length - 1))),
        first_shift_(std::max(0, kKeyBits - digit_bits())) {}

  Key<T> key(int64_t index) const { return key_of(input_[index * stride_]) ^ flip_; }
  Entry entry(Key<T> key, int64_t index) const { return entry(key, index, first_shift_); }

  void sort(std::span<Entry> entries) const { sort(entries, first_shift_); }

  /// The entries that a sort would put from `first` on, in order. `room` has the slice's length.
  std::span<const Entry> select(std::span<Entry> room, int64_t first, int64_t count) const {
    std::span<Entry> entries = room.first(gather_lowest(room, first + count));
    const auto place = [&](size_t size, int64_t position) {
      hwy::VQSelect(entries.data(), size, position, hwy::SortAscending());
      return digit_of(entries[position]);
    };
    const uint64_t highest = place(entries.size(), first + count - 1);
    const uint64_t lowest = first == 0 ? 0 : count == 1 ? highest : place(first + count, first);
    if (first_shift_ == 0) {
      sort(entries.subspan(first, count));
      return entries.subspan(first, count);
    }
    // Entries that tie on the first digit with an end of the part may belong on either side of it.
    const auto start = std::partition(entries.begin(), entries.end(),
                                      [&](Entry it) { return digit_of(it) < lowest; });
    sort({start,
          std::partition(start, entries.end(), [&](Entry it) { return digit_of(it) <= highest; })});
    return entries.subspan(first, count);
  }

  /// `indices` may be where the entries are.
  void write(std::span<const Entry> entries, T* values, int64_t* indices) const {
    for (int64_t position = 0; position < std::ssize(entries); ++position) {
      const auto bits = hwy::BitCastScalar<uint64_t>(entries[position]);
      const int64_t index = index_of(bits);
      // Reading the input at random is slow, so it is done only where the key is not enough.
      const auto key = static_cast<Key<T>>(static_cast<Key<T>>(bits >> index_bits_) ^ flip_);
      values[position * stride_] =
          first_shift_ == 0 && is_unique<T>(key) ? value_of<T>(key) : input_[index * stride_];
      std::memcpy(&indices[position * stride_], &index, sizeof(index));
    }
  }

 private:
  static constexpr int kKeyBits = 8 * sizeof(T);
  static constexpr int kPayloadBits = 61;
  static constexpr uint64_t kMarker = uint64_t{1} << kPayloadBits;

  int digit_bits() const { return kPayloadBits - index_bits_; }

  uint64_t digit_of(Entry entry) const { return std::bit_cast<uint64_t>(entry) >> index_bits_; }

  /// Writes entries, among which are the `wanted` lowest, and gives their number. If few are
  /// wanted, the lowest so far soon show that most elements are not among them.
  int64_t gather_lowest(std::span<Entry> room, int64_t wanted) const {
    const int64_t length = std::ssize(room);
    const int64_t limit =
        first_shift_ == 0 && wanted < length / 16 ? std::min(length, (4 * wanted) + 32) : length;
    for (int64_t index = 0; index < limit; ++index) {
      room[index] = entry(key(index), index);
    }
    int64_t size = limit;
    for (int64_t index = limit; index < length;) {
      hwy::VQSelect(room.data(), size, wanted - 1, hwy::SortAscending());
      const Key<T> bound = key(index_of(std::bit_cast<uint64_t>(room[wanted - 1])));
      for (size = wanted; index < length && size < limit; ++index) {
        if (const Key<T> own = key(index); own < bound) [[unlikely]] {
          room[size++] = entry(own, index);
        }
      }
    }
    return size;
  }

  int64_t index_of(uint64_t bits) const {
    return static_cast<int64_t>(bits & ((uint64_t{1} << index_bits_) - 1));
  }

  Entry entry(Key<T> key, int64_t index, int shift) const {
    const uint64_t digit = ((uint64_t{key} >> shift) << index_bits_) & (kMarker - 1);
    return std::bit_cast<Entry>(kMarker | digit | static_cast<uint64_t>(index));
  }

  void sort(std::span<Entry> entries, int shift) const {
    if (!std::ranges::is_sorted(entries)) {
      hwy::VQSort(entries.data(), entries.size(), hwy::SortAscending());
    }
    if (shift > 0) {
      break_ties(entries, std::max(0, shift - digit_bits()));
    }
  }

  void break_ties(std::span<Entry> entries, int shift) const {
    for (auto first = entries.begin(); first != entries.end();) {
      const auto last = std::find_if(
          first + 1, entries.end(), [&](Entry each) { return digit_of(each) != digit_of(*first); });
      if (last - first > 1) {
        for (Entry& each : std::span(first, last)) {
          const int64_t index = index_of(std::bit_cast<uint64_t>(each));
          each = entry(key(index), index, shift);
        }
        sort({first, last}, shift);
      }
      first = last;
    }
  }

  const T* input_;
  int64_t stride_;
  Key<T> flip_;
  int index_bits_;
  int first_shift_;
};

}  // namespace opdock::cpu
