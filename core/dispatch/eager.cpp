#include "core/dispatch/eager.hpp"

#include "core/dispatch/arguments.hpp"

namespace opdock::core {
namespace {

/// The functions off the usual path take this by value, so that on it nothing need be stored.
struct EagerCall {
  const od_context& context;
  const Schema& op;
  Values args;
  od_value* results;
  Writing writing;
};

/// Room for what is read from a call. Each list has `size` items, which is at least `kSpare`.
struct Room {
  /// For the words that come before the arguments, and for the target that a write adds.
  static constexpr size_t kSpare = 4;

  uint64_t* words;
  od_tensor** given;
  const od_value** scalars;
  size_t size;
};

/// Reads a call's signature, and collects the tensors and scalars that its plan leaves open.
/// Nothing takes its address, so that all of it stays in registers.
class Reader {
 public:
  enum class Outcome : uint8_t { read, not_eager, no_room };

  explicit Reader(const Room& room)
      : signature_(room.words),
        limit_(room.words + room.size - Room::kSpare),
        given_(room.given),
        scalars_(room.scalars) {}

  const Signature& signature() const { return signature_; }
  od_tensor** given_end() const { return given_; }

  [[gnu::always_inline]] Outcome read(const EagerCall& call) {
    const auto threads = static_cast<uint64_t>(Runtime::of(call.context).thread_count());
    signature_.add(&call.op);
    signature_.add(call.context.device);
    signature_.add((threads << 32) | (call.args.size() << 8) | static_cast<uint64_t>(call.writing));
    const Parameter* parameter = call.op.args.data();
    for (const od_value& arg : call.args) {
      if (const Outcome outcome = read_argument(call.op, *parameter++, arg);
          outcome != Outcome::read) {
        return outcome;
      }
    }
    for (size_t index = 0; index < call.op.result_count; ++index) {
      if (is_tensor(call.results[index])) [[unlikely]] {
        signature_.add(index);
        if (const Outcome outcome = read_tensor(call.results[index].as.tensor);
            outcome != Outcome::read) {
          return outcome;
        }
      }
    }
    return Outcome::read;
  }

 private:
  bool has_room(size_t words) const {
    return std::cmp_less_equal(words, limit_ - signature_.end());
  }

  /// A template, since a recursive function could not be inlined.
  template <int kDepth = 0>
  [[gnu::always_inline]] Outcome read_argument(const Schema& op, const Parameter& parameter,
                                               const od_value& arg) {
    if (arg.tag != OD_TAG_LIST) [[likely]] {
      return read_leaf(op, parameter, arg);
    }
    if (!has_room(1)) {
      return Outcome::no_room;
    }
    signature_.add(OD_TAG_LIST | (uint64_t{arg.count} << 8));
    for (const od_value& item : items_of(arg)) {
      Outcome outcome = Outcome::not_eager;
      if constexpr (kDepth < 2) {
        outcome = read_argument<kDepth + 1>(op, parameter, item);
      }
      if (outcome != Outcome::read) {
        return outcome;
      }
    }
    return Outcome::read;
  }

  [[gnu::always_inline]] Outcome read_leaf(const Schema& op, const Parameter& parameter,
                                           const od_value& value) {
    if (is_tensor(value)) [[likely]] {
      return parameter.takes_tensors() || parameter.takes_sparse() ? read_tensor(value.as.tensor)
                                                                   : Outcome::not_eager;
    }
    if (!has_room(Signature::words_for(value))) {
      return Outcome::no_room;
    }
    if (is_scalar(value) && leaves_scalars_open(op, parameter)) {
      signature_.add_scalar_kind(value);
      *scalars_++ = &value;
    } else {
      signature_.add_value(value);
    }
    return Outcome::read;
  }

  [[gnu::always_inline]] Outcome read_tensor(od_tensor* tensor) {
    if (tensor == nullptr || (tensor->flags & OD_TENSOR_HANDLE) == 0) [[unlikely]] {
      return Outcome::not_eager;
    }
    if (const uint64_t fingerprint = Handle::of(tensor).fingerprint;
        fingerprint != 0 && signature_.end() < limit_) [[likely]] {
      signature_.add(fingerprint);
    } else if (TensorView(tensor).is_symbolic()) {
      return Outcome::not_eager;
    } else if (has_room(Signature::kWordsForLayout)) {
      signature_.add_layout(*tensor);
    } else {
      return Outcome::no_room;
    }
    *given_++ = tensor;
    return Outcome::read;
  }

