// Eager calls: their checks, their cached plans, and writing into tensors.
#include "registry/inference.hpp"
#include "tests/support/runtimes.hpp"
#include "tests/support/scratch_folder.hpp"

extern "C" od_status add_in_place(float* values, double addend);

namespace opdock::test {
namespace {

TEST(Calls, WorkFromCOnBorrowedBuffers) {
  std::array<float, 4> values{1, 2, 3, 4};
  check(add_in_place(values.data(), 0.5));
  EXPECT_THAT(values, ElementsAre(1.5, 2.5, 3.5, 4.5));
}

TEST(Calls, NameTheOpAndWhatIsWrong) {
  const Tensor matrix = counting({2, 3});
  EXPECT_EQ(error_of([&] { ops::matmul(matrix, counting({4, 5})); }),
            "matmul: inner sizes differ: input is [2, 3] and other is [4, 5]");
  EXPECT_EQ(error_of([&] { ops::sum(matrix, 2); }),
            "sum: dim 2 is out of range: it must be from -2 to 1");
  EXPECT_EQ(error_of([&] { ops::mse_loss(matrix, counting({2})); }),
            "mse_loss: shapes [2, 3] and [2] do not broadcast");
  EXPECT_ERROR(ops::gelu(ops::ones(2, int32)),
               "gelu: input must be float16, bfloat16, float32 or float64, not int32");
  EXPECT_ERROR(ops::where(matrix, 1, 2), "where: condition must be bool, not float32");
  EXPECT_ERROR(ops::relu(Tensor()), "relu: input must be a tensor, not none");
  EXPECT_ERROR(ops::sum(matrix, {1, -1}), "dim names axis 1 twice");
  EXPECT_ERROR(ops::reshape(matrix, {4, -1}), "6 elements do not make shape [4, -1]");
  EXPECT_ERROR(ops::ones({1LL << 40, 1LL << 40}), "too many elements");
  EXPECT_ERROR(Op("mse_loss")(matrix, matrix, std::string_view("avg")),
               "reduction must be one of \"none\", \"mean\", \"sum\", not \"avg\"");
  EXPECT_ERROR(Op("add")(matrix), "add: other is missing");
  EXPECT_ERROR(Op("sofmax"), "unknown op \"sofmax\"; did you mean softmax?");
}

TEST(Calls, ThroughAnAliasUseItsParameterNames) {
  EXPECT_THAT(floats(ops::permute(counting({2, 2}), {1, 0})), ElementsAre(0, 2, 1, 3));
  EXPECT_ERROR(Op("permute")(counting({2}), 1.5),
               "permute: axis must be made of 64-bit integers, not 1.5");
}

TEST(Calls, LeaveTheRuntimeWorkingAfterAFailedAllocation) {
  EXPECT_ERROR(ops::ones(1LL << 50), "ones: cannot allocate");
  EXPECT_THAT(floats(ops::ones(2)), ElementsAre(1, 1));
}

TEST(Calls, InferResultsWithoutRunning) {
  const Tensor images = Tensor::placeholder({kUnknown, 3, 8, 8}, float16);
  const Tensor filters = Tensor::placeholder({4, 3, 3, 3}, float16);
  const std::vector<Value> results =
      Op("conv2d").infer(std::array{to_value(images), to_value(filters)});
  EXPECT_EQ(tensor_of(results[0].get()).sizes(), (Dims{kUnknown, 4, 6, 6}));
  EXPECT_EQ(tensor_of(results[0].get()).dtype(), float16);
  EXPECT_ERROR(ops::relu(filters), "a placeholder has no data");
}

TEST(Calls, RunEveryExampleOfEverySpec) {
  const ScratchFolder folder;
  const Context context = Context::current();
  for (size_t index = 0; index < api().op_count(context.get()); ++index) {
    const od_op* op = nullptr;
    od_value list = kNone;
    check(api().op_at(context.get(), index, &op));
    check(api().op_example(context.get(), op, OD_NO_DTYPE, &list));
    const Value example(list);
    std::vector<Tensor> tensors;
    ValueArena arena;
    const Values args = arena.replace_tensors(items_of(list), [&](TensorView like) {
      // A checked indptr starts with zero.
      const int value = std::string_view(op->name) == "make_csr" ? 0 : 1;
      return tensors.emplace_back(ops::full(like.sizes(), value, like.dtype())).get();
    });
    const std::vector<Value> inferred = Op(op->name).infer(args);
    const std::vector<Value> results = Op(op->name).call(args);
    if (const TensorView result = tensor_of(results[0].get())) {
      EXPECT_EQ(result.dtype(), tensor_of(inferred[0].get()).dtype()) << op->name;
      EXPECT_TRUE(std::ranges::equal(result.sizes(), tensor_of(inferred[0].get()).sizes(), agree))
          << op->name;
    }
  }
  EXPECT_FALSE(folder.is_empty()) << "tensordump's example wrote its file elsewhere";
}

TEST(Plans, ServeEveryValueOfAScalarOperand) {
  const TestRuntime runtime;
  const Tensor input = counting({2});
  for (const float factor : {2.0F, 3.0F, -1.5F}) {
    EXPECT_THAT(floats(input * factor), ElementsAre(0, factor));
    EXPECT_THAT(floats(ops::full(1, factor)), ElementsAre(factor));
  }
  EXPECT_EQ(runtime.context().counter(OD_COUNT_PLANS), 2);
}

TEST(Plans, TellApartTheScalarsThatChangeTheDType) {
  const Tensor five = Tensor::from<int8_t>({5});
  for (const int64_t bound : {100, 127, 128, 200, 255, 256, 70000, -128, -129, -200}) {
    EXPECT_EQ((five < bound).item<bool>(), 5 < bound) << bound;
  }
  EXPECT_EQ(ops::full(1, 127, int8).item<int8_t>(), 127);
  EXPECT_ERROR(ops::full(1, 128, int8), "128 does not fit int8");
}

TEST(Plans, KeepTheDigitsOfAScalarThatTheDTypeHas) {
  EXPECT_EQ((Tensor::from({0.0}) + 0.1).item<double>(), 0.1);
  EXPECT_EQ(ops::cast(0.1, float64).item<double>(), 0.1);
  EXPECT_EQ((Tensor::from<int64_t>({1}) + ((1LL << 62) + 1)).item<int64_t>(), (1LL << 62) + 2);
  EXPECT_TRUE(ops::equal(ops::full(1, 0.1, float16), 0.1).item<bool>());
}

TEST(Plans, AreRightAfterMoreSignaturesThanTheCacheHolds) {
  const TestRuntime runtime;
  constexpr int kSizes = 1500;
  for (int call = 0; call < 2 * kSizes; ++call) {
    ASSERT_EQ(ops::full((call % kSizes) + 1, call).to_vector<int64_t>(),
              std::vector<int64_t>((call % kSizes) + 1, call));
  }
  EXPECT_GT(runtime.context().counter(OD_COUNT_PLANS), kSizes);
}

TEST(Plans, TakeMoreOperandsThanFitOnTheStack) {
  std::vector<Tensor> pieces(300);
  std::ranges::generate(pieces, [index = 0]() mutable { return ops::full(1, index++, float32); });
  EXPECT_EQ(floats(ops::cat(pieces)), floats(counting({300})));
}

TEST(Composites, StoreNoFullSizeIntermediateForMseLoss) {
  constexpr int64_t kCount = 1 << 20;
  for (const DType dtype : {float32, float16}) {
    const Tensor input = ops::full(kCount, 300, dtype);
    const Tensor target = ops::full(kCount, 297, dtype);
    const uint64_t before = Context::current().counter(OD_COUNT_ALLOCATED_BYTES);
    const Tensor loss = ops::mse_loss(input, target);
    EXPECT_LT(Context::current().counter(OD_COUNT_ALLOCATED_BYTES) - before, kCount / 4);
    EXPECT_EQ(ops::cast(loss, float32).item<float>(), 9);
  }
}

TEST(Composites, RunStepByStepWhereASizeDependsOnData) {
  const Tensor input = counting({2, 3});
  EXPECT_THAT(floats(ops::masked_select(input, input > 3)), ElementsAre(4, 5));
  EXPECT_THAT(floats(ops::masked_select(input, input > 9)), IsEmpty());
}

TEST(Ones, TakesItsShapeAsAnIntegerAListOrATensor) {
  TestRuntime runtime;
  EXPECT_THAT(floats(ops::ones(3)), ElementsAre(1, 1, 1));
  EXPECT_EQ(ops::ones({2, 0}).sizes(), (Dims{2, 0}));
  EXPECT_EQ(ops::ones({}, int8).item<int8_t>(), 1);
  EXPECT_THAT(runtime.warnings, IsEmpty());
  EXPECT_EQ(ops::ones(Tensor::from({2, 3})).sizes(), (Dims{2, 3}));
  EXPECT_EQ(ops::ones(Tensor::from({4, 1})).sizes(), (Dims{4, 1}));
  EXPECT_THAT(
      runtime.warnings,
      ElementsAre("ones: A tensor as the shape is deprecated. Pass the shape as integers."));
}

TEST(Ones, IsDefinedByFullAndRefusesStrings) {
  EXPECT_THAT(explain("ones", Shape{2}),
              ElementsAre(HasSubstr("+ones composite"), HasSubstr("+full cpu")));
  EXPECT_ERROR(ops::ones(2, OD_STRING), "not string");
  EXPECT_ERROR(ops::ones({2, -1}), "ones: shape must be at least 0, not -1");
  EXPECT_ERROR(ops::ones(Tensor::from({2.0F})), "an integer tensor");
}

TEST(Writing, ReadsAnOverlappingOperandBeforeChangingIt) {
  const Tensor matrix = Tensor::from({1.0F, 2.0F, 30.0F, 4.0F}, {2, 2});
  Op("add").into(matrix, matrix, ops::transpose(matrix, {1, 0}));
  EXPECT_THAT(floats(matrix), ElementsAre(2, 32, 32, 8));

  const Tensor row = counting({1000});
  ops::assign(ops::slice_axis(row, 0, 1), ops::slice_axis(row, 0, {}, -1));
  EXPECT_EQ(floats(ops::slice_axis(row, 0, 1)), floats(counting({999})));

  const Tensor square = counting({2, 2});
  Op("matmul").into(square, square, square);
  EXPECT_THAT(floats(square), ElementsAre(2, 3, 6, 11));
}

TEST(Writing, WithUpdatesReadsAnOverlappingOperandFirst) {
  const auto train = [](const Tensor& target, const Tensor& batch) {
    Op("batch_norm")
        .into(target, batch, ops::ones(40), ops::ones(40), ops::ones(40), ops::ones(40), true);
    return floats(target);
  };
  const Tensor square = counting({40, 40});
  const auto expected = train(ops::ones({40, 40}), square);
  EXPECT_THAT(train(ops::transpose(square, {1, 0}), square),
              testing::Pointwise(testing::FloatNear(1e-5), expected));
}

TEST(Writing, UpdatesNothingIfATargetIsRefused) {
  const Tensor mean = ops::ones(2);
  EXPECT_ERROR(Op("batch_norm")
                   .into(ops::ones(5), counting({3, 2}), mean, ops::ones(2), ops::ones(2),
                         ops::ones(2), true),
               "the result has shape [3, 2]");
  EXPECT_THAT(floats(mean), ElementsAre(1, 1));
}

TEST(Writing, InPlaceAllocatesNothing) {
  const Tensor values = counting({1000}) - 998;
  const uint64_t before = Context::current().counter(OD_COUNT_ALLOCATED_BYTES);
  EXPECT_EQ(ops::relu(values, true).get(), values.get());
  EXPECT_EQ(Context::current().counter(OD_COUNT_ALLOCATED_BYTES), before);
  EXPECT_EQ(ops::sum(values).item<float>(), 1);
}

TEST(Writing, IntoAViewLeavesTheGapsAlone) {
  const Tensor matrix = counting({2, 3});
  ops::assign(ops::index_axis(matrix, 1, 1), -1);
  Op("add").into(ops::index_axis(matrix, 1, 2), Tensor::from({10, 20}), 1);
  EXPECT_THAT(floats(matrix), ElementsAre(0, -1, 11, 3, -1, 21));
}

TEST(Writing, ThatFailsChangesNothing) {
  const Tensor stored = ops::ones(1);
  const Tensor repeated = ops::broadcast_to(stored, 4);
  EXPECT_ERROR(Op("add").into(repeated, repeated, 1), "repeats its elements");
  EXPECT_THAT(floats(stored), ElementsAre(1));

  const Tensor integers = Tensor::from({8, 6});
  EXPECT_ERROR(Op("floor_divide").into(integers, integers, Tensor::from({2, 0})), "by zero");
  EXPECT_ERROR(Op("add").into(integers, integers, 0.5),
               "the result is float32, and the tensor to write it into is int32");
  EXPECT_ERROR(Op("add").into(integers, ops::ones(3, int32), 1), "the result has shape [3]");
  EXPECT_THAT(integers.to_vector<int32_t>(), ElementsAre(8, 6));
}

TEST(Writing, RefusesAReadOnlyTensorEvenWithAPlanAtHand) {
  ops::relu(counting({2}), true);
  EXPECT_ERROR(ops::relu(counting({2}).as_constant(), true), "read-only");
}

}  // namespace
}  // namespace opdock::test
