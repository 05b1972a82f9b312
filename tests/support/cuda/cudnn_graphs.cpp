#include "tests/support/cuda/cudnn_graphs.hpp"

#include <cfloat>
#include <cmath>
#include <functional>
#include <numeric>

#include "tests/support/cuda/cudnn_simulator.hpp"
#include "tests/support/cuda/elements.hpp"

namespace opdock::test::cudnn {
namespace {

void for_each_index(const Dims& sizes, const std::function<void(const Dims&)>& body) {
  const Dims strides = contiguous_strides(sizes);
  Dims index = sizes;
  for (int64_t place = 0, count = product(sizes); place < count; ++place) {
    for (int axis = 0; axis < sizes.size(); ++axis) {
      index[axis] = place / strides[axis] % sizes[axis];
    }
    body(index);
  }
}

struct Array {
  DType dtype;
  Dims sizes;
  Dims strides;
  void* data;

  /// An axis of size 1 is broadcast.
  int64_t place(const Dims& index) const {
    int64_t total = 0;
    for (int axis = 0; axis < sizes.size(); ++axis) {
      total += sizes[axis] == 1 ? 0 : index[axis] * strides[axis];
    }
    return total;
  }
  double operator()(const Dims& index) const { return load(dtype, data, place(index)).real(); }
  void fill(const std::function<double(const Dims&)>& value) const {
    for_each_index(sizes,
                   [&](const Dims& index) { store(dtype, data, place(index), value(index)); });
  }
};

std::vector<double> softmax_of(int64_t count, const std::function<double(int64_t)>& logit) {
  std::vector<double> row(count);
  std::ranges::transform(std::views::iota(int64_t{0}, count), row.begin(), logit);
  const double largest = std::ranges::max(row);
  double sum = 0;
  for (double& each : row) {
    sum += each = std::exp(each - largest);
  }
  std::ranges::transform(row, row.begin(), [&](double each) { return each / sum; });
  return row;
}

struct Windows {
  Dims window;
  Dims stride;
  Dims padding;
  Dims dilation;

  /// Calls `body(tap, position)` for the taps that are not padding.
  void visit(const Dims& output, const Dims& input_sizes,
             const std::function<void(const Dims&, const Dims&)>& body) const {
    for_each_index(window, [&](const Dims& tap) {
      Dims position;
      for (int axis = 0; axis < tap.size(); ++axis) {
        position.push_back((output[axis + 2] * stride[axis]) + (tap[axis] * dilation[axis]) -
                           padding[axis]);
        if (position.back() < 0 || position.back() >= input_sizes[axis + 2]) {
          return;
        }
      }
      body(tap, position);
    });
  }
};

class Computation {
 public:
  explicit Computation(Addresses addresses) : addresses_(std::move(addresses)) {}

  void run(const Record& operation) {
    static const std::map<cudnnBackendDescriptorType_t, void (Computation::*)()> kOperations{
        {CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR, &Computation::convolve},
        {CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR, &Computation::map},
        {CUDNN_BACKEND_OPERATION_RESAMPLE_FWD_DESCRIPTOR, &Computation::pool},
        {CUDNN_BACKEND_OPERATION_NORM_FORWARD_DESCRIPTOR, &Computation::normalize},
        {CUDNN_BACKEND_OPERATION_SDPA_FWD_DESCRIPTOR, &Computation::attend}};
    operation_ = &operation;
    (this->*kOperations.at(operation.type))();
  }

 private:
  Array array(Record::Name name) {
    const Record& tensor = operation_->part(name);
    const int64_t id = tensor.integer(CUDNN_ATTR_TENSOR_UNIQUE_ID);
    const Dims sizes = tensor.list(CUDNN_ATTR_TENSOR_DIMENSIONS);
    if (tensor.integer(CUDNN_ATTR_TENSOR_IS_VIRTUAL) != 0) {
      addresses_[id] = virtuals_.try_emplace(id, product(sizes)).first->second.data();
    }
    return {dtype_for(tensor.integer(CUDNN_ATTR_TENSOR_DATA_TYPE)), sizes,
            tensor.list(CUDNN_ATTR_TENSOR_STRIDES), addresses_.at(id)};
  }

