// matmul and conv, as the walks of source/product.cl.
#include "device_sources.hpp"
#include "opdock/args/primitives/windows.hpp"
#include "opdock/plugin/product.hpp"
#include "plugins/device/formula.hpp"
#include "plugins/device/kernels/kernels.hpp"
#include "plugins/device/spelling.hpp"

namespace opdock::device {
namespace {

/// Each walk has the epilogue's tensors, the output, the left and right operands and the bias, and
/// then the input's coordinate along each padded axis.
struct Walks {
  Axes batches;
  Axes rows;
  Axes columns;
  Axes steps;
};

struct Tile {
  int row_threads;
  int each;  // A thread has this many rows, and as many columns.
  int depth;

  int rows() const { return row_threads * each; }
  int columns() const { return kThreads / row_threads * each; }
};

Tile choose_tile(int64_t rows, int64_t columns, DType dtype) {
  if (columns <= 2 && rows > 16) {
    return {kThreads, 1, 4};
  }
  if (rows <= 2 && columns > 16) {
    return {1, 1, 4};
  }
  // OpenCL promises 32 KiB of shared memory.
  return {16, std::min(rows, columns) <= 16 ? 1 : 4, dtype == complex128 ? 8 : 16};
}

Launch multiply(Setup& setup, Program& program, const Formula& epilogue, const Walks& walks) {
  const DType dtype = setup.output(0).dtype();
  const size_t output = epilogue.axes(setup.output(0).sizes()).strides.size();
  const Tile tile = choose_tile(walks.rows.count(), walks.columns.count(), dtype);
  const int64_t row_tiles = divide_up(walks.rows.count(), tile.rows());
  const int64_t column_tiles = divide_up(walks.columns.count(), tile.columns());
  const auto lies_by_depth = [&](const Axes& across, size_t operand) {
    return std::abs(walks.steps.merged().step(operand)) < std::abs(across.merged().step(operand));
  };

  epilogue.write(program, dtype);
  program.define_type("WIDE", widened(dtype), dtype);
  program.define_type("ELEMENT", dtype, widened(dtype));
  program.define("ZERO", cast_expression("0", int8, widened(dtype)));
  program.define("OUTPUT", output);
  program.define("ROW_THREADS", tile.row_threads);
  program.define("COLUMN_THREADS", kThreads / tile.row_threads);
  program.define("EACH", tile.each);
  program.define("TILE_DEPTH", tile.depth);
  // A line is one longer than it need be, so that a tile's column lies in different banks.
  program.shared("left_tile", "WIDE", (tile.rows() + 1) * tile.depth);
  program.shared("right_tile", "WIDE", (tile.columns() + 1) * tile.depth);
  program.tensor("left", setup.input(0), dtype);
  program.tensor("right", setup.input(1), dtype);
  program.tensor("output", setup.output(0), dtype);
  program.index("row_count", walks.rows.count());
  program.index("column_count", walks.columns.count());
  program.index("depth", walks.steps.count());
  program.index("left_lies_by_depth", lies_by_depth(walks.rows, output + 1) ? 1 : 0);
  program.index("right_lies_by_depth", lies_by_depth(walks.columns, output + 2) ? 1 : 0);
  program.divisor("row_tiles", row_tiles);
  program.divisor("column_tiles", column_tiles);
  program.walk("rows", walks.rows);
  program.walk("steps", walks.steps);
  program.walk("columns", walks.columns);
  program.walk("batches", walks.batches);
  return program.finish(sources::kProduct, walks.batches.count() * row_tiles * column_tiles);
}

/// One operand's strides along each of the four walks. Those left out are zero.
struct Strides {
  Dims batches{};
  Dims rows{};
  Dims columns{};
  Dims steps{};
};

void add_operand(Walks& walks, const Strides& strides) {
  const auto add = [](Axes& axes, const Dims& given) {
    axes.strides.push_back(given.empty() ? Dims::filled(axes.sizes.size(), 0) : given);
  };
  add(walks.batches, strides.batches);
  add(walks.rows, strides.rows);
  add(walks.columns, strides.columns);
  add(walks.steps, strides.steps);
}

Dims times(const Dims& left, const Dims& right) {
  Dims products;
  std::ranges::transform(left, right, std::back_inserter(products), std::multiplies());
  return products;
}

/// Adds each padded axis's coordinate as an operand, and the bounds that it is tested against.
void add_padding(Program& program, const args::Conv& args, Walks& walks) {
  const TensorView input = args.input();
  const int rank = input.rank() - 2;
  std::string each;
  int64_t padding = 0;
  for (int axis = 0, number = 0; axis < rank; ++axis) {
    if (args.pad_begin()[axis] == 0 && args.pad_end()[axis] == 0) {
      continue;
    }
    Strides coordinate{.rows = Dims::filled(rank + 1, 0), .steps = Dims::filled(rank + 1, 0)};
    coordinate.rows[axis + 1] = args.stride()[axis];
    coordinate.steps[axis + 1] = args.dilation()[axis];
    add_operand(walks, coordinate);
    padding += args.pad_begin()[axis] * input.stride(axis + 2);
    program.index(text("pad", number), args.pad_begin()[axis]);
    program.index(text("size", number), input.size(axis + 2));
    program.note_reach((args.pad_begin()[axis] + args.pad_end()[axis]) *
                       std::max<int64_t>(std::abs(input.stride(axis + 2)), 1));
    each += text("DO(", number++, ") ");
  }
  program.define("EACH_PADDED_AXIS(DO)", each);
  program.index("padding", padding);
}

}  // namespace

Steps plan_matmul(Setup& setup) {
  const args::Matmul args(setup.args());
  const Product product = product_of(args, setup.output(0));
  Walks walks{{product.batch}, {{product.rows}}, {{product.columns}}, {{product.depth}}};
  const auto add_result = [&](const MatrixStrides& strides) {
    add_operand(walks, {strides.batch, {strides.row}, {strides.column}});
  };
  for (size_t index = 0; index < product.extras.size(); ++index) {
    if (is_tensor(args.epilogue_inputs()[index])) {
      add_result(product.extras[index]);
    }
  }
  add_result(product.output);
  add_operand(walks, {product.left.batch, {product.left.row}, {}, {product.left.column}});
  add_operand(walks, {product.right.batch, {}, {product.right.column}, {product.right.row}});

  Program program(setup);
  program.define("HAS_BIAS", 0);
  program.define("EACH_PADDED_AXIS(DO)", "");
  program.index("padding", 0);
  return {multiply(setup, program, Formula::after(nullptr, args.epilogue(), args.epilogue_inputs()),
                   walks)};
}

// Each group is one product of [images and places, channels and taps] by [the same, filters].
Steps plan_conv(Setup& setup) {
  const args::Conv args(setup.args());
  const TensorView output = setup.output(0);
  const Dims input = args.input().strides();
  const Dims weight = args.weight().strides();
  const int64_t filters = output.size(1) / args.groups();
  const Formula epilogue = Formula::after(nullptr, args.epilogue(), args.epilogue_inputs());
  const auto without_channels = [](const Dims& all) { return Dims{all[0]}.append(all.from(2)); };

  Walks walks{{{args.groups()}},
              {without_channels(output.sizes())},
              {{filters}},
              {args.weight().sizes().from(1)}};
  std::vector<Dims> results = epilogue.axes(output.sizes()).strides;
  results.push_back(output.strides());
  for (const Dims& strides : results) {
    add_operand(walks, {{strides[1] * filters}, without_channels(strides), {strides[1]}});
  }
  add_operand(walks, {.batches = {input[1] * args.weight().size(1)},
                      .rows = Dims{input[0]}.append(times(input.from(2), args.stride())),
                      .steps = Dims{input[1]}.append(times(input.from(2), args.dilation()))});
  add_operand(walks, {{weight[0] * filters}, {}, {weight[0]}, weight.from(1)});
  const int64_t bias = args.bias() ? args.bias().stride(0) : 0;
  add_operand(walks, {{bias * filters}, {}, {bias}});

  Program program(setup);
  add_padding(program, args, walks);
  walks.steps = walks.steps.ordered_by(results.size());
  program.define("HAS_BIAS", static_cast<bool>(args.bias()));
  if (args.bias()) {
    program.tensor("bias", args.bias(), output.dtype());
  }
  return {multiply(setup, program, epilogue, walks)};
}

}  // namespace opdock::device
