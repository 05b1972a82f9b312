// The whole C++ interface of opdock. It is header-only, over the C function table.
#pragma once

#include "opdock/call.hpp"       // IWYU pragma: export
#include "opdock/graph.hpp"      // IWYU pragma: export
#include "opdock/operators.hpp"  // IWYU pragma: export
#include "opdock/ops.hpp"        // IWYU pragma: export
#include "opdock/query.hpp"      // IWYU pragma: export
#include "opdock/runtime.hpp"    // IWYU pragma: export
#include "opdock/sparse.hpp"     // IWYU pragma: export
#include "opdock/stream.hpp"     // IWYU pragma: export
#include "opdock/tensor.hpp"     // IWYU pragma: export