  void convolve() {
    const Record& settings = operation_->part(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC);
    const Array x = array(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X);
    const Array w = array(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W);
    const Windows windows{w.sizes.from(2), settings.list(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES),
                          settings.list(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS),
                          settings.list(CUDNN_ATTR_CONVOLUTION_DILATIONS)};
    require(settings.integer(CUDNN_ATTR_CONVOLUTION_CONV_MODE) == CUDNN_CROSS_CORRELATION &&
                operation_->reals.at(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA) == 1 &&
                operation_->reals.at(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_BETA) == 0,
            "only a plain cross-correlation is simulated");
    const int64_t filters_in_group = w.sizes[0] / (x.sizes[1] / w.sizes[1]);
    array(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y).fill([&](const Dims& index) {
      const int64_t first = index[1] / filters_in_group * w.sizes[1];
      double sum = 0;
      windows.visit(index, x.sizes, [&](const Dims& tap, const Dims& position) {
        for (int64_t channel = 0; channel < w.sizes[1]; ++channel) {
          sum += x(Dims{index[0], first + channel}.append(position)) *
                 w(Dims{index[1], channel}.append(tap));
        }
      });
      return sum;
    });
  }

  void map() {
    const Record& settings = operation_->part(CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR);
    const int64_t mode = settings.integer(CUDNN_ATTR_POINTWISE_MODE);
    const Array x = array(CUDNN_ATTR_OPERATION_POINTWISE_XDESC);
    const Array y = array(CUDNN_ATTR_OPERATION_POINTWISE_YDESC);
    if (mode == CUDNN_POINTWISE_ADD) {
      const Array b = array(CUDNN_ATTR_OPERATION_POINTWISE_BDESC);
      y.fill([&](const Dims& index) { return x(index) + b(index); });
      return;
    }
    require(mode == CUDNN_POINTWISE_RELU_FWD, "pointwise mode ", mode, " is not simulated");
    const bool keeps_nan = library().fault != Fault::relu_loses_nan &&
                           settings.integer(CUDNN_ATTR_POINTWISE_NAN_PROPAGATION) != 0;
    y.fill([&](const Dims& index) {
      return keeps_nan ? std::max(x(index), 0.0) : std::fmax(x(index), 0);
    });
  }

  void pool() {
    const Record& settings = operation_->part(CUDNN_ATTR_OPERATION_RESAMPLE_FWD_DESC);
    const int64_t mode = settings.integer(CUDNN_ATTR_RESAMPLE_MODE);
    const Array x = array(CUDNN_ATTR_OPERATION_RESAMPLE_FWD_XDESC);
    const Dims window = settings.list(CUDNN_ATTR_RESAMPLE_WINDOW_DIMS);
    const Windows windows{window, settings.list(CUDNN_ATTR_RESAMPLE_STRIDES),
                          settings.list(CUDNN_ATTR_RESAMPLE_PRE_PADDINGS),
                          Dims::filled(window.size(), 1)};
    const bool keeps_nan = settings.integer(CUDNN_ATTR_RESAMPLE_NAN_PROPAGATION) != 0;
    const double padding =
        settings.integer(CUDNN_ATTR_RESAMPLE_PADDING_MODE) == CUDNN_NEG_INF_PAD ? -INFINITY : 0;
    array(CUDNN_ATTR_OPERATION_RESAMPLE_FWD_YDESC).fill([&](const Dims& index) {
      std::vector<double> values;
      windows.visit(index, x.sizes, [&](const Dims& /*tap*/, const Dims& position) {
        values.push_back(x(index.slice(0, 2).append(position)));
      });
      if (mode != CUDNN_RESAMPLE_AVGPOOL_EXCLUDE_PADDING) {
        values.resize(product(window), padding);
      }
      if (mode != CUDNN_RESAMPLE_MAXPOOL) {
        return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
      }
      if (library().fault == Fault::maximum_skips_later_nan) {
        return std::ranges::max(values);
      }
      double largest = library().fault == Fault::maximum_is_finite ? -FLT_MAX : -INFINITY;
      for (const double value : values) {
        largest = value > largest || (keeps_nan && std::isnan(value)) ? value : largest;
      }
      return largest;
    });
  }

