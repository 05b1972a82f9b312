#include "plugins/cpu/formula/program.hpp"

#include <bit>
#include <bitset>
#include <cstring>

#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/formula/shortcuts.hpp"

namespace opdock::cpu {
namespace {

constexpr int64_t kArenaBytes = 24 << 10;
constexpr int64_t kLongestBlock = 1024;
constexpr int kCostOfSlowLoop = 4;
constexpr int kMaxSlots = OD_MAX_INSTRUCTIONS + 8;

struct LoopSource {
  Loop (*find)(od_function, DType);
  int cost;
};

/// The vector loops come before the scalar ones that they replace.
constexpr auto kLoopSources = std::to_array<LoopSource>({
    {find_arithmetic_loop, 1},
    {find_bitwise_loop, 1},
    {find_complex_vector_loop, 2},
    {find_division_loop, kCostOfSlowLoop},
    {find_elementary_loop, kCostOfSlowLoop},
    {find_special_loop, 4 * kCostOfSlowLoop},
    {find_complex_loop, kCostOfSlowLoop},
    {find_scalar_loop, kCostOfSlowLoop},
});

}  // namespace

/// Turns instructions into steps. A computed value holds a slot of the arena until its last use.
class Program::Builder {
 public:
  explicit Builder(Program& program) : program_(program) {}

  void build(std::span<const od_instruction> formula, DType result) {
    program_.steps_.reserve(formula.size());
    std::vector<Value> values;
    values.reserve(formula.size());
    while (values.size() < formula.size()) {
      values.push_back(translate(formula.first(values.size() + 1), values));
    }
    if (values.back().kind != Value::Kind::computed || values.back().dtype != result) {
      cast(values.back(), result);
    }
    program_.result_bytes_ = bytes_of(result);
    const auto fitting = static_cast<uint64_t>(kArenaBytes / (assign_slots() * widest_));
    program_.block_ = std::min(kLongestBlock, static_cast<int64_t>(std::bit_floor(fitting)));
    program_.slot_bytes_ = program_.block_ * widest_;
    // A shortcut leaves the steps that it covers unused.
    std::erase_if(program_.steps_, [](const Step& step) { return step.slot == 0; });
    for (const Step& step : program_.steps_) {
      program_.cost_ += step.cost;
    }
  }

 private:
  /// Of the last of `formula`, given the values of those before it.
  Value translate(std::span<const od_instruction> formula, const std::vector<Value>& values) {
    const od_instruction& instruction = formula.back();
    widest_ = std::max(widest_, bytes_of(instruction.dtype));
    if (instruction.function == OD_FN_INPUT || instruction.function == OD_FN_CONSTANT) {
      return leaf(instruction);
    }
    const std::optional<Shortcut> shortcut = find_shortcut(formula);
    if (!shortcut && instruction.function == OD_FN_CAST) {
      Value source = values[instruction.operands[0]];
      // A bool is already the byte that it would become.
      if (source.dtype == bool_ && instruction.dtype == uint8 &&
          source.kind == Value::Kind::input) {
        source.dtype = uint8;
        return source;
      }
      return cast(source, instruction.dtype);
    }
    const int32_t* operands = shortcut ? shortcut->operands.data() : instruction.operands;
    Step step{.loop = shortcut ? shortcut->loop : nullptr, .cost = kCostOfSlowLoop};
    for (; step.arity < kMaxArity && operands[step.arity] >= 0; ++step.arity) {
      step.operands[step.arity] = values[operands[step.arity]];
    }
    if (!shortcut) {
      choose_loop(instruction.function, step);
    }
    return append(step, instruction.dtype);
  }

  static Value leaf(const od_instruction& instruction) {
    const int64_t bytes = bytes_of(instruction.dtype);
    Value value{.dtype = instruction.dtype, .element_bytes = static_cast<int>(bytes)};
    visit_dtype(instruction.dtype, [&]<class T>() {
      value.convert_scalar = [](const od_value& scalar, Element& element) {
        const T converted = element_of<T>(scalar);
        std::memcpy(element.data(), &converted, sizeof(T));
      };
    });
    if (instruction.function == OD_FN_CONSTANT) {
      value.kind = Value::Kind::constant;
      value.convert_scalar(instruction.constant, value.constant);
    } else {
      value.kind = Value::Kind::input;
      value.index = instruction.operands[0];
      value.gather = find_strided_copy(bytes);
    }
    return value;
  }

  /// Halves have vector loops to and from float32 alone, so go that way where it is exact.
  Value cast(Value value, DType to) {
    const bool exact = is_half(value.dtype) || (is_half(to) && bytes_of(value.dtype) <= 2);
    if (exact && to != float32 && to != value.dtype) {
      value = cast(value, float32);
    }
    return append({.loop = find_cast_loop(to, value.dtype), .arity = 1, .operands = {value}}, to);
  }

  void choose_loop(od_function function, Step& step) {
    const DType dtype = step.operands[step.arity - 1].dtype;
    for (const auto& [find, cost] : kLoopSources) {
      step.loop = find(function, dtype);
      if (step.loop != nullptr) {
        step.cost = cost;
        return;
      }
    }
    fail(OD_UNSUPPORTED, "base function ", static_cast<int>(function), " has no loop for ", dtype);
  }

