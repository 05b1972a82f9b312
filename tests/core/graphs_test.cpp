// Recording graphs, and running them as models.
#include <thread>

#include "tests/support/runtimes.hpp"

namespace opdock::test {
namespace {

TEST(Graphs, NameEachValueByItsScopeAndOp) {
  const Graph graph;
  const Tensor input = graph.input("x", float32, {kUnknown, 3});
  const Using scope(graph.scope("block").scope("inner"));
  EXPECT_STREQ(ops::relu(input).symbol().name, "block/inner/relu");
  const Tensor second = ops::relu(input);
  EXPECT_STREQ(second.symbol().name, "block/inner/relu_1");
  EXPECT_STREQ(second.symbol().op->name, "relu");
  EXPECT_STREQ(ops::ones(2).symbol().op->name, "ones");
}

TEST(Graphs, KnowWhatCanBeKnownOfEachShape) {
  const Graph graph;
  const Tensor input = graph.input("x", int32, {kUnknown, 6});
  EXPECT_EQ(ops::sum(input, 0).view().sizes(), Dims{6});
  EXPECT_EQ(ops::sum(input, 0).dtype(), int64);
  EXPECT_EQ(ops::reshape(input, {-1, 2, 3}).view().sizes(), (Dims{kUnknown, 2, 3}));
  EXPECT_EQ(ops::matmul(input, counting({6, 4})).view().sizes(), (Dims{kUnknown, 4}));
  EXPECT_EQ(ops::squeeze(input).view().rank(), OD_UNKNOWN_RANK);
  EXPECT_ERROR(input.sizes(), "not known until the graph runs");
  EXPECT_ERROR(ops::matmul(input, counting({5, 4})),
               "matmul: inner sizes differ: input is [?, 6] and other is [5, 4]");
}

TEST(Graphs, RefuseTensorsOfAnotherOrAReleasedGraph) {
  const Graph graph;
  const Tensor own = graph.input("x", float32, {2});
  std::optional<Graph> other(std::in_place);
  const Tensor foreign = other->input("x", float32, {2});
  EXPECT_ERROR(own + foreign, "from outside this graph");
  other.reset();
  EXPECT_ERROR(ops::relu(foreign), "graph has been released");
}

TEST(Graphs, MakeOnesOfASymbolicShapeWithoutAWarning) {
  const TestRuntime runtime;
  const Graph graph;
  const Tensor like = ops::ones(ops::shape(graph.input("x", float32, {kUnknown, 3})), int32);
  const Tensor given = ops::ones(graph.input("shape", int64, {2}));
  EXPECT_EQ(like.view().sizes(), (Dims{kUnknown, 3}));
  EXPECT_EQ(like.dtype(), int32);
  EXPECT_EQ(given.view().sizes(), (Dims{kUnknown, kUnknown}));
  graph.output("like", like);
  graph.output("given", given);
  const Model model(graph);
  for (const int64_t rows : {2, 5, 0, 2}) {
    const std::vector<Tensor> outputs =
        model.run({counting({rows, 3}), Tensor::from<int64_t>({1, rows})});
    EXPECT_EQ(outputs[0].to_vector<int32_t>(), std::vector<int32_t>(rows * 3, 1));
    EXPECT_EQ(outputs[1].sizes(), (Dims{1, rows}));
  }
  EXPECT_THAT(runtime.warnings, IsEmpty());
}

TEST(Models, CheckTheirInputsAndNameTheNodeThatFails) {
  const Model model = model_of({kUnknown, 2}, [](const Tensor& x) {
    return ops::gather(ops::reshape(x, {-1, 4}), Tensor::from({1}), 0);
  });
  EXPECT_ERROR(model.run({}), "the model takes 1 inputs, not 0");
  EXPECT_ERROR(model.run({counting({2, 3})}), "input \"x\": its shape must be [?, 2], not [2, 3]");
  EXPECT_ERROR(model.run({ops::ones({2, 2}, int8)}), "input \"x\": it must be float32, not int8");
  EXPECT_ERROR(model.run({counting({3, 2})}), "node \"reshape\": reshape: input is [3, 2]");
  EXPECT_ERROR(model.run({counting({2, 2})}), "node \"gather\": gather: ");
  EXPECT_THAT(floats(model.run({counting({4, 2})})[0]), ElementsAre(4, 5, 6, 7));
}

TEST(Models, GiveOutputsThatShareNoMemory) {
  const Graph graph;
  const Tensor input = graph.input("x", float32, {2, 2});
  const Tensor doubled = input * 2;
  int index = 0;
  for (const Tensor& output :
       {input, doubled, doubled, ops::transpose(doubled, {1, 0}), counting({2, 2})}) {
    graph.output(std::to_string(index++), output);
  }
  const Model model(graph);
  const Tensor given = counting({2, 2});
  for (int run = 0; run < 2; ++run) {
    std::vector<float> second_elements;
    for (const Tensor& output : model.run({given})) {
      second_elements.push_back(std::exchange(output.values<float>()[1], -1));
    }
    EXPECT_THAT(second_elements, ElementsAre(1, 2, 2, 4, 1));
  }
}

TEST(Models, KeepTheValueThatATensorHadWhenItWasRecorded) {
  const Tensor weight = ops::ones(2);
  const Model model = model_of({2}, [&](const Tensor& x) { return x + weight; });
  ops::assign(weight, 100);
  EXPECT_THAT(floats(model.run({counting({2})})[0]), ElementsAre(1, 2));
}

TEST(Models, ReadAndWriteParametersInOrder) {
  const Tensor total = ops::zeros(2).as_parameter();
  const Model model = model_of({2}, [&](const Tensor& x) {
    const Tensor before = ops::reshape(total, {2});
    ops::assign(total, total + x);
    return ops::cat({before, total});
  });
  EXPECT_THAT(floats(model.run({ops::ones(2)})[0]), ElementsAre(0, 0, 1, 1));
  EXPECT_THAT(floats(model.run({counting({2})})[0]), ElementsAre(1, 1, 1, 2));
  EXPECT_THAT(floats(total), ElementsAre(1, 2));
}

TEST(Models, TreatAWriteToAValueAsANewValue) {
  const Model model = model_of({2}, [](const Tensor& x) {
    const Tensor before = x * 1;
    ops::relu(x, true);
    EXPECT_ERROR(ops::assign(ops::index_axis(x, 0, 0), 5),
                 "would not reach the tensor that it is a view of");
    return ops::cat({before, x});
  });
  const Tensor input = counting({2}) - 1;
  EXPECT_THAT(floats(model.run({input})[0]), ElementsAre(-1, 0, 0, 0));
  EXPECT_THAT(floats(input), ElementsAre(-1, 0));
}

TEST(Models, SplitWhereASizeDependsOnData) {
  const Model model = model_of({kUnknown}, [](const Tensor& x) {
    const Tensor kept = ops::masked_select(x * 2, x > 1);
    return ops::cat({kept + 1, ops::zeros(ops::argmax(x))});
  });
  EXPECT_THAT(floats(model.run({Tensor::from({0.0F, 3.0F, 2.0F})})[0]), ElementsAre(7, 5, 0));
  EXPECT_THAT(floats(model.run({Tensor::from({1.0F, 0.0F, 5.0F})})[0]), ElementsAre(11, 0, 0));
  EXPECT_THAT(floats(model.run({Tensor::from({1.0F})})[0]), IsEmpty());
}

TEST(Models, NeitherFoldNorDropNorReorderEffects) {
  const TestRuntime runtime({"vendor"});
  const Tensor constant = counting({1});
  const Model model = model_of({1}, [&](const Tensor& x) {
    const Tensor first = Op("vendor_count")(constant);
    Op("vendor_count")(x);
    return ops::cat({Op("vendor_count")(constant), first});
  });
  EXPECT_THAT(floats(model.run({constant})[0]), ElementsAre(3, 1));
  EXPECT_THAT(floats(model.run({constant})[0]), ElementsAre(6, 4));
}

TEST(Models, PackAWeightOnceForAllShapes) {
  const TestRuntime runtime({"vendor"});
  const Tensor weight = counting({2, 2});
  const Model model =
      model_of({kUnknown, 2}, [&](const Tensor& x) { return ops::matmul(x, weight * 2); });
  for (const int64_t rows : {1, 2, 3, 4}) {
    EXPECT_EQ(floats(model.run({ops::ones({rows, 2})})[0]).back(), 8);
  }
  EXPECT_EQ(runtime.context().counter(OD_COUNT_PACKS), 1);
}

TEST(Models, KeepABoundedNumberOfPlans) {
  const TestRuntime runtime;
  const Model model = model_of({kUnknown}, [](const Tensor& x) { return x + 1; });
  const auto plans_made_by = [&](int64_t size) {
    const uint64_t before = runtime.context().counter(OD_COUNT_PLANS);
    model.run({counting({size})});
    return runtime.context().counter(OD_COUNT_PLANS) - before;
  };
  for (int64_t size = 1; size <= 100; ++size) {
    EXPECT_EQ(plans_made_by(size), 1);
  }
  EXPECT_EQ(plans_made_by(90), 0);
  EXPECT_EQ(plans_made_by(1), 1);
}

TEST(Models, ReuseTheMemoryOfValuesThatAreDone) {
  constexpr int64_t kCount = 1 << 16;
  const Model model = model_of({kCount}, [](Tensor x) {
    for (int layer = 0; layer < 20; ++layer) {
      x = ops::cat({ops::slice_axis(x, 0, 1), ops::slice_axis(x, 0, 0, 1)});
    }
    return x;
  });
  const Tensor input = counting({kCount});
  const uint64_t before = Context::current().counter(OD_COUNT_ALLOCATED_BYTES);
  EXPECT_EQ(floats(model.run({input})[0]).front(), 20);
  EXPECT_LT(Context::current().counter(OD_COUNT_ALLOCATED_BYTES) - before,
            4 * kCount * sizeof(float));
}

TEST(Models, RunFromSeveralThreadsAtOnce) {
  const Model model =
      model_of({kUnknown}, [](const Tensor& x) { return ops::sum(ops::cat({x, x * 2})); });
  std::atomic<int> wrong = 0;
  std::vector<std::jthread> threads;
  for (int thread = 1; thread <= 4; ++thread) {
    threads.emplace_back([&, thread] {
      for (int run = 0; run < 100; ++run) {
        const int64_t count = 100'000 + (run % 5);
        wrong += model.run({ops::full(count, thread, float32)})[0].item<float>() ==
                         static_cast<float>(3 * count * thread)
                     ? 0
                     : 1;
      }
    });
  }
  threads.clear();
  EXPECT_EQ(wrong, 0);
}

TEST(Graphs, AreFunctionsToDifferentiate) {
  const TestRuntime runtime;
  const Graph cube;
  const Tensor input = cube.input("x", float32, {kUnknown});
  cube.output("y", input * input * input);
  const auto [values, derivatives] = ops::derivative(cube, counting({3}), 2);
  EXPECT_THAT(floats(values[0]), ElementsAre(0, 1, 8));
  EXPECT_THAT(floats(derivatives[0]), ElementsAre(0, 6, 12));
  EXPECT_ERROR(ops::derivative(cube, counting({3, 1}), 2), "input 0 of fn is float32 [?]");
}

}  // namespace
}  // namespace opdock::test
