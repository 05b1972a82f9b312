#include "plugins/composite/attention/quantization.hpp"

#include "opdock/operators.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/tables.hpp"

namespace opdock::composites {
namespace {

/// One value, or one for each feature of each head, with four axes.
Tensor by_channel(const Tensor& values, const Tensor& heads, std::string_view name) {
  const Dims channels{1, heads.size(1), 1, heads.size(3)};
  require(values.count() == 1 || values.count() == product(channels), name,
          " needs one value, or one for each of ", product(channels), " channels, and has ",
          values.count());
  return ops::reshape(values, values.count() == 1 ? Dims{1, 1, 1, 1} : channels);
}

/// A factor as a 0-d float32. A uint64 holds the bits of one in its lower half.
Tensor factor_of(const Tensor& given, std::string_view name) {
  if (given.dtype() != uint64) {
    return single_value(given, float32, name);
  }
  const Tensor word = single_value(given, uint64, name);
  const auto field = [&](int first, int width) {
    return as(ops::bitwise_and(ops::bitwise_right_shift(word, first), (1 << width) - 1), float32);
  };
  const Tensor exponent = field(23, 8);
  const Tensor significand = field(0, 23) + ops::where(exponent > 0, 0x1p23, 0.0);
  return (1 - (2 * field(31, 1))) * ops::ldexp(significand, ops::maximum(exponent, 1) - 150);
}

/// Values for the channels of the key heads, for those of the query heads.
Tensor for_each_head(const Tensor& channels, const Tensor& query) {
  const int64_t shared = channels.size(1);
  const Dims groups{1, shared, query.size(1) / shared, channels.size(3)};
  return ops::reshape(ops::broadcast_to(as(channels, query.dtype()), groups),
                      {1, query.size(1), 1, channels.size(3)});
}

/// The cache stays int8, since a scale for each channel can be moved to the query or the output.
Attended attend_by_channel(AttentionProblem problem, const CacheScale& key,
                           const CacheScale& value) {
  const Tensor query = problem.query;
  problem.query = query * for_each_head(key.scale, query);
  problem.wants_statistics = problem.wants_statistics || value.offset;
  Attended result = attend(problem);
  if (key.offset && result.peaks) {
    // It adds the same to all of a query's scores.
    const Tensor shifts = ops::sum(problem.query * for_each_head(key.offset, query), 3);
    result.peaks = result.peaks + (shifts * problem.scale);
  }
  if (value.offset) {
    result.output = ops::where(ops::expand_dims(result.sums, 3) <= 0, 0,
                               result.output + for_each_head(value.offset, query));
  }
  result.output = result.output * for_each_head(value.scale, query);
  return result;
}

CacheScale scale_part(const CacheScale& whole, int64_t axis, Span span) {
  return {broadcast_part_of(whole.scale, axis, span), broadcast_part_of(whole.offset, axis, span),
          whole.mode};
}

AttentionProblem samples_of(AttentionProblem problem, Span samples) {
  for (Tensor* tensor : {&problem.query, &problem.bias, &problem.mask, &problem.pages}) {
    *tensor = broadcast_part_of(*tensor, 0, samples);
  }
  if (!problem.pages) {
    problem.key = part_of(problem.key, 0, samples);
    problem.value = part_of(problem.value, 0, samples);
  }
  const auto all = problem.sequences.begin();
  problem.sequences = std::vector(all + samples.first, all + samples.end());
  return problem;
}

/// Whether over a third of the keys would be padding, with every sequence as long as the longest.
bool has_much_padding(const AttentionProblem& problem) {
  // Fewer keys than this cost less than another call does.
  constexpr int64_t kFewestKeys = 32;
  int64_t used = 0;
  for (const Sequence& sequence : problem.sequences) {
    used += std::max(sequence.keys.count, kFewestKeys);
  }
  return 2 * problem.used_keys().count * std::ssize(problem.sequences) > 3 * used;
}

/// Writes the used keys and values out as floats, for sequences of like lengths at a time.
Attended attend_by_token(AttentionProblem problem, const CacheScale& key, const CacheScale& value) {
  if (has_much_padding(problem)) {
    const auto attend_some = [&](Span samples) {
      return attend_by_token(samples_of(problem, samples), scale_part(key, 0, samples),
                             scale_part(value, 0, samples));
    };
    const int64_t batch = problem.query.size(0);
    const int64_t half = batch / 2;
    return joined({attend_some({0, half}), attend_some({half, batch - half})}, 0);
  }
  const Span used = problem.used_keys();
  problem.keep_keys(used);
  if (const Tensor pages = std::exchange(problem.pages, {})) {
    const Tensor lengths =
        table(pages.size(0), [&](int64_t sample) { return problem.sequences[sample].keys.count; });
    const Tensor is_used =
        ops::iota(pages.size(1)) * problem.key.size(2) < ops::expand_dims(lengths, 1);
    problem.key = unpaged(problem.key, pages, is_used);
    problem.value = unpaged(problem.value, pages, is_used);
  }
  const DType dtype = problem.query.dtype();
  const auto restore = [&](const Tensor& cache, const CacheScale& whole) {
    const CacheScale by = scale_part(whole, 2, {used.first, cache.size(2)});
    const Tensor reals = as(cache, dtype);
    return (by.offset ? reals + as(by.offset, dtype) : reals) * as(by.scale, dtype);
  };
  problem.key = restore(problem.key, key);
  problem.value = restore(problem.value, value);
  return attend(problem);
}

}  // namespace

CacheScale CacheScale::shaped(const Tensor& cache, int64_t batch, std::string_view name) const {
  require(mode <= 1, "an antiquant mode must be 0 or 1, not ", mode);
  require(scale || !offset, "an antiquant offset needs its scale");
  if (static_cast<bool>(scale) != (cache.dtype() == int8)) {
    fail(OD_INVALID_TYPE, name, " is ", cache.dtype(),
         ": beside a query of floats, it is int8 if and only if it has an antiquant scale");
  }
  const auto shape = [&](const Tensor& given, const std::string& what) {
    if (!given || mode == 0) {
      return given ? by_channel(given, cache, what) : given;
    }
    require(given.rank() >= 2 && given.size(-2) == batch && given.count() == batch * given.size(-1),
            what, " is ", given.sizes(), ", and for each token must be [", batch, ", keys]");
    return ops::reshape(given, {batch, 1, given.size(-1), 1});
  };
  return {shape(scale, text("the antiquant scale of ", name)),
          shape(offset, text("the antiquant offset of ", name)), mode};
}

Tensor Quantization::real_query(const Tensor& query) const {
  require(result_scale || !result_offset, "quant_offset2 needs quant_scale2");
  if (query.dtype() != int8) {
    require(!product_scale && !weight_scale && !sum_scale,
            "quant_scale1 and the two dequantisation scales are only for an int8 query");
    return result_scale ? widen(query) : query;
  }
  require(product_scale && weight_scale && sum_scale,
          "an int8 query needs quant_scale1 and both dequantisation scales");
  return as(query, float32) * factor_of(product_scale, "the first dequantisation scale");
}

Tensor Quantization::result(const Tensor& output, DType query) const {
  Tensor reals = output;
  if (query == int8) {
    reals = reals * (factor_of(weight_scale, "quant_scale1") *
                     factor_of(sum_scale, "the second dequantisation scale"));
  }
  if (!result_scale) {
    return as(reals, query == int8 ? float16 : query);
  }
  reals = reals * by_channel(result_scale, output, "quant_scale2");
  if (result_offset) {
    reals = reals + by_channel(result_offset, output, "quant_offset2");
  }
  return as(ops::round(reals), int8);
}

Attended attend_scaled(AttentionProblem problem, const CacheScale& key, const CacheScale& value) {
  require(key.scale && value.scale && key.mode == value.mode,
          "key and value must both have an antiquant scale, of one mode, or neither");
  problem.query = widen(problem.query);
  return (key.mode == 0 ? attend_by_channel : attend_by_token)(std::move(problem), key, value);
}

}  // namespace opdock::composites