  Signature signature_;
  const uint64_t* limit_;
  od_tensor** given_;
  const od_value** scalars_;
};

bool is_planned(const Schema& op) {
  return op.kind != OD_KIND_HOST && !is_stepwise(op) && !is_indexing_view(op);
}

/// Whether writing `target` could change `input` before a kernel has read it.
bool endangers(const od_tensor& target, const od_tensor& input, bool may_be_target) {
  const auto start = [](const od_tensor& tensor) {
    return is_on_host(&tensor) ? reinterpret_cast<intptr_t>(tensor.data) : tensor.offset;
  };
  if ((!is_on_host(&target) && target.data != input.data) ||
      (may_be_target && start(target) == start(input))) {
    return false;
  }
  const Extent written = Extent::of(&target);
  const Extent read = Extent::of(&input);
  return start(target) + written.first < start(input) + read.last &&
         start(input) + read.first < start(target) + written.last;
}

[[gnu::always_inline]] inline void run_frame(const EagerCall& call, CallPlan& plan,
                                             const Room& room) {
  plan.is_running = true;
  const auto finish = [](CallPlan* running) { running->is_running = false; };
  const std::unique_ptr<CallPlan, decltype(finish)> finisher(&plan, finish);
  plan.frame.run(call.context, room.given, room.scalars, call.results);
}

[[gnu::noinline]] void run_into_targets(const EagerCall call, CallPlan& plan, const Room room) {
  const std::span<od_tensor*> targets(room.given + plan.plan->input_count,
                                      room.given + plan.plan->given_count);
  od_tensor* written = plan.written_input ? room.given[*plan.written_input] : nullptr;
  if (written != nullptr) {
    std::shift_right(targets.begin(), targets.end(), 1);
    targets.front() = written;
  }
  for (const od_tensor* target : targets) {
    require((target->flags & OD_TENSOR_READ_ONLY) == 0, "the tensor to write into is read-only");
    const auto is_endangered = [&](const Hazard& hazard) {
      return endangers(*target, *room.given[hazard.input], hazard.may_be_target);
    };
    if (call.writing == Writing::direct && std::ranges::any_of(plan.plan->hazards, is_endangered)) {
      try_eager_call(call.context, call.op, call.args, call.results, Writing::staged);
      return;
    }
  }
  run_frame(call, plan, room);
  if (written != nullptr) {
    call.results[0] = to_value(Tensor::retain(written).release());
  }
}

[[gnu::always_inline]] inline void run_plan(const EagerCall& call, CallPlan& plan,
                                            const Room& room) {
  if (plan.has_targets) [[unlikely]] {
    run_into_targets(call, plan, room);
  } else {
    run_frame(call, plan, room);
  }
}

[[gnu::noinline]] bool plan_and_run(const EagerCall call, const Signature signature,
                                    const Room room, od_tensor** given_end) {
  if (!is_planned(*call.op.meaning) ||
      (call.writing == Writing::direct && updates_arguments(call.op, call.args))) {
    return false;
  }
  Runtime& runtime = Runtime::of(call.context);
  if (!runtime.table().catalog().owns(call.op)) {
    fail(OD_NOT_FOUND, "the op belongs to another runtime's plugin");
  }
  std::unique_ptr<CallPlan> made =
      plan_call(device_for(call.context, {room.given, given_end}), call.op, call.args,
                {call.results, call.op.result_count}, call.writing);
  ++runtime.plans_made;
  if (call.writing != Writing::none) {
    runtime.log().give_notices(call.op, call.args, true);
  }
  for (const Warning& warning : made->plan->warnings) {
    runtime.log().warn_once(warning);
  }
  CallPlan& plan = *made;
  PlanCache::local(runtime).insert(signature, made);
  run_plan(call, plan, room);
  return true;
}

[[gnu::always_inline]] inline Reader::Outcome read_and_run(const EagerCall& call,
                                                           const Room& room) {
  Reader reader(room);
  const Reader::Outcome outcome = reader.read(call);
  if (outcome != Reader::Outcome::read) [[unlikely]] {
    return outcome;
  }
  if (CallPlan* plan = PlanCache::local(Runtime::of(call.context)).find(reader.signature()))
      [[likely]] {
    run_plan(call, *plan, room);
    return outcome;
  }
  return plan_and_run(call, reader.signature(), room, reader.given_end())
             ? outcome
             : Reader::Outcome::not_eager;
}

/// For a call with hundreds of operands, or a long list.
[[gnu::noinline]] bool try_with_more_room(const EagerCall call, size_t size) {
  std::vector<uint64_t> words(size);
  std::vector<od_tensor*> given(size);
  std::vector<const od_value*> scalars(size);
  const Reader::Outcome outcome =
      read_and_run(call, {words.data(), given.data(), scalars.data(), size});
  return outcome == Reader::Outcome::no_room ? try_with_more_room(call, 4 * size)
                                             : outcome == Reader::Outcome::read;
}

}  // namespace

bool try_eager_call(const od_context& context, const Schema& op, Values args, od_value* results,
                    Writing writing) {
  if (args.size() > op.parameter_count) [[unlikely]] {
    return false;
  }
  constexpr size_t kSize = 256;
  std::array<uint64_t, kSize> words;
  std::array<od_tensor*, kSize> given;
  std::array<const od_value*, kSize> scalars;
  const EagerCall call{context, op, args, results, writing};
  const Reader::Outcome outcome =
      read_and_run(call, {words.data(), given.data(), scalars.data(), kSize});
  return outcome == Reader::Outcome::no_room ? try_with_more_room(call, 4 * kSize)
                                             : outcome == Reader::Outcome::read;
}

}  // namespace opdock::core
