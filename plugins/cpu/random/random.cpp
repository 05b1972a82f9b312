// The kernels of the random primitives. An element depends only on the seed and on its position.
#include "opdock/args/primitives/random.hpp"

#include "opdock/plugin.hpp"
#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/random/philox.hpp"
#include "plugins/cpu/random/rejection.hpp"
#include "plugins/cpu/ranges.hpp"

namespace opdock::cpu {
namespace {

constexpr int64_t kBlocks = 256;
using Words = std::array<uint32_t, 4 * (kBlocks + 16)>;

/// For an output whose elements have `words` words each.
Philox generator_for(const Call& call, std::optional<int64_t> seed, int64_t words) {
  const od_random state =
      seed ? od_random{static_cast<uint64_t>(*seed), 0}
           : api().random_reserve(call.raw().context, divide_up(call.output(0).count() * words, 4));
  return {state.seed, state.offset, 0};
}

/// Calls `body(generator, first, count, words)` for runs of the output, whose elements have
/// `kWords` words each.
template <int64_t kWords, class Body>
void for_words_of(const Call& call, const Philox& generator, int64_t runs_per_task,
                  const Body& body) {
  constexpr int64_t kRun = 4 * kBlocks / kWords;
  const int64_t count = call.output(0).count();
  for_ranges(call, count, coarse_grain(count, runs_per_task * kRun),
             [&](int64_t first, int64_t last, int) {
               Words words;
               for (; first < last; first += kRun) {
                 const int64_t size = std::min(kRun, last - first);
                 generator.fill(first * kWords / 4, divide_up(size * kWords, 4), 0, words.data());
                 body(generator, first, size, words.data());
               }
             });
}

/// The same, with the generator of the call's `seed` and `stream`.
template <int64_t kWords, class Args, class Body>
void for_words(const Call& call, const Args& args, int64_t runs_per_task, const Body& body) {
  Philox generator = generator_for(call, args.seed(), kWords);
  generator.stream = args.stream();
  for_words_of<kWords>(call, generator, runs_per_task, body);
}

uint64_t joined(const uint32_t* words) { return words[0] | (uint64_t{words[1]} << 32); }

void random_uniform(Call& call) {
  const args::RandomUniform args(call.args());
  if (args.dtype() == float32) {
    for_words<1>(
        call, args, 16, [&](const Philox&, int64_t first, int64_t count, const uint32_t* words) {
          std::transform(words, words + count, call.output(0).data<float>() + first,
                         [](uint32_t word) {
                           return static_cast<float>(static_cast<int32_t>(word >> 8)) * 0x1p-24F;
                         });
        });
    return;
  }
  for_words<2>(
      call, args, 16, [&](const Philox&, int64_t first, int64_t count, const uint32_t* words) {
        double* output = call.output(0).data<double>() + first;
        for (int64_t each = 0; each < count; ++each) {
          output[each] =
              static_cast<double>(static_cast<int64_t>(joined(words + (2 * each)) >> 11)) * 0x1p-53;
        }
      });
}

void random_bits(Call& call) {
  const args::RandomBits args(call.args());
  Philox generator = generator_for(call, args.seed(), 8);
  generator.offset += args.offset();
  *call.output(1).data<uint64_t>() = generator.seed;
  *call.output(2).data<uint64_t>() = generator.offset;
  const auto limit = static_cast<int32_t>(std::ceil(args.chance() * 0x1p24));
  for_words_of<8>(
      call, generator, 16, [&](const Philox&, int64_t first, int64_t count, const uint32_t* words) {
        std::array<uint8_t, 4 * kBlocks> flags;
        std::transform(words, words + (8 * count), flags.begin(),
                       [limit](uint32_t word) { return static_cast<int32_t>(word >> 8) < limit; });
        uint8_t* output = call.output(0).data<uint8_t>() + first;
        for (int64_t each = 0; each < count; ++each) {
          uint64_t eight = 0;
          std::memcpy(&eight, &flags[8 * each], sizeof(eight));
          // The product moves the lowest bit of byte i to bit 56 + i.
          output[each] = (eight * 0x0102040810204080) >> 56;
        }
      });
}

/// Lemire's method: the high half of a product, unless the low half shows that it would be biased.
void random_integers(Call& call) {
  const args::RandomIntegers args(call.args());
  const uint64_t choices = element_of<uint64_t>(args.highest()) + 1;
  const uint64_t unfair = choices == 0 ? 0 : (0 - choices) % choices;
  for_words<2>(call, args, 16,
               [&](const Philox& generator, int64_t first, int64_t count, const uint32_t* words) {
                 uint64_t* output = call.output(0).data<uint64_t>();
                 for (int64_t index = first; index < first + count; ++index, words += 2) {
                   uint64_t bits = joined(words);
                   for (uint32_t attempt = 1; bits * choices < unfair; ++attempt) {
                     Words again;
                     generator.fill(index / 2, 1, attempt, again.data());
                     bits = joined(&again[2 * (index % 2)]);
                   }
                   output[index] = choices == 0
                                       ? bits
                                       : static_cast<uint64_t>(
                                             (static_cast<__uint128_t>(bits) * choices) >> 64);
                 }
               });
}

void random_draw(Call& call) {
  const args::RandomDraw args(call.args());
  const auto attempt_draw = args.distribution() == Distribution::gamma ? try_gamma : try_poisson;
  visit_among<float, double>(args.parameters().dtype(), [&]<class T>() {
    for_words<4>(call, args, 2,
                 [&](const Philox& generator, int64_t first, int64_t count, const uint32_t* words) {
                   for (int64_t index = first; index < first + count; ++index, words += 4) {
                     const double parameter = args.parameters().data<T>()[index];
                     std::optional<double> drawn = attempt_draw(parameter, words);
                     for (uint32_t attempt = 1; !drawn; ++attempt) {
                       Words again;
                       generator.fill(index, 1, attempt, again.data());
                       drawn = attempt_draw(parameter, again.data());
                     }
                     call.output(0).data<T>()[index] = static_cast<T>(*drawn);
                   }
                 });
  });
}

}  // namespace

void add_random(Kernels& kernels) {
  kernels.add("random_uniform", random_uniform);
  kernels.add("random_bits", random_bits);
  kernels.add("random_integers", random_integers);
  kernels.add("random_draw", random_draw);
}

}  // namespace opdock::cpu
