// The cuda plugin's host logic, against the simulated runtime library.
#include <dlpack/dlpack.h>

#include <thread>

#include "tests/support/cuda/simulator.hpp"
#include "tests/support/runtimes.hpp"

namespace opdock::test {
namespace {

using simulator::take_history;
using testing::Each;
using testing::Field;
using testing::Pair;

class Cuda : public testing::Test {
 protected:
  void TearDown() override { simulator::limit_bytes(simulator::kDeviceBytes); }

  Tensor bytes(int64_t count) const { return Tensor::empty({count}, uint8, device_); }

  TestRuntime runtime_{{}, {.fallback = OD_FALLBACK_ERROR}};
  Context device_ = runtime_.context().device("cuda");
};

std::vector<unsigned> launched_blocks() {
  std::vector<unsigned> blocks;
  for (const simulator::Launch& launch : take_history().launches) {
    blocks.push_back(launch.blocks);
  }
  return blocks;
}

TEST_F(Cuda, CopiesOfAnyLengthPassThroughPinnedMemory) {
  for (const int64_t count : {1, 1 << 18, (1 << 18) + 1, (11 << 18) + 7}) {
    const Tensor source = counting({count});
    const std::vector<float> expected = floats(source);
    const Tensor there = source.to("cuda");
    std::ranges::fill(source.values<float>(), -1.0F);
    EXPECT_TRUE(floats(there) == expected) << count;
  }
}

TEST_F(Cuda, ACopyToTheDeviceDoesNotWaitForTheStream) {
  bool has_run = false;
  simulator::enqueue(nullptr, [&] { has_run = true; });
  const Tensor there = counting({4}).to("cuda");
  EXPECT_FALSE(has_run);
  EXPECT_THAT(floats(there), ElementsAre(0, 1, 2, 3));
  EXPECT_TRUE(has_run);
}

TEST_F(Cuda, ThreadsCopyAtOnce) {
  std::vector<std::jthread> threads;
  for (const int64_t count : {300'000, 700'001, 5}) {
    threads.emplace_back([&, count] {
      const Using device(device_);
      const Tensor source = counting({count});
      EXPECT_TRUE(floats(source.to("cuda")) == floats(source));
    });
  }
}

TEST_F(Cuda, EachDeviceHasItsOwnMemoryAndLeavesTheEmbeddersChoice) {
  const Tensor second = counting({3}).to("cuda:1");
  take_history();
  ops::relu(second);
  EXPECT_THAT(take_history().launches, ElementsAre(Field(&simulator::Launch::device, 1)));
  EXPECT_THAT(floats(second.to("GPU:0")), ElementsAre(0, 1, 2));
  EXPECT_ERROR(second + second.to("cuda:0"), "different devices: cuda:1 and cuda:0");
  int current = -1;
  cudaGetDevice(&current);
  EXPECT_EQ(current, 0);
}

TEST_F(Cuda, WorkOnTheSecondDeviceMakesNoContextOnTheFirst) {
  std::thread([] {
    {
      const TestRuntime runtime({}, {});
      const Stream stream(runtime.context().device("cuda:1"));
      const Tensor input = counting({3}).to("cuda:1");
      const Using scope(stream.context());
      ops::relu(input).to("cpu");
    }
    EXPECT_EQ(simulator::bound_device(), -1);
  }).join();
}

TEST_F(Cuda, TheEmbeddersSecondDeviceStaysCurrent) {
  std::thread([&] {
    cudaSetDevice(1);
    ops::relu(bytes(3));
    EXPECT_EQ(simulator::bound_device(), 1);
  }).join();
}

TEST_F(Cuda, ForeignMemoryMustBeAlignedToWholeElements) {
  const Tensor whole = Tensor::empty({4}, complex64, device_);
  const auto shifted_by = [&](int bytes) {
    DLManagedTensorVersioned* managed = ops::index_axis(whole, 0, 0).to_dlpack();
    managed->dl_tensor.data = static_cast<std::byte*>(managed->dl_tensor.data) + bytes;
    return managed;
  };
  EXPECT_EQ(Tensor::from_dlpack(shifted_by(8)).count(), 1);
  DLManagedTensorVersioned* refused = shifted_by(4);
  EXPECT_ERROR(Tensor::from_dlpack(refused), "complex64 must be aligned to 8 bytes");
  refused->deleter(refused);
}

TEST_F(Cuda, ARepeatedCallNeitherAllocatesNorWaits) {
  const Tensor input = counting({1000}).to("cuda");
  ops::relu(input);
  take_history();
  ops::relu(input);
  const simulator::History history = take_history();
  EXPECT_EQ(history.launches.size(), 1);
  EXPECT_EQ(history.allocations + history.frees + history.synchronizations, 0);
}

TEST_F(Cuda, AFreedBlockIsReusedOnlyOnItsOwnStream) {
  void* const first = bytes(5000).get()->data;
  const Stream stream(device_);
  EXPECT_NE(Tensor::empty({5000}, uint8, stream.context()).get()->data, first);
  EXPECT_EQ(bytes(4999).get()->data, first);
}

TEST_F(Cuda, FreeBlocksAreGivenUpBeforeMemoryRunsOut) {
  simulator::limit_bytes(simulator::used_bytes() + (3 << 20));
  bytes(2 << 20);
  const Tensor other = bytes(3 << 19);
  EXPECT_ERROR(bytes(2 << 20), "cannot allocate 2097152 bytes on device 0");
  EXPECT_EQ(bytes(1 << 20).count(), 1 << 20);
}

TEST_F(Cuda, ThePoolStopsGrowingWhileMuchOfItIsFree) {
  for (int64_t megabytes = 128; megabytes < 256; megabytes += 16) {
    bytes(megabytes << 20);
    EXPECT_LE(simulator::used_bytes(), (simulator::kDeviceBytes / 8) + (256 << 20));
  }
}

TEST_F(Cuda, ACallOnTheEmbeddersStreamIsOrderedWithItsOperands) {
  cudaStream_t own = nullptr;
  cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking);
  const Tensor input = counting({4}).to("cuda");
  const Stream stream(device_, own);
  const Using scope(stream.context());
  take_history();
  const Tensor result = input + input;
  EXPECT_THAT(take_history().waits, ElementsAre(Pair(own, nullptr), Pair(nullptr, own)));
  ops::relu(result);
  const simulator::History history = take_history();
  EXPECT_THAT(history.launches, ElementsAre(Field(&simulator::Launch::stream, own)));
  EXPECT_THAT(history.waits, IsEmpty());
}

TEST_F(Cuda, RefusesTheStreamThatDiffersInEachThread) {
  const Stream stream(device_, cudaStreamPerThread);
  EXPECT_ERROR(counting({3}).to(stream.context()), "no tensor can belong to it");
}

TEST_F(Cuda, ATensorIsReadOnTheStreamThatMadeItEvenAfterThatIsReleased) {
  Tensor there;
  {
    const Stream stream(device_);
    const Using scope(stream.context());
    there = counting({3}).to("cuda");
    EXPECT_EQ(api().tensor_stream(there.get()), stream.handle());
  }
  EXPECT_THAT(floats(there), ElementsAre(0, 1, 2));
}

TEST_F(Cuda, StreamsShareAModelsWeightsWithoutWaitingForEachOther) {
  const Tensor weight = counting({4}).as_constant();
  const Model model = model_of({4}, [&](const Tensor& x) { return x * weight; }, "cuda");
  const Stream stream(device_);
  const Using scope(stream.context());
  take_history();
  model.run({counting({4})});
  const simulator::History history = take_history();
  EXPECT_THAT(history.launches, ElementsAre(Field(&simulator::Launch::stream, stream.handle())));
  EXPECT_THAT(history.waits, ElementsAre(Pair(nullptr, stream.handle())));
}

TEST_F(Cuda, DLPackGetsTheAddressOfAViewsFirstElement) {
  const Tensor whole = counting({2, 3}).to("cuda:1");
  DLManagedTensorVersioned* managed = ops::index_axis(whole, 0, 1).to_dlpack();
  EXPECT_EQ(managed->dl_tensor.device.device_type, kDLCUDA);
  EXPECT_EQ(managed->dl_tensor.device.device_id, 1);
  EXPECT_EQ(managed->dl_tensor.data, static_cast<float*>(whole.get()->data) + 3);
  EXPECT_EQ(managed->dl_tensor.byte_offset, 0);
  EXPECT_THAT(floats(Tensor::from_dlpack(managed)), ElementsAre(3, 4, 5));
}

TEST_F(Cuda, AThreadMovesSixteenBytesOfAFormula) {
  for (const auto& [dtype, elements] : {std::pair(float32, 4), {float16, 8}, {float64, 2}}) {
    const Tensor input = Tensor::empty({(256 * elements * 3) + 1}, dtype, device_);
    take_history();
    ops::neg(input);
    EXPECT_THAT(launched_blocks(), ElementsAre(4)) << dtype;
  }
}

TEST_F(Cuda, AChainOfFormulasIsOneLaunch) {
  const Model model =
      model_of({8}, [](const Tensor& x) { return ops::tanh((x * x) + 0.3) - x; }, "cuda");
  EXPECT_THAT(steps(model, {counting({8})}), ElementsAre("mul+add+tanh+sub cuda"));
}

TEST_F(Cuda, ALongReductionFillsTheDeviceInAnyLayout) {
  const Tensor square = Tensor::empty({4096, 4096}, float32, device_);
  take_history();
  ops::sum(square);
  EXPECT_THAT(launched_blocks(), ElementsAre(2048, 1));
  ops::sum(square, 1);
  EXPECT_THAT(launched_blocks(), ElementsAre(4096));
  ops::sum(square, 0);
  EXPECT_THAT(launched_blocks(), ElementsAre(2048, 32));
}

TEST_F(Cuda, CubSortsOnTheContextsStream) {
  const Stream stream(device_);
  const Using scope(stream.context());
  const Tensor input = counting({3, 100'000}).to("cuda");
  take_history();
  ops::stable_sort(input);
  const std::vector launches = take_history().launches;
  EXPECT_GT(launches.size(), 2);
  EXPECT_THAT(launches, Each(Field(&simulator::Launch::stream, stream.handle())));
}

}  // namespace
}  // namespace opdock::test
