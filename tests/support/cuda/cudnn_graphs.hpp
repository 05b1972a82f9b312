// Computes cuDNN's operations from a record of their descriptors.
#pragma once

#include <cudnn.h>

#include <map>
#include <memory>
#include <vector>

#include "opdock/dims.hpp"
#include "opdock/dtype.hpp"

namespace opdock::test::cudnn {

/// What was set in a descriptor.
struct Record {
  using Name = cudnnBackendAttributeName_t;

  cudnnBackendDescriptorType_t type{};
  std::map<Name, std::vector<int64_t>> integers{};  // Enums, flags and addresses too.
  std::map<Name, double> reals{};
  std::map<Name, std::vector<std::shared_ptr<Record>>> parts{};

  int64_t integer(Name name) const { return integers.contains(name) ? integers.at(name)[0] : 0; }
  Dims list(Name name) const { return integers.at(name); }
  const Record& part(Name name) const { return *parts.at(name)[0]; }
};

DType dtype_for(int64_t type);

/// The address of each tensor that is not virtual, by its identifier.
using Addresses = std::map<int64_t, void*>;

void compute(const Record& graph, const Addresses& addresses);

/// Over the middle axis of a contiguous tensor of three axes.
void compute_softmax(DType dtype, const Dims& sizes, const void* input, void* output);

}  // namespace opdock::test::cudnn
