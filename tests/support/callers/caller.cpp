// Prints what a plugin's own op makes of 1 and 2.
#include <iostream>
#include <opdock/call.hpp>

int main() {
  const opdock::Op repeat("first_repeat");
  for (const float value : repeat(opdock::Tensor::from({1.0F, 2.0F}), 3.0).to_vector<float>()) {
    std::cout << value << ' ';
  }
}
