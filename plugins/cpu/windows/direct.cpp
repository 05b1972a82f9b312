// Convolution as a product whose left operand, the windows, is read in place through offsets.
#include "plugins/cpu/windows/convolution.hpp"
#include "plugins/cpu/windows/filters.hpp"
#include "plugins/cpu/windows/staging.hpp"

namespace opdock::cpu {
namespace {

/// The boxes are whole rows or part of one, and so each is one stretch of the output.
Boxes boxes_of(const Setup& setup, const Convolution& convolution) {
  constexpr int64_t kPixels = 256;
  const Geometry& geometry = convolution.geometry;
  Boxes boxes(geometry, kPixels, kPixels);
  const int64_t products_per_pixel = geometry.taps() * (geometry.channels / convolution.groups) *
                                     round_up(geometry.output_channels / convolution.groups, 16);
  boxes.balance(setup, convolution.groups,
                std::max<int64_t>(84, kMinTaskProducts / (products_per_pixel + 1)));
  return boxes;
}

template <class T>
class Direct final : public Method {
 public:
  Direct(Setup& setup, const Convolution& convolution, const Operands& operands)
      : convolution_(convolution),
        result_(convolution.product, operands),
        channels_(geometry().channels / convolution.groups),
        filters_(geometry().output_channels / convolution.groups),
        panels_(setup, operands.right, convolution.groups),
        boxes_(boxes_of(setup, convolution)),
        staging_(geometry(), boxes_, channels_,
                 geometry().channel_stride == 1 && channels_ > 1 ? Arrangement::channels_last
                                                                 : Arrangement::planar),
        pixel_offsets_(staging_.pixel_offsets()),
        block_columns_(std::min(block_columns<T>(panels_.depth()), kMaxFilters)),
        box_products_(std::ssize(pixel_offsets_) * (panels_.group_stride() + 64)),
        parts_(filter_parts(setup, boxes_.count() * convolution.groups,
                            divide_up(filters_, panels_.width()), box_products_)),
        staged_(setup, staging_.size()),
        sums_(setup, geometry().is_planar ? std::ssize(pixel_offsets_) * sums_stride() : 0) {
    for (int64_t channel = 0; channel < channels_; ++channel) {
      for (const int64_t tap : staging_.tap_offsets()) {
        depth_offsets_.push_back((channel * staging_.channel_stride()) + tap);
      }
    }
  }

  void run(const Call& call, const Operands& operands) const override {
    const T* panels = panels_.get(call, operands.right);
    const int64_t groups = convolution_.groups;
    const int64_t tasks = boxes_.count() * groups * parts_;
    for_tasks(call, tasks, box_products_ / parts_, [&](int64_t task, int worker) {
      const int64_t group = task / parts_ % groups;
      const Task work{.operands = operands,
                      .box = boxes_[task / parts_ / groups],
                      .first_filter = group * filters_,
                      .panels = panels + (group * panels_.group_stride()),
                      .staged = staged_.get(call, worker),
                      .sums = {sums_.get(call, worker), sums_stride()}};
      staging_.load(operands.left.data<T>(), work.box, {group * channels_, channels_}, T{},
                    work.staged);
      const Interval filters = Interval::share(filters_, task % parts_, parts_, panels_.width());
      for (int64_t first = filters.first; first < filters.end(); first += block_columns_) {
        convolve(work, {first, std::min(block_columns_, filters.end() - first)});
      }
    });
  }

 private:
  static constexpr int64_t kMaxFilters = 128;

  /// One box of one group.
  struct Task {
    const Operands& operands;
    Box box;
    int64_t first_filter;
    const T* panels;
    T* staged;
    /// For a planar output, which is written by transposing them.
    Rows<T> sums;
  };

  const Geometry& geometry() const { return convolution_.geometry; }
  int64_t sums_stride() const { return spread(std::min(block_columns_, filters_)); }

  void convolve(const Task& task, Interval filters) const {
    const Interval pixels{task.box.first_pixel(geometry()),
                          task.box.rows.count * task.box.columns.count};
    const Region region = convolution_.region(task.box.image, pixels,
                                              {task.first_filter + filters.first, filters.count});
    BlockProduct<T> block{.rows = pixels.count,
                          .columns = filters.count,
                          .left = {task.staged, 0, 0},
                          .row_offsets = pixel_offsets_.data(),
                          .depth_offsets = depth_offsets_.data(),
                          .panels = task.panels + (filters.first * panels_.depth()),
                          .panel_stride = panels_.panel_stride(),
                          .upcoming = task.panels + (filters.end() % filters_ * panels_.depth())};
    if (geometry().is_planar) {
      block.output = task.sums;
      multiply_deep(block, panels_.depth());
      result_.complete(task.operands, region, task.sums.matrix().transposed());
    } else {
      const Finish<T> finish = result_.finish(task.operands, region);
      block.output = result_.rows(task.operands, region);
      block.finish = &finish;
      multiply_deep(block, panels_.depth());
      result_.interpret(task.operands, region);
    }
  }

  Convolution convolution_;
  Result<T> result_;
  /// Of one group.
  int64_t channels_;
  int64_t filters_;
  FilterPanels<T> panels_;
  Boxes boxes_;
  Staging staging_;
  std::vector<int64_t> pixel_offsets_;
  std::vector<int64_t> depth_offsets_;
  int64_t block_columns_;
  int64_t box_products_;
  int64_t parts_;
  WorkerBuffer<T> staged_;
  WorkerBuffer<T> sums_;
};

}  // namespace

std::unique_ptr<Method> prepare_direct(Setup& setup, const Convolution& convolution,
                                       const Operands& operands) {
  return make_floating<Direct>(operands.left.dtype(), setup, convolution, operands);
}

}  // namespace opdock::cpu
