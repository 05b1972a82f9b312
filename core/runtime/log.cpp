#include "core/runtime/log.hpp"

#include <cstdio>
#include <cstdlib>

namespace opdock::core {
namespace {

bool tracing_is_asked_for() {
  const char* variable = std::getenv("OPDOCK_LOG");
  const std::string topic = lower_case(variable != nullptr ? variable : "");
  require(topic.empty() || topic == "dispatch", "OPDOCK_LOG must be dispatch or empty, not \"",
          topic, "\"");
  return !topic.empty();
}

}  // namespace

Log::Log(od_logger logger) : logger_(logger), tracing_(tracing_is_asked_for()) {}

void Log::set_logger(od_logger logger) {
  const std::scoped_lock lock(mutex_);
  logger_ = logger;
}

void Log::write(od_log_kind kind, const std::string& message) {
  if (kind == OD_LOG_TRACE && !tracing_) {
    return;
  }
  // The logger runs without the lock, since it may call back into the runtime.
  const od_logger logger = [this] {
    const std::scoped_lock lock(mutex_);
    return logger_;
  }();
  if (logger.write != nullptr) {
    logger.write(logger.user, kind, message.c_str());
  } else {
    std::fprintf(stderr, "opdock: %s%s\n",
                 kind == OD_LOG_TRACE ? "" : "warning: ", message.c_str());
  }
}

void Log::warn_once(const Warning& warning) {
  std::unique_lock lock(mutex_);
  if (given_.insert(warning.key).second) {
    lock.unlock();
    write(warning.kind, warning.message);
  }
}

void Log::give_notices(const Schema& op, Values args, bool eager) {
  for (const Notice& notice : op.notices) {
    if (notice.when.holds({.op = op, .args = args, .eager = eager}) == true) {
      const std::string message = text(op.name, ": ", notice.text);
      warn_once({notice.kind, message, message});
    }
  }
}

}  // namespace opdock::core
