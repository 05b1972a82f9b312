// Prints the median seconds of an add of 16 floats, result allocated: opdock's, then libtorch's.
#include <ATen/ops/add.h>
#include <ATen/ops/ones.h>

#include <chrono>
#include <iostream>

#include "opdock/opdock.hpp"

namespace {

template <class Call>
double seconds_per_call(const Call& call) {
  constexpr int kCalls = 20'000;
  const auto start = std::chrono::steady_clock::now();
  for (int index = 0; index < kCalls; ++index) {
    call();
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / kCalls;
}

double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

}  // namespace

int main() {
  const opdock::Tensor ours = opdock::ops::ones(16);
  const at::Tensor theirs = at::ones({16});
  if (!std::ranges::equal(opdock::ops::add(ours, ours).values<float>(),
                          std::span(at::add(theirs, theirs).data_ptr<float>(), 16))) {
    std::cerr << "the sums differ\n";
    return 1;
  }
  std::vector<double> our_times;
  std::vector<double> their_times;
  for (int round = 0; round < 51; ++round) {
    our_times.push_back(seconds_per_call([&] { return opdock::ops::add(ours, ours); }));
    their_times.push_back(seconds_per_call([&] { return at::add(theirs, theirs); }));
  }
  std::cout << median(our_times) << ' ' << median(their_times) << '\n';
}
