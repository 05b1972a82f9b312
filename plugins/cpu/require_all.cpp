#include <cstring>

#include "opdock/args/primitives/elementwise.hpp"
#include "opdock/plugin.hpp"

namespace opdock::cpu {
namespace {

void require_all(Call& call) {
  const args::RequireAll args(call.args());
  const TensorView condition = args.condition();
  require(condition.count() == 0 || std::memchr(condition.data(), 0, condition.count()) == nullptr,
          args.message());
}

}  // namespace

void add_require_all(Kernels& kernels) { kernels.add("require_all", require_all); }

}  // namespace opdock::cpu
