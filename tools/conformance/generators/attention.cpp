// `attention`: prompts and decoding, on both sides of any tile, with each optional operand.
#include "tools/conformance/suite.hpp"

namespace opdock::conformance {
namespace {

/// Fused kernels round the weights to a half type before their product with the values.
constexpr Tolerance kAveraged{Tolerance::Kind::general, 128, 2};

struct Heads {
  int64_t batch;
  int64_t heads;
  int64_t key_heads;
  int64_t queries;
  int64_t keys;
  int64_t features;
  int64_t value_features;
};

Case attend(const Suite& suite, const Heads& sizes) {
  const auto cache = [&](int64_t features) {
    return suite.tensor({sizes.batch, sizes.key_heads, sizes.keys, features});
  };
  return suite.call(
      {{"query", suite.tensor({sizes.batch, sizes.heads, sizes.queries, sizes.features})},
       {"key", cache(sizes.features)},
       {"value", cache(sizes.value_features)},
       {"scale", 0.125}},
      kAveraged);
}

Operand integers(DType dtype, const Dims& sizes, int64_t low, int64_t high) {
  return {dtype, sizes, Fill::range, Arrangement::dense, low, high};
}

Case with_nans_in(Case call, std::string_view parameter) {
  call[parameter].as<Operand>()->fill = Fill::nans;
  return call;
}

/// The same keys, as pages of 5 from a pool.
Case paged(const Suite& suite, const Case& call, const Heads& sizes, int64_t last_page) {
  constexpr int64_t kPool = 7;
  constexpr int64_t kLength = 5;
  return call.with("key", suite.tensor({kPool, sizes.key_heads, kLength, sizes.features}))
      .with("value", suite.tensor({kPool, sizes.key_heads, kLength, sizes.value_features}))
      .with("pages", integers(sizes.queries == 1 ? int32 : int64,
                              {sizes.batch, sizes.keys / kLength}, 0, last_page));
}

void add_options(Suite& suite, const Heads& sizes) {
  const auto [batch, heads, key_heads, queries, keys, features, value_features] = sizes;
  const Case plain = attend(suite, sizes);
  const std::vector<std::pair<std::string_view, Argument>> options{
      {"bias", suite.tensor({heads, queries, keys})},
      {"mask", integers(bool_, {batch, 1, queries, keys}, 0, 1)},
      {"bounds", integers(int64, {batch, queries, 2}, -2, keys + 2)},
      {"kept_bits", integers(uint8, {1, heads, queries, (keys + 7) / 8}, 0, 255)},
      {"return_statistics", true}};
  Case all = plain;
  for (const auto& [parameter, argument] : options) {
    suite.add(plain.with(parameter, argument));
    all[parameter] = argument;
  }
  suite.add_essential(all);
  suite.add_arrangements(all);
  suite.add(paged(suite, all, sizes, 6));
  suite.add(paged(suite, plain, sizes, 1000));
  for (const std::string_view parameter : {"query", "key", "value"}) {
    suite.add(with_nans_in(plain, parameter));
    suite.add(with_nans_in(all, parameter));
  }
  suite.add(plain.with("scale", -0.125));
  suite.add(
      plain.with("scale", 0.0009765625)
          .with("key", integers(int8, {batch, key_heads, keys, features}, -128, 127))
          .with("value", integers(int8, {batch, key_heads, keys, value_features}, -128, 127)));
}

}  // namespace

void generate_attention(Suite& suite) {
  for (const Heads& sizes : {Heads{2, 4, 2, 37, 45, 24, 40}, Heads{2, 6, 2, 1, 135, 64, 64}}) {
    suite.add_essential(attend(suite, sizes));
    suite.add_arrangements(attend(suite, sizes));
    add_options(suite, sizes);
  }
  for (const Heads& sizes : std::initializer_list<Heads>{{1, 1, 1, 1, 1, 1, 1},
                                                         {1, 2, 2, 128, 128, 64, 64},
                                                         {1, 1, 1, 523, 1100, 8, 8},
                                                         {1, 7, 1, 1, 5003, 128, 128},
                                                         {3, 1, 1, 5, 19, 7, 3},
                                                         {1, 1, 1, 33, 70, 520, 264},
                                                         {1, 2, 1, 3, 0, 8, 8},
                                                         {1, 2, 1, 33, 5, 0, 8},
                                                         {0, 2, 1, 3, 5, 8, 8}}) {
    suite.add(attend(suite, sizes));
    suite.add(attend(suite, sizes).with("return_statistics", true));
  }
}

}  // namespace opdock::conformance
