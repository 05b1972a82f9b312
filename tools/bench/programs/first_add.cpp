// The shortest program that computes something.
#include "opdock/opdock.hpp"

int main() {
  const auto one = opdock::Tensor::from({1.0F});
  return opdock::ops::add(one, one).item<float>() == 2 ? 0 : 1;
}
