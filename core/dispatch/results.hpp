// Values that own what they point to, as the results of a call do.
#pragma once

#include <array>
#include <utility>

#include "registry/schema.hpp"

namespace opdock::core {

/// An owned list of `count` nones. `items` receives them.
od_value new_list(uint32_t count, od_value** items);
void release_value(od_value* value);

/// Sets each of `owned` to a deep copy that holds references to its tensors. If this throws, what
/// it has set is still fit to be released.
void export_values(Values values, od_value* owned);

/// The results of one call, released unless they are moved out.
class Results {
 public:
  explicit Results(const od_op& op) : count_(op.result_count) {}
  ~Results() {
    for (size_t index = 0; index < count_; ++index) {
      release_value(&values_[index]);
    }
  }
  Results(const Results&) = delete;
  Results& operator=(const Results&) = delete;

  od_value* data() { return values_.data(); }
  Values values() const { return {values_.data(), count_}; }

  /// Moves each result out, except where the caller gave a tensor to write it into.
  void move_to_empty(od_value* results) {
    for (size_t index = 0; index < count_; ++index) {
      if (!is_tensor(results[index])) {
        results[index] = std::exchange(values_[index], kNone);
      }
    }
  }

 private:
  std::array<od_value, OD_MAX_RESULTS> values_{};
  size_t count_;
};

}  // namespace opdock::core
