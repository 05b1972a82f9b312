// The derivatives of the smooth base functions.
#pragma once

#include "core/taylor/series.hpp"

namespace opdock::core::taylor {

/// The partial derivative of `result = function(x, y)` by `x` if `place` is 0, and else by `y`.
/// It throws where that is no closed form of base functions.
Series slope(od_function function, int place, Series x, Series y, Series result);

/// As the op. Its formula has a case for zero, and beside zero that formula's derivatives cancel.
Series sinc(Series x);

}  // namespace opdock::core::taylor
