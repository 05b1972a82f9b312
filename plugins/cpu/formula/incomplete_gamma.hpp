// The regularised incomplete gamma functions, for every argument.
#pragma once

namespace opdock::cpu {

double lower_gamma(double a, double x);
double upper_gamma(double a, double x);

}  // namespace opdock::cpu
