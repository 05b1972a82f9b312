// The kernels of `copy` and `cat`.
#include "opdock/args/tensor/joining.hpp"
#include "opdock/plugin.hpp"
#include "plugins/cpu/movement/copier.hpp"
#include "plugins/cpu/ranges.hpp"

namespace opdock::cpu {
namespace {

Copier copier_between(TensorView input, TensorView output) {
  const int64_t bytes = bytes_of(input.dtype());
  return {input.sizes(), bytes, input.strides(), output.strides(),
          output.count() * bytes >= kUncachedBytes};
}

class Copy {
 public:
  explicit Copy(Setup& setup) : copier_(copier_between(setup.input(0), setup.output(0))) {}

  void run(Call& call) const { copier_.run(call, call.input(0).data(), call.output(0).data()); }

 private:
  Copier copier_;
};

class Cat {
 public:
  explicit Cat(Setup& setup) {
    const args::Cat arguments(setup.args());
    const TensorView output = setup.output(0);
    const int64_t axis = arguments.axis();
    const int64_t bytes = bytes_of(output.dtype());
    int64_t offset = 0;
    for (int position = 0; const TensorView input : arguments.tensors()) {
      if (input.count() > 0) {
        pieces_.push_back({copier_between(input, output), position, offset});
        offset += input.size(axis) * output.stride(axis) * bytes;
      }
      ++position;
    }
    task_count_ = std::clamp<int64_t>(output.count() * bytes / kBytesPerTask, 1, kMostShares);
  }

  /// Each task copies the same fraction of every piece, so that threads write far apart even when
  /// the pieces interleave.
  void run(Call& call) const {
    const auto inputs = args::Cat(call.args()).tensors();
    auto* output = call.output(0).data<std::byte>();
    call.parallel_for(task_count_, [&](int64_t task, int) {
      for (const Piece& piece : pieces_) {
        const int64_t first = boundary(piece, task);
        const int64_t last = boundary(piece, task + 1);
        if (first < last) {
          piece.copier.run_tiles(inputs[piece.position].data(), output + piece.offset, first, last);
        }
      }
    });
  }

 private:
  static constexpr int64_t kMostShares = 64;

  struct Piece {
    Copier copier;
    int position;
    int64_t offset;
  };

  /// Each piece rounds differently, which spreads those of a single tile among the tasks.
  int64_t boundary(const Piece& piece, int64_t task) const {
    const int64_t tiles = task * piece.copier.tile_count();
    return task_count_ == 1 ? tiles : (tiles + (piece.position % task_count_)) / task_count_;
  }

  std::vector<Piece> pieces_;
  int64_t task_count_;
};

}  // namespace

void add_copy(Kernels& kernels) {
  kernels.add<Copy>("copy");
  kernels.add<Cat>("cat");
}

}  // namespace opdock::cpu
