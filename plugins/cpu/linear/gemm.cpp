// Matrix products, cut into blocks and shared among threads.
#include "plugins/cpu/linear/methods.hpp"
#include "plugins/cpu/linear/workspace.hpp"

namespace opdock::cpu {
namespace {

template <class T>
class Gemm final : public Method {
 public:
  Gemm(Setup& setup, const Product& product, const Operands& operands)
      : result_(product, operands),
        width_(panel_width<T>()),
        matrices_(opdock::product(product.batch)),
        depth_parts_(depth_blocks(product.depth)) {
    const int64_t columns = block_columns<T>(product.depth);
    if (operands.right.is_constant() && product.right.is_shared() && product.depth > 0) {
      pack_constant(setup, operands.right);
    } else {
      panels_ = {setup, std::min(columns, round_up(product.columns, width_)) *
                            divide_up(product.depth, depth_parts_)};
    }
    // A task that packs its own panels needs more rows to pay for that.
    row_parts_ = divide_up(product.rows, packed_ != nullptr ? 256 : 512);
    column_parts_ = divide_up(product.columns, columns);
    balance(setup);
  }

  void run(const Call& call, const Operands& operands) const override {
    for_tasks(call, task_count(), task_products_, [&](int64_t task, int worker) {
      multiply(operands, task, packed_ != nullptr ? nullptr : panels_.get(call, worker));
    });
  }

 private:
  const Product& product() const { return result_.product(); }
  int64_t task_count() const { return matrices_ * row_parts_ * column_parts_; }

  void pack_constant(Setup& setup, TensorView weights) {
    const Product& sizes = product();
    const int64_t panels = divide_up(sizes.columns, width_);
    const int64_t panel_stride = sizes.depth * width_;
    const Matrix<T> right = matrix_of<T>(weights, sizes, sizes.right, 0);
    const auto fill = [&](TensorView packed) {
      for_tasks(setup, panels, panel_stride, [&](int64_t panel, int /*worker*/) {
        pack_panels(right.from(0, panel * width_), sizes.depth,
                    std::min(width_, sizes.columns - (panel * width_)),
                    packed.data<T>() + (panel * panel_stride), panel_stride);
      });
    };
    const std::string key =
        text("panels", Dims{sizes.depth, sizes.columns, right.row_stride, right.column_stride});
    packed_ = setup.pack(weights, key, panels * panel_stride * sizeof(T), fill).template data<T>();
  }

  /// Cuts the longer side of the tasks until the threads have equal shares.
  void balance(const Setup& setup) {
    while (true) {
      const int64_t rows = product().rows / row_parts_;
      const int64_t columns = product().columns / column_parts_;
      task_products_ = rows * std::max(columns, width_) * (product().depth + 8);
      if (is_balanced(task_count(), setup) || task_products_ < 2 * kMinTaskProducts) {
        return;
      }
      if (columns >= 2 * width_ && 2 * columns >= rows) {
        ++column_parts_;
      } else if (rows >= 8) {
        ++row_parts_;
      } else {
        return;
      }
    }
  }

  Region region_of(int64_t task) const {
    const int64_t row_task = task / column_parts_;
    return {
        .matrix = row_task / row_parts_,
        .rows = Interval::share(product().rows, row_task % row_parts_, row_parts_, 2),
        .columns = Interval::share(product().columns, task % column_parts_, column_parts_, width_)};
  }

  void multiply(const Operands& operands, int64_t task, T* panels) const {
    const Product& sizes = product();
    const Region region = region_of(task);
    const Matrix<T> left =
        matrix_of<T>(operands.left, sizes, sizes.left, region.matrix).from(region.rows.first, 0);
    const Finish<T> finish = result_.finish(operands, region);
    BlockProduct<T> block{.rows = region.rows.count,
                          .columns = region.columns.count,
                          .left = left,
                          .panels = panels,
                          .output = result_.rows(operands, region),
                          .finish = &finish};
    if (packed_ != nullptr) {
      block.panels = packed_ + (region.columns.first * sizes.depth);
      block.panel_stride = sizes.depth * width_;
      // A worker's next task is most often the one that follows.
      block.upcoming = packed_ + (region.columns.end() % sizes.columns * sizes.depth);
      multiply_deep(block, sizes.depth);
    } else {
      const Matrix<T> right = matrix_of<T>(operands.right, sizes, sizes.right, region.matrix);
      for (int64_t part = 0; part < depth_parts_; ++part) {
        const Interval depth = Interval::share(sizes.depth, part, depth_parts_);
        block.depth = depth.count;
        block.left = left.from(0, depth.first);
        block.panel_stride = depth.count * width_;
        block.accumulates = part > 0;
        block.finish = part + 1 == depth_parts_ ? &finish : nullptr;
        pack_panels(right.from(depth.first, region.columns.first), depth.count, block.columns,
                    panels, block.panel_stride);
        multiply_block(block);
      }
    }
    result_.interpret(operands, region);
  }

  Result<T> result_;
  int64_t width_;
  int64_t matrices_;
  int64_t depth_parts_;
  int64_t row_parts_ = 1;
  int64_t column_parts_ = 1;
  int64_t task_products_ = 0;
  /// The whole right operand, if it is constant. Otherwise each task packs into `panels_`.
  const T* packed_ = nullptr;
  WorkerBuffer<T> panels_;
};

}  // namespace

std::unique_ptr<Method> prepare_gemm(Setup& setup, const Product& product,
                                     const Operands& operands) {
  return make_floating<Gemm>(operands.left.dtype(), setup, product, operands);
}

}  // namespace opdock::cpu
