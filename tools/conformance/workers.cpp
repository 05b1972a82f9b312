#include "tools/conformance/workers.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <span>
#include <thread>

#include "opdock/error.hpp"

namespace opdock::conformance {
namespace {

struct Task {
  std::atomic<pid_t> worker;
  std::atomic<bool> is_done;
  Tally tally;
};

/// Zeroed tasks that child processes share.
class SharedTasks : public std::span<Task> {
 public:
  explicit SharedTasks(size_t count) : std::span<Task>(map(count), count) {}
  ~SharedTasks() { munmap(data(), size_bytes()); }
  SharedTasks(const SharedTasks&) = delete;
  SharedTasks& operator=(const SharedTasks&) = delete;

 private:
  static Task* map(size_t count) {
    void* memory = mmap(nullptr, count * sizeof(Task), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(memory != MAP_FAILED, "cannot share memory with workers: ", std::strerror(errno));
    return static_cast<Task*>(memory);
  }
};

using Work = std::function<void(size_t, Tally&)>;

/// Stops after a failure, which may have spoilt this process's memory or its device.
void take_tasks(std::span<Task> tasks, const Work& work) {
  for (size_t index = 0; index < tasks.size(); ++index) {
    Task& task = tasks[index];
    if (pid_t nobody = 0; task.worker.compare_exchange_strong(nobody, getpid())) {
      try {
        work(index, task.tally);
      } catch (const std::exception& error) {
        task.tally.error.append(error.what());
      }
      task.is_done = true;
      if (task.tally.failed > 0) {
        return;
      }
    }
  }
}

void start_worker(std::span<Task> tasks, const Work& work) {
  std::fflush(nullptr);
  const pid_t child = fork();
  require(child >= 0, "cannot start a worker: ", std::strerror(errno));
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    take_tasks(tasks, work);
    std::exit(0);
  }
}

std::string describe_end(int status) {
  if (!WIFSIGNALED(status)) {
    return text("it ended the process with status ", WEXITSTATUS(status));
  }
  return WTERMSIG(status) == SIGALRM ? "it hung, or needs a longer --timeout"
                                     : text("it crashed: ", strsignal(WTERMSIG(status)));
}

void fail_unfinished(std::span<Task> tasks, pid_t worker, int status) {
  for (Task& task : tasks) {
    if (task.worker == worker && !task.is_done) {
      ++task.tally.failed;
      task.tally.failures.append(text(describe_end(status), "\n", task.tally.running.view()));
      task.is_done = true;
    }
  }
}

}  // namespace

void run_in_workers(size_t count, int jobs, const Work& work,
                    const std::function<void(size_t, const Tally&)>& report) {
  const SharedTasks tasks(count);
  int running = 0;
  for (size_t reported = 0; reported < count || running > 0;) {
    int status = 0;
    if (reported < count && tasks[reported].is_done) {
      report(reported, tasks[reported].tally);
      ++reported;
    } else if (jobs == 0) {
      take_tasks(tasks, work);
    } else if (running < jobs && tasks.back().worker == 0) {
      start_worker(tasks, work);
      ++running;
    } else if (const pid_t ended = waitpid(-1, &status, WNOHANG); ended > 0) {
      fail_unfinished(tasks, ended, status);
      --running;
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  }
}

void restart_watchdog(int seconds) { alarm(seconds); }

}  // namespace opdock::conformance
