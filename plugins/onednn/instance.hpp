// The plugin's state for one runtime, and which calls it leaves to the cpu plugin.
#pragma once

#include <cstdlib>
#include <oneapi/dnnl/dnnl.hpp>
#include <string_view>

#include "opdock/plugin.hpp"

namespace opdock::onednn {

class Instance {
 public:
  Instance() {
    const char* variable = std::getenv("OPDOCK_ONEDNN");
    const std::string_view mode = variable != nullptr && *variable != '\0' ? variable : "auto";
    require(mode == "auto" || mode == "always", "OPDOCK_ONEDNN is \"", mode,
            "\", and must be auto or always");
    takes_all_ = mode == "always";
  }

  const dnnl::engine& engine() const { return engine_; }

  /// Declines, unless the user wants oneDNN for every call that it can run.
  void leave(std::string_view reason) const {
    if (!takes_all_) {
      decline(reason, " (OPDOCK_ONEDNN=always overrides this)");
    }
  }

  /// oneDNN takes a microsecond or more to start.
  void leave_if_small(double multiplications) const {
    if (multiplications < 1 << 20) {
      leave("the cpu plugin is faster for so small a call");
    }
  }

  /// The cpu plugin's blocks are sized for 16 vector registers. oneDNN's use all 32 of AVX-512.
  void leave_without_avx512() const {
    const auto wanted = static_cast<unsigned>(dnnl::cpu_isa::avx512_core);
    if ((static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & wanted) != wanted) {
      leave("the cpu plugin is faster for such a call without AVX-512");
    }
  }

 private:
  dnnl::engine engine_{dnnl::engine::kind::cpu, 0};
  bool takes_all_ = false;
};

inline const dnnl::engine& engine_of(const CallBase& call) {
  return call.instance<Instance>().engine();
}

}  // namespace opdock::onednn
