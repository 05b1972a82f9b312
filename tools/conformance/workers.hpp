// Worker processes, so that a kernel that crashes, hangs or spoils its device fails alone.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <string_view>

namespace opdock::conformance {

/// Text of a fixed size, which can lie in memory that processes share.
class SharedText {
 public:
  /// What does not fit is cut off.
  void append(std::string_view more) { size_ += more.copy(&letters_[size_], kRoom - size_); }
  void clear() { size_ = 0; }
  std::string_view view() const { return {letters_.data(), size_}; }

 private:
  static constexpr size_t kRoom = 8192;

  std::array<char, kRoom + 1> letters_;
  size_t size_;
};

/// The seconds of one call.
struct Timing {
  SharedText call;
  double seconds;
  SharedText other_plugin;  // Empty if nothing else runs the call.
  double other_seconds;
};

/// What became of one declared kernel.
struct Tally {
  int passed;
  int elsewhere;
  int failed;
  bool is_its_own_reference;
  SharedText failures;
  SharedText running;             // The case under way, in case the worker dies.
  SharedText error;               // Why nothing could be checked.
  std::array<Timing, 2> timings;  // Its first case and its largest. One without a call is unused.
};

/// Runs `work` for each index below `count`, in `jobs` processes, and gives the tallies to `report`
/// in order. With no jobs it runs in this process. No other thread may be running.
void run_in_workers(size_t count, int jobs, const std::function<void(size_t, Tally&)>& work,
                    const std::function<void(size_t, const Tally&)>& report);

/// Called before each case: a worker that stays longer on one is ended.
void restart_watchdog(int seconds);

}  // namespace opdock::conformance
