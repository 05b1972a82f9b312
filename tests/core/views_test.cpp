#include <dlpack/dlpack.h>

#include <random>

#include "tests/support/runtimes.hpp"

namespace opdock::test {
namespace {

int64_t pick(std::mt19937& random, int64_t lowest, int64_t highest) {
  return std::uniform_int_distribution(lowest, highest)(random);
}

Tensor random_view(std::mt19937& random) {
  Dims sizes;
  for (int64_t axes = pick(random, 1, 4); axes > 0; --axes) {
    sizes.push_back(pick(random, 1, 4));
  }
  Dims order = Dims::range(0, sizes.size());
  std::ranges::shuffle(order, random);
  const Tensor permuted =
      pick(random, 0, 1) == 0 ? counting(sizes) : ops::transpose(counting(sizes), order);
  return ops::slice_axis(permuted, pick(random, 0, sizes.size() - 1), {}, {},
                         std::array{1, 1, 2, -1}[pick(random, 0, 3)]);
}

TEST(Views, ReshapeKeepsTheOrderOfElementsInAnyLayout) {
  std::mt19937 random(1);
  int views = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const Tensor input = random_view(random);
    Dims sizes{-1};
    for (int64_t left = input.count(), tries = 3; tries > 0; --tries) {
      if (const int64_t factor = pick(random, 1, 6); left % factor == 0) {
        sizes.insert(pick(random, 0, sizes.size()), factor);
        left /= factor;
      }
    }
    const Tensor output = ops::reshape(input, sizes);
    ASSERT_EQ(floats(output), floats(input)) << input.sizes() << input.strides() << " to " << sizes;
    views += !input.is_contiguous() && output.view().data() == input.view().data() ? 1 : 0;
  }
  EXPECT_GT(views, 50);
}

TEST(Views, SliceAsPythonDoes) {
  const Tensor input = counting({5});
  EXPECT_THAT(floats(ops::slice_axis(input, 0, -2)), ElementsAre(3, 4));
  EXPECT_THAT(floats(ops::slice_axis(input, 0, 1, 99, 2)), ElementsAre(1, 3));
  EXPECT_THAT(floats(ops::slice_axis(input, 0, {}, {}, -2)), ElementsAre(4, 2, 0));
  EXPECT_THAT(floats(ops::slice_axis(input, 0, INT64_MAX, INT64_MIN, -1)),
              ElementsAre(4, 3, 2, 1, 0));
  EXPECT_THAT(floats(ops::slice_axis(input, 0, 2, {}, INT64_MIN)), ElementsAre(2));
  EXPECT_THAT(floats(ops::slice_axis(input, 0, 3, 1)), IsEmpty());
  EXPECT_THAT(floats(ops::slice_axis(counting({0}), 0, {}, {}, -1)), IsEmpty());
  EXPECT_ERROR(ops::index_axis(input, 0, 5), "index 5 is out of range for axis 0 of size 5");
}

TEST(Views, ShareMemoryAndKeepItAlive) {
  Tensor base = counting({100, 3});
  const Tensor row =
      ops::squeeze(ops::expand_dims(ops::index_axis(ops::reshape(base, {3, 100}), 0, -1), 0));
  base.values<float>()[200] = -7;
  base = Tensor();
  const Tensor other = ops::zeros({100, 3});
  EXPECT_EQ(floats(row).front(), -7);
}

TEST(Tensors, ExistInEveryDTypeUpToSixteenAxes) {
  for (int number = OD_BOOL; number <= OD_STRING; ++number) {
    const auto dtype = static_cast<DType>(number);
    EXPECT_EQ(ops::transpose(Tensor::empty({2, 8}, dtype), {1, 0}).strides(), (Dims{1, 8}))
        << dtype;
  }
  EXPECT_EQ((ops::ones(Dims::filled(16, 1)) + 1).item<float>(), 2);
  EXPECT_ERROR(ops::expand_dims(ops::ones(Dims::filled(16, 1)), 0), "at most 16 axes");
  EXPECT_ERROR(ops::index_axis(Tensor::empty({4}, OD_INT4), 0, 1), "must start at a whole byte");
}

TEST(Tensors, CrossDLPackWithoutACopy) {
  const Tensor original = ops::transpose(counting({2, 3}), {1, 0}).as_constant();
  DLManagedTensorVersioned* managed = original.to_dlpack();
  EXPECT_EQ(managed->dl_tensor.dtype.code, kDLFloat);
  EXPECT_EQ(managed->flags, DLPACK_FLAG_BITMASK_READ_ONLY);
  const Tensor imported = Tensor::from_dlpack(managed);
  EXPECT_EQ(imported.view().data(), original.view().data());
  EXPECT_THAT(floats(imported), ElementsAre(0, 3, 1, 4, 2, 5));
  EXPECT_ERROR(ops::assign(imported, 0), "read-only");
}

TEST(Tensors, ReleaseACallersBufferAfterItsLastView) {
  std::array<float, 3> values{1, 2, 3};
  const int64_t size = 2;
  int releases = 0;
  od_buffer buffer{sizeof(od_buffer),
                   0,
                   float32,
                   1,
                   &size,
                   nullptr,
                   {values.data(), 0},
                   [](void* count) { ++*static_cast<int*>(count); },
                   &releases};
  Tensor view = ops::index_axis(Tensor::wrap(buffer), 0, 1);
  EXPECT_EQ(releases, 0);
  view = Tensor();
  EXPECT_EQ(releases, 1);
  buffer.memory.offset = 1;
  EXPECT_ERROR(Tensor::wrap(buffer), "must be aligned to 4 bytes");
  EXPECT_EQ(releases, 1);
}

}  // namespace
}  // namespace opdock::test