  void normalize() {
    require(operation_->integer(CUDNN_ATTR_OPERATION_NORM_FWD_MODE) == CUDNN_LAYER_NORM,
            "only layer normalization is simulated");
    const Array x = array(CUDNN_ATTR_OPERATION_NORM_FWD_XDESC);
    const Array scale = array(CUDNN_ATTR_OPERATION_NORM_FWD_SCALE_DESC);
    const double epsilon = array(CUDNN_ATTR_OPERATION_NORM_FWD_EPSILON_DESC)({0, 0, 0, 0});
    const auto count = static_cast<double>(product(scale.sizes));
    array(CUDNN_ATTR_OPERATION_NORM_FWD_YDESC).fill([&](const Dims& index) {
      double mean = 0;
      double square = 0;
      for_each_index(scale.sizes, [&](Dims other) {
        for (int axis = 0; axis < other.size(); ++axis) {
          other[axis] = scale.sizes[axis] == 1 ? index[axis] : other[axis];
        }
        mean += x(other) / count;
        square += x(other) * x(other) / count;
      });
      const auto bias = CUDNN_ATTR_OPERATION_NORM_FWD_BIAS_DESC;
      return ((x(index) - mean) / std::sqrt(square - (mean * mean) + epsilon) * scale(index)) +
             (operation_->parts.contains(bias) ? array(bias)(index) : 0);
    });
  }

  void attend() {
    const Array q = array(CUDNN_ATTR_OPERATION_SDPA_FWD_QDESC);
    const Array k = array(CUDNN_ATTR_OPERATION_SDPA_FWD_KDESC);
    const Array v = array(CUDNN_ATTR_OPERATION_SDPA_FWD_VDESC);
    const double scale = array(CUDNN_ATTR_OPERATION_SDPA_FWD_SCALEDESC)({0, 0, 0, 0});
    array(CUDNN_ATTR_OPERATION_SDPA_FWD_ODESC).fill([&](const Dims& index) {
      const int64_t head = index[1] / (q.sizes[1] / k.sizes[1]);
      const std::vector<double> weights = softmax_of(k.sizes[2], [&](int64_t key) {
        double score = 0;
        for (int64_t feature = 0; feature < q.sizes[3]; ++feature) {
          score += q({index[0], index[1], index[2], feature}) * k({index[0], head, key, feature});
        }
        return score * scale;
      });
      double mean = 0;
      for (int64_t key = 0; key < k.sizes[2]; ++key) {
        mean += weights[key] * v({index[0], head, key, index[3]});
      }
      return mean;
    });
  }

  Addresses addresses_;
  std::map<int64_t, std::vector<double>> virtuals_;
  const Record* operation_ = nullptr;
};

}  // namespace

DType dtype_for(int64_t type) {
  static const std::map<int64_t, DType> kTypes{{CUDNN_DATA_HALF, float16},
                                               {CUDNN_DATA_BFLOAT16, bfloat16},
                                               {CUDNN_DATA_FLOAT, float32},
                                               {CUDNN_DATA_DOUBLE, float64}};
  return kTypes.at(type);
}

void compute(const Record& graph, const Addresses& addresses) {
  Computation computation(addresses);
  for (const auto& operation : graph.parts.at(CUDNN_ATTR_OPERATIONGRAPH_OPS)) {
    computation.run(*operation);
  }
}

void compute_softmax(DType dtype, const Dims& sizes, const void* input, void* output) {
  const Array x{dtype, sizes, contiguous_strides(sizes), const_cast<void*>(input)};
  Array{dtype, sizes, x.strides, output}.fill([&](const Dims& index) {
    return softmax_of(sizes[1],
                      [&](int64_t each) { return x({index[0], each, index[2]}); })[index[1]];
  });
}

}  // namespace opdock::test::cudnn
