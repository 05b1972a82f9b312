#include "composites.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {
namespace {

Tensor reversed_view(Tensor input, const Dims& axes) {
  for (const int64_t axis : axes) {
    input = ops::slice_axis(input, axis, {}, {}, -1);
  }
  return input;
}

Tensor rolled(const Tensor& input, int64_t shift, int64_t axis) {
  const int64_t size = std::max<int64_t>(input.size(axis), 1);
  const int64_t cut = (size - (shift % size)) % size;
  return ops::cat({ops::slice_axis(input, axis, cut), ops::slice_axis(input, axis, 0, cut)}, axis);
}

/// The number of ways to choose `chosen` of `count` things.
int64_t binomial(int64_t count, int64_t chosen) {
  int64_t ways = chosen <= count ? 1 : 0;
  for (int64_t taken = 1; taken <= std::min(chosen, count - chosen); ++taken) {
    require(!__builtin_mul_overflow(ways, count - taken + 1, &ways),
            "there are too many combinations");
    ways /= taken;
  }
  return ways;
}

}  // namespace

Tensor deepcopy(const Tensor& input_x) { return ops::copy(input_x); }

Tensor flip(const Tensor& input, const std::vector<int64_t>& dims) {
  const Dims axes = distinct_axes(dims, std::max(input.rank(), 1), "dims");
  return ops::copy(input.rank() == 0 ? input : reversed_view(input, axes));
}

Tensor fliplr(const Tensor& input) {
  require_rank(input, 2, "input");
  return flip(input, {1});
}

Tensor flipud(const Tensor& input) {
  require_rank(input, 1, "input");
  return flip(input, {0});
}

Tensor rot90(const Tensor& input, int64_t k, const std::vector<int64_t>& dims) {
  require(dims.size() == 2, "dims must be two axes, not ", dims.size());
  const Dims axes = distinct_axes(dims, input.rank(), "dims");
  const std::array<Dims, 4> reversed{Dims(), Dims{axes[1]}, axes, Dims{axes[0]}};
  const Tensor turned = reversed_view(input, reversed[k & 3]);
  return ops::copy(k % 2 == 0 ? turned : ops::swapaxes(turned, axes[0], axes[1]));
}

Tensor roll(const Tensor& input, const std::vector<int64_t>& shifts,
            const std::optional<std::vector<int64_t>>& dims) {
  require(!shifts.empty() && shifts.size() == (dims ? dims->size() : 1), "there are ",
          shifts.size(), " shifts for ", dims ? dims->size() : 1, " axes");
  if (!dims) {
    return ops::reshape(rolled(ops::reshape(input, -1), shifts[0], 0), input.sizes());
  }
  Tensor result = input;
  for (size_t index = 0; index < shifts.size(); ++index) {
    result =
        rolled(result, shifts[index], distinct_axes(Dims{(*dims)[index]}, input.rank(), "dims")[0]);
  }
  return result;
}

Tensor reverse_sequence(const Tensor& x, const Tensor& seq_lengths, int64_t seq_dim,
                        int64_t batch_dim) {
  require(seq_dim != batch_dim, "seq_dim and batch_dim must differ");
  require_shape(seq_lengths, {x.size(batch_dim)}, "seq_lengths");
  const int64_t size = x.size(seq_dim);
  ops::require_all(ops::logical_and(seq_lengths >= 0, seq_lengths <= size),
                   text("seq_lengths must be from 0 to ", size));
  const Tensor lengths = ops::expand_dims(seq_lengths, 1);
  const Tensor places = positions(size, 1, 2);
  const Tensor sources = ops::where(places < lengths, lengths - 1 - places, places);
  const Tensor sequences = ops::movedim(x, {batch_dim, seq_dim}, {0, 1});
  return ops::movedim(ops::gather(sequences, sources, 1, 1), {0, 1}, {batch_dim, seq_dim});
}

Tensor channel_shuffle(const Tensor& x, int64_t groups) {
  require_rank(x, 3, "x");
  const int axis = x.rank() - 3;
  require(x.size(axis) % groups == 0, x.size(axis), " channels do not divide into ", groups,
          " groups");
  const Tensor grouped =
      ops::reshape(x, spliced(x.sizes(), axis, axis + 1, {groups, x.size(axis) / groups}));
  return ops::reshape(ops::copy(ops::swapaxes(grouped, axis, axis + 1)), x.sizes());
}

Tensor combinations(const Tensor& input, int64_t r, bool with_replacement) {
  require_vector(input, "input");
  require(r <= INT32_MAX, "r is too large");
  const int64_t size = input.size(0);
  // Without replacement, each index is at least one more than the last.
  const int64_t gap = with_replacement ? 0 : 1;
  const int64_t count = r == 0 ? 1 : binomial(with_replacement ? size + r - 1 : size, r);
  const Tensor indices = Tensor::empty({count, r}, int64, Context::current().device("cpu"));
  int64_t* row = indices.values<int64_t>().data();
  for (int64_t done = 0; done < count && r > 0; ++done, row += r) {
    int64_t moved = done == 0 ? 0 : r - 1;
    while (done > 0 && row[moved - r] == size - 1 - ((r - 1 - moved) * gap)) {
      --moved;
    }
    for (int64_t place = 0; place < r; ++place) {
      const int64_t start = done == 0 ? 0 : row[moved - r] + 1;
      row[place] = place < moved ? row[place - r] : start + ((place - moved) * gap);
    }
  }
  return ops::gather(input, on_current_device(indices), 0);
}

}  // namespace opdock::composites
