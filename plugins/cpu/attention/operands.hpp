// The operands of `attention`, as its kernel finds its way in them.
#pragma once

#include <array>

#include "opdock/args/primitives/attention.hpp"
#include "plugins/cpu/attention/element_loops.hpp"

namespace opdock::cpu {

/// One query of one head.
struct Query {
  int64_t batch;
  int64_t head;
  int64_t position;
};

/// A tensor that broadcasts to four axes, as rows along the last. It may be absent.
class RowTable {
 public:
  explicit RowTable(TensorView tensor) {
    if (tensor) {
      data_ = tensor.data<std::byte>();
      is_given_ = true;
      for (int axis = 1; axis < std::min(4, tensor.rank()); ++axis) {
        const int64_t size = tensor.size(-1 - axis);
        strides_[3 - axis] = size == 1 ? 0 : tensor.stride(-1 - axis) * bytes_of(tensor.dtype());
      }
      step_ = tensor.rank() == 0 || tensor.size(-1) == 1 ? 0 : tensor.stride(-1);
      step_bytes_ = step_ * bytes_of(tensor.dtype());
    }
  }

  explicit operator bool() const { return is_given_; }
  /// In elements.
  int64_t step() const { return step_; }

  template <class T = std::byte>
  T* at(const Query& row, int64_t column = 0) const {
    return reinterpret_cast<T*>(data_ + (row.batch * strides_[0]) + (row.head * strides_[1]) +
                                (row.position * strides_[2]) + (column * step_bytes_));
  }

 private:
  std::byte* data_ = nullptr;
  std::array<int64_t, 3> strides_{};
  int64_t step_ = 0;
  int64_t step_bytes_ = 0;
  bool is_given_ = false;
};

/// The queries that share a key head are its rows: by position, and within that by head.
struct AttentionSizes {
  explicit AttentionSizes(const args::Attention& args)
      : batch(args.query().size(0)),
        key_heads(args.key().size(1)),
        group(args.query().size(1) / key_heads),
        queries(args.query().size(2)),
        keys(args.key().size(2) * (args.pages() ? args.pages().size(1) : 1)),
        features(args.query().size(3)),
        value_features(args.value().size(3)) {}

  int64_t rows() const { return queries * group; }

  int64_t batch;
  int64_t key_heads;
  int64_t group;
  int64_t queries;
  int64_t keys;
  int64_t features;
  int64_t value_features;
};

struct AttentionOperands {
  explicit AttentionOperands(const args::Attention& args)
      : query(args.query()),
        key(args.key()),
        value(args.value()),
        bias(args.bias()),
        mask(args.mask()),
        kept_bits(args.kept_bits()),
        bounds(args.bounds()),
        pages(args.pages()),
        pool_size(args.key().size(0)),
        page_length(args.key().size(2)),
        scale(args.scale()) {}

  /// The part of [0, keys) that `bounds` leaves to a query.
  Interval bounds_of(const Query& row, int64_t keys) const {
    if (!bounds) {
      return {0, keys};
    }
    const int64_t* pair = bounds.data<int64_t>() + (row.position * bounds.stride(1)) +
                          (bounds.size(0) == 1 ? 0 : row.batch * bounds.stride(0));
    const int64_t first = std::clamp<int64_t>(pair[0], 0, keys);
    return {first, std::clamp(pair[bounds.stride(2)], first, keys) - first};
  }

  /// The index along the first axis of `key` and `value` that holds a page of a sequence.
  int64_t find_page(int64_t batch, int64_t page) const {
    if (!pages) {
      return batch;
    }
    const int64_t offset = (batch * pages.stride(0)) + (page * pages.stride(1));
    const int64_t found =
        pages.dtype() == int32 ? pages.data<int32_t>()[offset] : pages.data<int64_t>()[offset];
    if (found < 0 || found >= pool_size) {
      fail(OD_OUT_OF_RANGE, "sequence ", batch, " names page ", found, ", and the cache has ",
           pool_size, " pages");
    }
    return found;
  }

  RowTable query;
  RowTable key;
  RowTable value;
  RowTable bias;
  RowTable mask;
  RowTable kept_bits;
  TensorView bounds;
  TensorView pages;
  int64_t pool_size;
  int64_t page_length;
  double scale;
};

}  // namespace opdock::cpu
