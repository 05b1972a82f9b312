#include "core/api/table.hpp"
#include "core/plan/plan.hpp"
#include "core/tensor/exchange.hpp"

namespace opdock::core {
namespace {

void parallel_for(const od_call* call, int64_t count, od_task task, void* user) {
  Runtime::of(*call->context).threads().run(call->thread_count, count, task, user);
}

void log(const od_context* context, od_log_kind kind, const char* message) {
  api().error_release(guarded([&] { Runtime::of(*context).log().write(kind, message); }));
}

od_random random_reserve(const od_context* context, uint64_t count) {
  od_random* own = context->random;
  return own != nullptr ? od_random{own->seed, std::exchange(own->offset, own->offset + count)}
                        : Runtime::of(*context).reserve_random(count);
}

void output_allocate(const od_call* call, size_t index, const int64_t* sizes, int32_t rank,
                     od_tensor** out) {
  given(out) = CallHost::of(given(call))
                   .allocate_output(*call, index, *checked_type(uint8, sizes, rank, false).sizes);
}

void pack_constant(const od_call* call, const od_tensor* constant, const od_packing* packing,
                   const od_tensor** packed) {
  given(packed) = CallHost::of(given(call)).pack(*call, given(constant), read_sized(packing));
}

template <class Struct, auto kAdd>
void add(od_registrar* registrar, const Struct* offered) {
  (Plugin::of(registrar).*kAdd)(read_sized(offered));
}

}  // namespace

void add_plugin_functions(od_api& table) {
  table.parallel_for = parallel_for;
  table.log = log;
  table.random_reserve = random_reserve;
  table.output_allocate = kEntry<output_allocate>;
  table.pack_constant = kEntry<pack_constant>;
  table.set_instance = [](od_registrar* registrar, void* instance, void (*close)(void*)) {
    Plugin::of(registrar).set_instance(instance, close);
  };
  table.add_kernel = kEntry<add<od_kernel, &Plugin::add_kernel>>;
  table.add_composite = kEntry<add<od_composite, &Plugin::add_composite>>;
  table.add_rule = kEntry<add<od_rule, &Plugin::add_rule>>;
  table.add_platform = kEntry<add<od_platform, &Plugin::add_platform>>;
  table.add_compiler = kEntry<add<od_compiler, &Plugin::add_compiler>>;
}

}  // namespace opdock::core
