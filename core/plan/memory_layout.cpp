#include <algorithm>
#include <map>
#include <unordered_map>

#include "core/plan/builder.hpp"

namespace opdock::core {
namespace {

constexpr int64_t kAlignment = 256;  // What GPU libraries assume.

/// The ranges of one arena that are free. They stay few while thousands of buffers are in use.
class Arena {
 public:
  /// The lowest place with room, which is also the likeliest to be in the cache.
  int64_t take(size_t bytes) {
    const int64_t length = length_for(bytes);
    const auto found = std::ranges::find_if(
        gaps_, [&](const auto& gap) { return gap.second - gap.first >= length; });
    require(found != gaps_.end() && found->first <= INT64_MAX / 2,
            "the intermediate results need more memory than a machine can have");
    const auto [start, end] = *found;
    gaps_.erase(found);
    if (start + length < end) {
      gaps_.emplace(start + length, end);
    }
    size_ = std::max(size_, start + length);
    return start;
  }

  void give_back(int64_t start, size_t bytes) {
    int64_t end = start + length_for(bytes);
    if (const auto above = gaps_.extract(end)) {
      end = above.mapped();
    }
    const auto next = gaps_.lower_bound(start);
    const bool joins_below = next != gaps_.begin() && std::prev(next)->second == start;
    gaps_[joins_below ? std::prev(next)->first : start] = end;
  }

  int64_t size() const { return size_; }

 private:
  static int64_t length_for(size_t bytes) {
    return (static_cast<int64_t>(bytes) / kAlignment * kAlignment) + kAlignment;
  }

  std::map<int64_t, int64_t> gaps_{{0, INT64_MAX}};  // From each start to its end.
  int64_t size_ = 0;
};

template <class Visit>
void for_each_temporary(const Step& step, const Visit& visit) {
  const auto consider = [&](const od_tensor* slot) {
    if (slot != nullptr && Slot::of(slot).buffer.kind == Buffer::Kind::temporary) {
      visit(Slot::of(slot).buffer);
    }
  };
  for_each_tensor(step.args(), consider);
  std::ranges::for_each(step.outputs(), consider);
  consider(step.call.scratch);
}

}  // namespace

void lay_out_memory(Plan& plan) {
  std::unordered_map<const Buffer*, const Step*> last_use;
  for (const Step& step : plan.steps) {
    for_each_temporary(step, [&](const Buffer& buffer) { last_use[&buffer] = &step; });
  }

  std::map<const Device*, Arena> arenas;
  std::unordered_map<Buffer*, bool> placed;  // Whether each is still in use.
  for (const Step& step : plan.steps) {
    for_each_temporary(step, [&](Buffer& buffer) {
      if (placed.emplace(&buffer, true).second) {
        buffer.start = arenas[buffer.device].take(buffer.bytes);
      }
    });
    for_each_temporary(step, [&](Buffer& buffer) {
      if (last_use[&buffer] == &step && std::exchange(placed[&buffer], false)) {
        arenas[buffer.device].give_back(buffer.start, buffer.bytes);
      }
    });
  }

  for (const auto& [device, arena] : arenas) {
    const size_t source = plan.allocations.size();
    for (Buffer& buffer : plan.buffers) {
      if (buffer.kind == Buffer::Kind::temporary && buffer.device == device) {
        buffer.source = source;
      }
    }
    Buffer& whole = plan.buffers.emplace_back(Buffer{Buffer::Kind::result, device});
    plan.allocations.push_back(
        {&plan.slots.emplace_back(whole, uint8, Dims{arena.size()}, Dims{1}, 0),
         static_cast<size_t>(arena.size())});
  }
}

}  // namespace opdock::core