  /// Until slots are assigned, a computed value's index is that of its step.
  Value append(const Step& step, DType dtype) {
    widest_ = std::max(widest_, bytes_of(dtype));
    program_.steps_.push_back(step);
    return {.dtype = dtype, .index = static_cast<int>(program_.steps_.size()) - 1};
  }

  /// Walks backward, so that a value takes its slot at its last use. Gives the number of slots,
  /// of which the first few are for gathering strided inputs.
  int64_t assign_slots() {
    std::bitset<kMaxSlots> taken;
    int count = kMaxArity + 1;
    const auto take = [&](int& slot) {
      if (slot == 0) {
        for (slot = kMaxArity; taken[slot]; ++slot) {
        }
        taken[slot] = true;
        count = std::max(count, slot + 1);
      }
    };
    take(program_.steps_.back().slot);
    for (Step& step : std::views::reverse(program_.steps_)) {
      if (step.slot == 0) {
        continue;
      }
      for (Value& operand : std::span(step.operands).first(step.arity)) {
        if (operand.kind == Value::Kind::computed) {
          take(program_.steps_[operand.index].slot);
          operand.index = program_.steps_[operand.index].slot;
        }
      }
      taken[step.slot] = false;
    }
    return count;
  }

  Program& program_;
  int64_t widest_ = 1;
};

/// The state of one run.
struct Program::Frame {
  const Source* inputs;
  int64_t first;
  int64_t count;
  std::array<Element, kMaxArity> scalars;
  /// Whether a slot holds a single element, because none of its operands varied.
  std::array<bool, kMaxSlots> repeats;
  alignas(64) std::array<std::byte, kArenaBytes> arena;
};

Program::Program(std::span<const od_instruction> formula, DType result) {
  Builder(*this).build(formula, result == OD_NO_DTYPE ? formula.back().dtype : result);
}

void Program::run(const Source* inputs, Target output, int64_t count) const {
  if (steps_.size() > 1 || !run_whole(inputs, output, count)) {
    run_blocks(inputs, output, count);
  }
}

/// A single step needs no blocks, unless an input has to be gathered.
inline bool Program::run_whole(const Source* inputs, Target output, int64_t count) const {
  const Step& step = steps_.front();
  std::array<Operand, kMaxArity> operands;
  std::array<Element, kMaxArity> scalars;
  for (int position = 0; position < step.arity; ++position) {
    const Value& value = step.operands[position];
    if (value.kind == Value::Kind::constant) {
      operands[position] = {&value.constant, true};
    } else if (const Source& source = inputs[value.index]; source.is_scalar) {
      value.convert_scalar(*static_cast<const od_value*>(source.data), scalars[position]);
      operands[position] = {&scalars[position], true};
    } else if (source.stride == 0 || source.stride == 1) {
      operands[position] = {source.data, source.stride == 0};
    } else {
      return false;
    }
  }
  step.loop(operands.data(), output, count);
  return true;
}

inline Operand Program::fetch(const Value& value, int position, Frame& frame) const {
  if (value.kind == Value::Kind::computed) {
    return {&frame.arena[value.index * slot_bytes_], frame.repeats[value.index]};
  }
  if (value.kind == Value::Kind::constant) {
    return {&value.constant, true};
  }
  const Source& source = frame.inputs[value.index];
  if (source.is_scalar) {
    value.convert_scalar(*static_cast<const od_value*>(source.data), frame.scalars[position]);
    return {&frame.scalars[position], true};
  }
  const int64_t step = source.stride * value.element_bytes;
  const std::byte* data = static_cast<const std::byte*>(source.data) + (frame.first * step);
  if (source.stride == 0 || source.stride == 1) {
    return {data, source.stride == 0};
  }
  std::byte* gathered = &frame.arena[position * slot_bytes_];
  value.gather(data, {0, step}, gathered, {0, value.element_bytes}, 1, frame.count);
  return {gathered, false};
}

[[gnu::noinline]] void Program::run_blocks(const Source* inputs, Target output,
                                           int64_t count) const {
  Frame frame;
  frame.inputs = inputs;
  for (frame.first = 0; frame.first < count; frame.first += block_) {
    frame.count = std::min(block_, count - frame.first);
    for (const Step& step : steps_) {
      std::array<Operand, kMaxArity> operands;
      bool repeats = true;
      for (int position = 0; position < step.arity; ++position) {
        operands[position] = fetch(step.operands[position], position, frame);
        repeats = repeats && operands[position].repeats;
      }
      if (&step == &steps_.back()) {
        step.loop(operands.data(),
                  {static_cast<std::byte*>(output.data) + (frame.first * result_bytes_),
                   output.bypass_cache},
                  frame.count);
      } else {
        frame.repeats[step.slot] = repeats;
        step.loop(operands.data(), {&frame.arena[step.slot * slot_bytes_]},
                  repeats ? 1 : frame.count);
      }
    }
  }
}

}  // namespace opdock::cpu
