// The kernel of `pad`, which makes one pass where its composite makes one for each axis.
#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "opdock/args/image/padding.hpp"
#include "opdock/plugin.hpp"
#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/ranges.hpp"

namespace opdock::cpu {
namespace {

constexpr int64_t kElementsPerTask = 16384;
/// A longer row would not be shared among threads, as it is by the composite.
constexpr int64_t kLongestRow = 4 * kElementsPerTask;
/// Stands for a source that is the constant.
constexpr int64_t kFiller = -1;

/// The element of an axis that a position outside it repeats.
int64_t repeated(int64_t position, int64_t size, PaddingMode mode) {
  if (mode == PaddingMode::replicate || size == 1) {
    return std::clamp<int64_t>(position, 0, size - 1);
  }
  const int64_t period = mode == PaddingMode::circular ? size : 2 * (size - 1);
  const int64_t phase = ((position % period) + period) % period;
  return phase < size ? phase : period - phase;
}

struct PaddedAxis {
  bool is_plain() const { return size == padded_size; }

  int64_t source(int64_t position, PaddingMode mode) const {
    position -= before;
    if (position >= 0 && position < size) {
      return position;
    }
    return mode == PaddingMode::constant ? kFiller : repeated(position, size, mode);
  }

  int64_t size = 1;
  int64_t before = 0;
  int64_t padded_size = 1;
};

class Pad {
 public:
  explicit Pad(Setup& setup) : mode_(args::Pad(setup.args()).mode()) {
    const args::Pad arguments(setup.args());
    if (const TensorView value = tensor_of(arguments.value());
        value && value.dtype() != arguments.input_x().dtype()) {
      decline("the value has another dtype");
    }
    find_axes(arguments);
    int64_t inner = 1;
    if (axes_.size() > 2 && axes_.back().is_plain()) {
      inner = axes_.back().size;
      axes_.pop_back();
    }
    const PaddedAxis across = axes_.back();
    axes_.pop_back();
    row_ = {across.size * inner, across.before * inner, across.padded_size * inner};
    if (row_.padded_size > kLongestRow) {
      decline("the rows are long");
    }
    for (int64_t place = 0; mode_ != PaddingMode::constant && place < row_.padded_size; ++place) {
      if (place < row_.before || place >= row_.before + row_.size) {
        border_.push_back({place, (across.source(place / inner, mode_) * inner) + (place % inner)});
      }
    }
  }

  void run(Call& call) const {
    const TensorView output = call.output(0);
    alignas(16) std::array<std::byte, 16> filler{};
    const od_value value = args::Pad(call.args()).value();
    if (is_tensor(value)) {
      std::memcpy(filler.data(), tensor_of(value).data(), bytes_of(output.dtype()));
    } else if (!is_none(value)) {
      visit_dtype(output.dtype(), [&]<class T>() {
        const T element = element_of<T>(value);
        std::memcpy(filler.data(), &element, sizeof(T));
      });
    }
    const int64_t rows = output.count() / row_.padded_size;
    const int64_t grain = coarse_grain(rows, divide_up(kElementsPerTask, row_.padded_size));
    visit_unsigned_and<std::complex<double>>(bits_dtype(bytes_of(output.dtype())), [&]<class T>() {
      T element;
      std::memcpy(static_cast<void*>(&element), filler.data(), sizeof(T));
      for_ranges(call, rows, grain, [&](int64_t first, int64_t last, int) {
        write_rows(call.input(0).data<const T>(), output.data<T>(), element, first, last);
      });
    });
  }

 private:
  /// Neighbours without padding become one axis. The first is always such.
  void find_axes(const args::Pad& arguments) {
    const TensorView input = arguments.input_x();
    const auto padding = arguments.padding();
    axes_.emplace_back();
    for (int axis = 0; axis < input.rank(); ++axis) {
      const int64_t pair = int64_t{2} * (input.rank() - 1 - axis);
      const int64_t before = pair < std::ssize(padding) ? padding[pair] : 0;
      const int64_t after = pair < std::ssize(padding) ? padding[pair + 1] : 0;
      if (before < 0 || after < 0) {
        decline("the padding is negative");
      }
      if (before + after == 0 && axes_.back().is_plain()) {
        axes_.back().padded_size = axes_.back().size *= input.size(axis);
      } else {
        axes_.push_back({input.size(axis), before, before + input.size(axis) + after});
      }
    }
    if (axes_.size() == 1) {
      decline("nothing is added");
    }
  }

  /// The input's plane, of all the axes before the last two, that one of the output's repeats.
  int64_t source_plane(int64_t plane) const {
    int64_t source = 0;
    int64_t step = 1;
    for (const PaddedAxis& axis : axes_ | std::views::reverse | std::views::drop(1)) {
      const int64_t position = axis.source(plane % axis.padded_size, mode_);
      if (position == kFiller) {
        return kFiller;
      }
      source += position * step;
      step *= axis.size;
      plane /= axis.padded_size;
    }
    return source;
  }

  template <class T>
  void write_rows(const T* input, T* output, T filler, int64_t first, int64_t last) const {
    const PaddedAxis down = axes_.back();
    // A run of rows is filled at once, and is still in the cache when the input is copied over it.
    const int64_t longest_run = divide_up(2048, row_.padded_size);
    while (first < last) {
      const int64_t top = first % down.padded_size;
      const int64_t count = std::min({last - first, down.padded_size - top, longest_run});
      const int64_t plane = source_plane(first / down.padded_size);
      const T* source = input + (std::max<int64_t>(plane, 0) * down.size * row_.size);
      T* target = output + ((first - top) * row_.padded_size);
      if (mode_ == PaddingMode::constant) {
        std::fill_n(target + (top * row_.padded_size), count * row_.padded_size, filler);
        const int64_t start = std::max(top, down.before);
        const int64_t stop = std::min(top + count, down.before + down.size);
        if (plane != kFiller && start < stop) {
          copy_rows(source + ((start - down.before) * row_.size),
                    target + (start * row_.padded_size), stop - start);
        }
      } else {
        for (int64_t line = top; line < top + count; ++line) {
          repeat_row(source + (down.source(line, mode_) * row_.size),
                     target + (line * row_.padded_size));
        }
      }
      first += count;
    }
  }

  template <class T>
  void copy_rows(const T* source, T* target, int64_t count) const {
    const auto [size, before, step] = row_;
    if (size == 1) {
      for (int64_t line = 0; line < count; ++line) {
        target[(line * step) + before] = source[line];
      }
      return;
    }
    for (int64_t line = 0; line < count; ++line) {
      std::copy_n(source + (line * size), size, target + (line * step) + before);
    }
  }

  template <class T>
  void repeat_row(const T* source, T* target) const {
    copy_rows(source, target, 1);
    for (const auto& [place, origin] : border_) {
      target[place] = source[origin];
    }
  }

  PaddingMode mode_;
  std::vector<PaddedAxis> axes_;  // Those before the row.
  PaddedAxis row_;                // The last padded axis, with all that follow it.
  /// Each place in a padded row that repeats an element, and that element's place in the input's.
  std::vector<std::array<int64_t, 2>> border_;
};

}  // namespace

void add_pad(Kernels& kernels) { kernels.add<Pad>("pad"); }

}  // namespace opdock::cpu
