#include "opdock/args/primitives/random.hpp"

#include "opdock/args/primitives/candidates.hpp"
#include "registry/rules/rules.hpp"

namespace opdock::rules {
namespace {

void check_stream(int64_t stream) {
  require(stream <= UINT32_MAX, "the stream or offset must be below 2^32, not ", stream);
}

}  // namespace

void random_uniform(const Schema& /*op*/, Values args, Inference& inference) {
  const args::RandomUniform uniform(args);
  check_stream(uniform.stream());
  inference.outputs[0] = {uniform.dtype(), Dims(uniform.shape())};
}

void random_integers(const Schema& /*op*/, Values args, Inference& inference) {
  const args::RandomIntegers integers(args);
  check_stream(integers.stream());
  require(integers.highest().tag <= OD_TAG_UINT && real_of(integers.highest()) >= 0,
          "highest must be an integer that is not negative");
  inference.outputs[0] = {uint64, Dims(integers.shape())};
}

void random_bits(const Schema& /*op*/, Values args, Inference& inference) {
  const args::RandomBits bits(args);
  require(bits.chance() >= 0 && bits.chance() <= 1, "chance must be from 0 to 1, not ",
          bits.chance());
  require(bits.seed() || bits.offset() == 0, "an offset needs a seed");
  inference.outputs = {TensorType{uint8, Dims(bits.shape())}, TensorType{int64, Dims()},
                       TensorType{int64, Dims()}};
}

void random_classes(const Schema& /*op*/, Values args, Inference& inference) {
  const args::RandomClasses classes(args);
  require(agree(classes.end().count(), 1), "end must be one value, and its shape is ",
          classes.end().sizes());
  inference.outputs = {TensorType{int64, Dims{classes.count()}}, TensorType{int64, Dims()}};
}

void random_draw(const Schema& op, Values args, Inference& inference) {
  check_stream(args::RandomDraw(args).stream());
  same_as_input(op, args, inference);
}

}  // namespace opdock::rules
