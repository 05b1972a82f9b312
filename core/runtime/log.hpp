#pragma once

#include <mutex>
#include <set>
#include <string>

#include "opdock/c/api.h"
#include "registry/schema.hpp"

namespace opdock::core {

struct Warning {
  od_log_kind kind;
  std::string key;  // Of the warnings with one key, only the first is given.
  std::string message;
};

/// Where a runtime's warnings and traces go: the embedder's logger, or else standard error.
class Log {
 public:
  explicit Log(od_logger logger);

  void set_logger(od_logger logger);
  /// Whether OPDOCK_LOG asks for a trace of dispatch.
  bool is_tracing() const { return tracing_; }

  void write(od_log_kind kind, const std::string& message);
  void warn_once(const Warning& warning);
  /// Gives those of the spec's notices that apply to a call as it was written.
  void give_notices(const Schema& op, Values args, bool eager);

 private:
  std::mutex mutex_;
  od_logger logger_;
  std::set<std::string> given_;
  bool tracing_;
};

}  // namespace opdock::core
