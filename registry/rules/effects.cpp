#include "registry/rules/rules.hpp"

namespace opdock::rules {

void no_result(const Schema& /*op*/, Values /*args*/, Inference& inference) {
  inference.outputs[0] = {bool_, Dims{0}};
}

void group_place(const Schema& /*op*/, Values /*args*/, Inference& inference) {
  inference.outputs[0] = {int64, Dims{2}};
}

}  // namespace opdock::rules
