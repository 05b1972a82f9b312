#pragma once

#include <set>

#include "plugins/device/axes.hpp"
#include "plugins/device/launch.hpp"
#include "plugins/device/source_file.hpp"

namespace opdock::device {

/// Writes one kernel around a source file that defines `run(const Call* call)`. The struct `Call`
/// has a field for each thing that is added here. Sizes and strides are sent with each launch, so a
/// new shape seldom needs a new compilation.
class Program {
 public:
  explicit Program(Setup& setup);

  /// A macro.
  template <class Value>
  void define(std::string_view name, const Value& value) {
    macros_ += text("#define ", name, " ", value, "\n");
  }
  /// Makes a dtype and its functions available, and gives its name.
  std::string use(DType dtype);
  /// Defines `name` as the dtype's name, and `name`_OF(x) as x cast to it from `from`.
  void define_type(std::string_view name, DType dtype, DType from);
  /// A type that the fields of `Call` may have.
  void add_type(std::string_view code) { macros_ += text(code, "\n"); }
  /// Code that comes after `Call` and before the file.
  void add_function(const std::string& code) { functions_ += code; }

  /// Makes `Index` hold this count. The sizes and tensors that are added below are noted already.
  void note_reach(int64_t elements);

  // The fields of `Call`.

  /// A pointer to an operand's or an output's first element, or `shift` elements after it.
  void tensor(const std::string& name, TensorView tensor, DType dtype, int64_t shift = 0);
  void scratch(const std::string& name, size_t offset, const std::string& type);
  /// A pointer to the tensor that is passed to the launch.
  void late_tensor(const std::string& name, DType dtype);
  /// `fault`, for `report`.
  void fault();
  /// An array that the threads of a block share.
  void shared(const std::string& name, const std::string& type, int64_t count);
  void index(const std::string& name, int64_t value);
  void divisor(const std::string& name, int64_t value);
  /// A scalar in `dtype`. One that lies among the call's arguments is read anew in each run.
  void scalar(const std::string& name, const od_value& value, DType dtype);

  /// Defines `Place name(call, position)`: each operand's offset at a row-major position.
  void walk(const std::string& name, const Axes& axes);

  Launch finish(const SourceFile& file, int64_t blocks);
  /// With a thread for each of `count` positions, which is the field `count`.
  Launch finish_for_each(const SourceFile& file, int64_t count);

 private:
  void field(const std::string& type, const std::string& name, const std::string& value);
  void pointer(const std::string& name, const std::string& type, Origin origin);
  /// An expression for a value that is sent with the launch.
  std::string word(int64_t value);

  Origin argument_origin(const std::function<bool(const od_value&)>& matches) const;
  std::string entry() const;

  Setup& setup_;
  Launch launch_;  // Until `finish`, its words leave out the handles' offsets.
  bool is_wide_ = false;
  size_t place_size_ = 1;
  std::set<DType> dtypes_;
  std::string macros_;
  std::string fields_;
  std::string functions_;
  std::string filling_;  // The statements that fill the fields.
};

}  // namespace opdock::device
