// For each primitive, the steps that compute one signature of it.
#pragma once

#include "plugins/device/backend.hpp"

namespace opdock::device {

Steps plan_full(Setup& setup);
Steps plan_iota(Setup& setup);
Steps plan_map(Setup& setup);
Steps plan_copy(Setup& setup);
Steps plan_cat(Setup& setup);
Steps plan_gather(Setup& setup);
Steps plan_argwhere(Setup& setup);
Steps plan_reduce(Setup& setup);
Steps plan_arg_reduce(Setup& setup);
Steps plan_stable_sort(Setup& setup);
Steps plan_matmul(Setup& setup);
Steps plan_conv(Setup& setup);
Steps plan_pool(Setup& setup);

}  // namespace opdock::device
