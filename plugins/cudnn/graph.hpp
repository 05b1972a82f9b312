// A call, described as a graph of cuDNN's operations.
#pragma once

#include <deque>
#include <optional>

#include "plugins/cudnn/descriptor.hpp"
#include "plugins/cudnn/operands.hpp"

namespace opdock::cudnn {

struct Layout {
  Dims sizes;
  Dims strides;
};

/// cuDNN's windows have two or three axes. This puts `added` before a list for one.
Dims two_or_three(Dims spatial, int64_t added);

bool is_channels_last(TensorView images);

/// Dense images with two or three spatial axes. cuDNN tells the layouts apart by all the strides,
/// so those of axes of size 1 are made to suit.
Layout images_of(const Dims& sizes, bool channels_last);

/// It declines a tensor that has neither layout, and follows the hint for one that has both.
Layout images_of(TensorView images, bool channels_last_hint);

class Graph {
 public:
  /// An operand's identifier is its position plus one. Then come the scalar's and the temporaries'.
  static constexpr int64_t kScalarId = kOperandCount + 1;

  explicit Graph(DType dtype) : dtype_(dtype) {}

  DType dtype() const { return dtype_; }
  cudnnDataType_t compute_type() const { return data_type_of(widened(dtype_)); }

  const Descriptor& operand(int position, const Layout& layout);
  /// A value between two operations, which is not rounded to a half type.
  const Descriptor& temporary(const Layout& layout);
  /// The graph's one number, which is passed from the host.
  const Descriptor& scalar(double value);

  /// The caller sets the attributes of these two, and finalizes them.
  Descriptor& part(cudnnBackendDescriptorType_t type) { return parts_.emplace_back(type); }
  Descriptor& operation(cudnnBackendDescriptorType_t type);

  const Descriptor& finalize(cudnnHandle_t handle);
  const std::optional<float>& scalar() const { return scalar_; }

  /// Engines are numbered for each pattern of operations. This names the pattern.
  std::string pattern;
  /// What an engine must get right.
  std::vector<cuda::Trial> trials{{}};
  /// Whether other kernels do the work well, so that a lesser engine is not worth trying.
  bool is_optional = false;

 private:
  Descriptor& tensor(int64_t id, DType dtype, const Layout& layout);

  DType dtype_;
  std::deque<Descriptor> parts_;
  std::vector<cudnnBackendDescriptor_t> operations_;
  std::optional<float> scalar_;
};

}  // namespace opdock::cudnn
