// The polynomials of the elementary functions, as tools/fit_series.py prints them.
#pragma once

#include "plugins/cpu/formula/series.hpp"

namespace opdock::cpu::series {

// NOLINTBEGIN(modernize-use-std-numbers): a coefficient may be near such a number
/// (sin(x) - x) / x^3, where u = x^2, for u from 0 to 0.64.
inline constexpr Series<float, 3> kSin{0, {-0.166666644F, 0.00833270413F, -0.000195785074F}};

/// (cos(x) - 1) / x^2, where u = x^2, for u from 0 to 0.64.
inline constexpr Series<float, 4> kCos{
    0, {-0.500000000F, 0.0416666488F, -0.00138874907F, 2.44512483e-05F}};

/// (asin(x) - x) / x^3, where u = x^2, for u from 0 to 0.25.
inline constexpr Series<float, 5> kAsin{
    0, {0.166666728F, 0.0749880918F, 0.0450107001F, 0.0264942768F, 0.0382064521F}};

/// (atan(x) - x) / x^3, where u = x^2, for u from 0 to 1.
inline constexpr Series<float, 9> kAtan{
    0,
    {-0.333333320F, 0.199997660F, -0.142791109F, 0.110379943F, -0.0867317087F, 0.0628436091F,
     -0.0362701742F, 0.0137502842F, -0.00244703119F}};

/// (2^u - 1) / u, for u from -0.5 to 0.5.
inline constexpr Series<float, 6> kExp2{
    0,
    {0.693147188F, 0.240226509F, 0.0555035710F, 0.00961805667F, 0.00133908674F, 0.000154614475F}};

/// (2^u - 1) / u, for u from -0.5 to 0.5.
inline constexpr Series<double, 8> kWideExp2{
    0,
    {0.6931471805568316, 0.24022650695812972, 0.05550410906331985, 0.009618129159408056,
     0.0013333478467158547, 0.00015403455848056116, 1.5303702451919612e-05, 1.325522588388635e-06}};

/// log2((1 + x) / (1 - x)) / x, where u = x^2, for u from 0 to 0.04.
inline constexpr Series<double, 6> kWideLog2{
    0,
    {2.885390081777429, 0.9617966948190076, 0.5770777570370972, 0.41222606131631806,
     0.3192885560617732, 0.2907929471630833}};

// NOLINTEND(modernize-use-std-numbers)

}  // namespace opdock::cpu::series
