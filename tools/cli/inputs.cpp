#include "tools/cli/inputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <random>

#include "opdock/ops.hpp"
#include "registry/suggestion.hpp"
#include "tools/cli/npy.hpp"
#include "tools/cli/table.hpp"

namespace opdock::cli {
namespace {

constexpr uint32_t kSeed = 0;

/// The port that `given` names, and the file. A name may hold "=" too, so the longest match wins.
std::pair<size_t, std::string> parse_assignment(std::span<const od_port> ports,
                                                const std::string& given) {
  std::vector<std::string_view> names(ports.size());
  std::ranges::transform(ports, names.begin(), &od_port::name);
  for (size_t end = given.size(); end-- > 0;) {
    const auto found =
        given[end] == '=' ? std::ranges::find(names, given.substr(0, end)) : names.end();
    if (found != names.end()) {
      return {found - names.begin(), given.substr(end + 1)};
    }
  }
  const std::string known = fmt::format("the model's inputs are [{}]", fmt::join(names, ", "));
  const std::string name = given.substr(0, given.find('='));
  require(name == given, "there is no input \"", name, "\": ", known, suggestion(name, names));
  require(ports.size() == 1, "-i takes NAME=FILE.npy: ", known);
  return {0, given};
}

/// A dynamic axis follows an input of the same rank that has it dynamic too, as a mask follows its
/// tokens. Otherwise it is one sample, of an image's usual size or a short sequence's.
int64_t choose_size(int rank, int axis, std::span<const od_port> ports,
                    std::span<const Tensor> inputs) {
  for (size_t index = 0; index < ports.size(); ++index) {
    const TensorView type = ports[index].type;
    const bool is_alike = type.rank() == rank || (axis == 0 && type.rank() > 0);
    if (is_alike && type.size(axis) == kUnknown && inputs[index] &&
        inputs[index].rank() == type.rank()) {
      return inputs[index].size(axis);
    }
  }
  if (axis == 0) {
    return 1;
  }
  if (rank == 4) {
    return axis == 1 ? 3 : 224;
  }
  return 32;
}

/// Integers are 0 or 1, which are valid as masks, token types and ids alike.
Tensor random_tensor(const Dims& sizes, DType dtype, std::mt19937& generator) {
  const bool is_whole = is_integer(dtype) || dtype == bool_;
  const Tensor values = Tensor::empty(sizes, float32);
  // The standard fixes the engine's bits, and not its distributions'.
  std::ranges::generate(values.values<float>(), [&] {
    return is_whole ? static_cast<float>(generator() >> 31)
                    : (static_cast<float>(generator() >> 8) * 0x1p-23F) - 1;
  });
  return dtype == float32 ? values : ops::cast(values, dtype);
}

}  // namespace

std::vector<Tensor> gather_inputs(std::span<const od_port> ports,
                                  std::span<const std::string> given) {
  std::vector<Tensor> inputs(ports.size());
  for (const std::string& assignment : given) {
    const auto [index, file] = parse_assignment(ports, assignment);
    require(!inputs[index], "input \"", ports[index].name, "\" is given twice");
    inputs[index] = read_npy(file);
  }
  std::mt19937 generator(kSeed);
  for (size_t index = 0; index < ports.size(); ++index) {
    if (inputs[index]) {
      continue;
    }
    const auto& [name, type] = ports[index];
    require(type->rank != OD_UNKNOWN_RANK, "the model gives no shape for \"", name, "\": pass -i ",
            name, "=FILE.npy");
    Dims sizes = TensorView(type).sizes();
    for (int axis = 0; axis < sizes.size(); ++axis) {
      sizes[axis] =
          sizes[axis] == kUnknown ? choose_size(sizes.size(), axis, ports, inputs) : sizes[axis];
    }
    announce(text("input \"", name, "\" is not given: using random ", type->dtype, " ", sizes,
                  " with seed ", kSeed));
    inputs[index] = random_tensor(sizes, type->dtype, generator);
  }
  return inputs;
}

}  // namespace opdock::cli
