// Memory and threads.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <thread>

#include "tests/support/runtimes.hpp"

constinit thread_local int mallocs = 0;

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool kCountsMallocs = false;
#else
constexpr bool kCountsMallocs = true;

// These stand before glibc's in the whole process, and pass each call on to it.
// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {
void* __libc_malloc(size_t bytes);
void* __libc_memalign(size_t alignment, size_t bytes);

__attribute__((visibility("default"))) void* malloc(size_t bytes) noexcept {
  ++mallocs;
  return __libc_malloc(bytes);
}

__attribute__((visibility("default"))) void* aligned_alloc(size_t alignment,
                                                           size_t bytes) noexcept {
  ++mallocs;
  return __libc_memalign(alignment, bytes);
}
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
#endif

namespace opdock::test {
namespace {

TEST(Memory, ARepeatedCallNeedsNoMalloc) {
  if (!kCountsMallocs) {
    GTEST_SKIP() << "the sanitizer owns malloc";
  }
  const TestRuntime runtime;  // Without oneDNN, which allocates within each of its own calls.
  const Tensor small = counting({16});
  const Tensor large = counting({300, 300});
  const auto calls = [&] {
    ops::add(small, 2.5);
    ops::mse_loss(large, large);
    ops::softmax(large);
    ops::matmul(large, large);
    ops::sort(small);
    ops::reshape(large, -1);
    ops::slice_axis(large, 0, 1, 5);
    ops::cat({small, small});
  };
  const int at_start = mallocs;
  calls();
  const int after_first = mallocs;
  calls();
  EXPECT_EQ(mallocs, after_first);
  EXPECT_GT(after_first, at_start);
}

TEST(Memory, ALargeBlockIsReusedAndStartsOnAHugePage) {
  const void* first = Tensor::empty({5 << 20}, uint8).view().data();
  EXPECT_EQ(reinterpret_cast<uintptr_t>(first) % (2 << 20), 0);
  EXPECT_EQ(Tensor::empty({(5 << 20) - 100}, uint8).view().data(), first);
}

TEST(Memory, TheCacheStaysWithinItsBoundAndMakesRoomForNewSizes) {
  for (int64_t megabytes = 1; megabytes < 700; megabytes += 13) {
    Tensor::empty({megabytes << 20}, uint8);
    ASSERT_LE(Context::current().counter(OD_COUNT_CACHED_BYTES), 1 << 30);
  }
  Tensor block = Tensor::empty({100 << 20}, uint8);
  block.values<uint8_t>()[0] = 42;
  block = Tensor();
  // A fresh mapping would be zero.
  EXPECT_EQ(Tensor::empty({100 << 20}, uint8).values<uint8_t>()[0], 42);
}

TEST(Memory, ComesFromAnEmbeddersAllocator) {
  struct Ledger {
    int64_t taken = 0;
    int64_t held = 0;
  } ledger;
  const od_allocator allocator{&ledger,
                               [](void* user, size_t bytes) {
                                 static_cast<Ledger*>(user)->taken += static_cast<int64_t>(bytes);
                                 static_cast<Ledger*>(user)->held += static_cast<int64_t>(bytes);
                                 return operator new(bytes, std::align_val_t{64});
                               },
                               [](void* user, void* block, size_t bytes) {
                                 static_cast<Ledger*>(user)->held -= static_cast<int64_t>(bytes);
                                 operator delete(block, std::align_val_t{64});
                               }};
  const TestRuntime runtime({}, {.allocator = allocator});
  EXPECT_THAT(floats(ops::ones(2) + 1), ElementsAre(2, 2));
  EXPECT_EQ(ledger.taken, 16);
  EXPECT_EQ(ledger.held, 0);
}

TEST(Threads, ComeFromAnEmbeddersPool) {
  int loops = 0;
  const od_threads threads{&loops, 3, [](void* user, int64_t count, od_task task, void* task_user) {
                             ++*static_cast<int*>(user);
                             for (int64_t index = count - 1; index >= 0; --index) {
                               task(task_user, index, static_cast<int32_t>(index % 3));
                             }
                           }};
  const TestRuntime runtime({}, {.threads = threads});
  EXPECT_EQ(ops::sum(ops::ones(1 << 20)).item<float>(), 1 << 20);
  EXPECT_EQ(loops, 2);
  EXPECT_ERROR(runtime.context().set_thread_count(2), "whose count is fixed");
}

TEST(Threads, DoEachTaskOnceAtAnyCount) {
  const TestRuntime runtime;
  constexpr int kCount = 1'000'003;
  const Tensor total = ops::zeros(kCount, int32);
  int rounds = 0;
  for (const int threads : {1, 2, 7, 3}) {
    runtime.context().set_thread_count(threads);
    for (int round = 0; round < 20; ++round, ++rounds) {
      Op("add").into(total, total, 1);
    }
  }
  EXPECT_EQ(total.to_vector<int32_t>(), std::vector<int32_t>(kCount, rounds));
  EXPECT_ERROR(runtime.context().set_thread_count(0),
               "the thread count must be from 1 to 1024, not 0");
}

TEST(Threads, WorkInAChildProcess) {
  const TestRuntime runtime({}, {.thread_count = 2});
  const auto is_right = [] { return ops::sum(ops::ones(1 << 20)).item<float>() == 1 << 20; };
  ASSERT_TRUE(is_right());
  const pid_t child = fork();
  if (child == 0) {
    _exit(is_right() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST(Threads, MayOutliveARuntimeThatTheyUsed) {
  std::optional<Runtime> runtime(std::in_place);
  std::atomic<int> phase = 0;
  const std::jthread thread([&] {
    {
      const Using scope(runtime->context());
      EXPECT_THAT(floats(ops::ones(1)), ElementsAre(1));
    }
    phase = 1;
    phase.notify_all();
    phase.wait(1);
    EXPECT_THAT(floats(ops::zeros(1)), ElementsAre(0));
  });
  phase.wait(0);
  runtime.reset();
  phase = 2;
  phase.notify_all();
}

}  // namespace
}  // namespace opdock::test
