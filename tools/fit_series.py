"""Prints the cpu plugin's polynomials: python tools/fit_series.py elementary|special

The output, after clang-format, is plugins/cpu/formula/NAME_series.hpp. Each polynomial is the
function's Chebyshev series, cut where the rest is below a tolerance. It needs mpmath.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import mpmath as mp  # type: ignore[import-untyped,import-not-found,unused-ignore]

mp.mp.dps = 60
NODES = 64
Function = Callable[[Any], Any]


@dataclass(frozen=True)
class Series:
    name: str
    meaning: str
    function: Function
    low: float
    high: float
    # In the function's own units. Above 1e-9, the coefficients are floats.
    tolerance: float
    # Whether the powers are of the distance from the interval's middle, and not from zero.
    centred: bool = False

    def coefficients(self, centre: float) -> list[Any]:
        middle, radius = (mp.mpf(self.high) + self.low) / 2, (mp.mpf(self.high) - self.low) / 2
        angles = [mp.pi * (node + 0.5) / NODES for node in range(NODES)]
        values = [self.function(middle + radius * mp.cos(angle)) for angle in angles]
        weights = [
            mp.fdot(values, [mp.cos(order * angle) for angle in angles]) / NODES * min(order + 1, 2)
            for order in range(NODES)
        ]
        dropped = 0
        while (dropped := dropped + abs(weights[-1])) < self.tolerance:
            weights.pop()
        # Each Chebyshev polynomial in powers of u - centre, by the recurrence.
        slope, offset = 1 / radius, (centre - middle) / radius
        basis = [[1], [offset, slope]]
        while len(basis) < len(weights):
            terms = zip([0, *basis[-1]], [*basis[-1], 0], [*basis[-2], 0, 0], strict=True)
            basis.append([2 * (slope * up + offset * same) - old for up, same, old in terms])
        return [
            mp.fdot(weights[power:], [each[power] for each in basis[power:]])
            for power in range(len(weights))
        ]

    def source(self) -> str:
        centre = (self.low + self.high) / 2 if self.centred else 0
        kind, form = ("float", "{:#.9g}F") if self.tolerance > 1e-9 else ("double", "{!r}")
        numbers = [form.format(float(each)) for each in self.coefficients(centre)]
        return (
            f"/// {self.meaning}, for u from {self.low:g} to {self.high:g}.\n"
            f"inline constexpr Series<{kind}, {len(numbers)}> k{self.name}"
            f"{{{centre:g}, {{{', '.join(numbers)}}}}};\n"
        )


def of_root(function: Function) -> Function:
    return lambda u: function(mp.sqrt(u))


def odd_rest(function: Function) -> Function:
    return of_root(lambda x: (function(x) - x) / x**3)


def erfinv_ratio(u: Any) -> Any:
    x = mp.sqrt(-mp.expm1(-u))
    return mp.erfinv(x) / x


def erfinv_series(name: str, split: float, end: float, tolerance: float) -> list[Series]:
    meaning = "erfinv(x) / x, where {} = -log(1 - x^2)"
    near, far = meaning.format("u"), meaning.format("u^2")
    return [
        Series(f"{name}Near", near, erfinv_ratio, 0, split**2, tolerance, True),
        Series(f"{name}Far", far, lambda u: erfinv_ratio(u * u), split, end, 3 * tolerance, True),
    ]


def elementary() -> list[Series]:
    cosine = of_root(lambda x: (mp.cos(x) - 1) / x**2)
    logarithm = of_root(lambda x: mp.log((1 + x) / (1 - x), 2) / x)

    def growth(u: Any) -> Any:
        return (2**u - 1) / u

    return [
        Series("Sin", "(sin(x) - x) / x^3, where u = x^2", odd_rest(mp.sin), 0, 0.64, 3e-8),
        Series("Cos", "(cos(x) - 1) / x^2, where u = x^2", cosine, 0, 0.64, 2e-8),
        Series("Asin", "(asin(x) - x) / x^3, where u = x^2", odd_rest(mp.asin), 0, 0.25, 9e-8),
        Series("Atan", "(atan(x) - x) / x^3, where u = x^2", odd_rest(mp.atan), 0, 1, 3e-8),
        Series("Exp2", "(2^u - 1) / u", growth, -0.5, 0.5, 3e-8),
        Series("WideExp2", "(2^u - 1) / u", growth, -0.5, 0.5, 1e-10),
        Series("WideLog2", "log2((1 + x) / (1 - x)) / x, where u = x^2", logarithm, 0, 0.04, 2e-11),
    ]


def hankel(order: int, part: int) -> Function:
    """P or x Q, where J + iY is sqrt(2 / (pi x)) (P + iQ) exp(i (x - (2 order + 1) pi / 4))."""

    def function(u: Any) -> Any:
        x = 1 / mp.sqrt(u)
        wave = mp.besselj(order, x) + 1j * mp.bessely(order, x)
        ratio = wave * mp.sqrt(x) * mp.expj((2 * order + 1) * mp.pi / 4 - x) / mp.sqrt(2)
        return ratio.imag * x if part else ratio.real

    return function


def bessel(n: int) -> list[Series]:
    i, j, k, y = (partial(each, n) for each in (mp.besseli, mp.besselj, mp.besselk, mp.bessely))
    first, over = mp.mpf(1) / 2**n, " / x" * n
    near: dict[str, tuple[str, Function, float, float, bool]] = {
        "I": (
            f"(I{n}(x){over} - {0.5**n:g}) / x^2",
            lambda x: (i(x) / x**n - first) / x**2,
            64,
            1e-18,
            False,
        ),
        "J": (
            f"(J{n}(x){over} - {0.5**n:g}) / x^2",
            lambda x: (j(x) / x**n - first) / x**2,
            16,
            1e-18,
            True,
        ),
        "K": (
            f"(K{n}(x) {'+-'[n]} log(x) I{n}(x){' - 1 / x' * n}){over}",
            lambda x: (k(x) + (-1) ** n * mp.log(x) * i(x) - n / x) / x**n,
            1,
            1e-17,
            False,
        ),
        "Y": (
            f"(Y{n}(x) - 2 / pi (log(x) J{n}(x){' - 1 / x' * n})){over}",
            lambda x: (y(x) - 2 / mp.pi * (mp.log(x) * j(x) - n / x)) / x**n,
            16,
            1e-17,
            True,
        ),
    }
    return [
        *(
            Series(
                f"{letter}{n}Near",
                f"{meaning}, where u = x^2",
                of_root(function),
                0,
                end,
                tolerance,
                centred,
            )
            for letter, (meaning, function, end, tolerance, centred) in near.items()
        ),
        Series(
            f"I{n}Far",
            f"I{n}(x) sqrt(x) / exp(x), where u = 1 / x",
            lambda u: i(1 / u) * mp.exp(-1 / u) / mp.sqrt(u),
            0,
            0.125,
            3e-17,
            True,
        ),
        Series(
            f"K{n}Far",
            f"K{n}(x) sqrt(x) exp(x), where u = 1 / sqrt(x)",
            lambda u: k(u**-2) * mp.exp(u**-2) / u,
            0,
            1,
            6e-17,
            True,
        ),
        Series(
            f"P{n}",
            f"Hankel's P{n}(x) / sqrt(pi), where u = 1 / x^2",
            hankel(n, 0),
            0,
            0.0625,
            6e-17,
            True,
        ),
        Series(
            f"Q{n}",
            f"Hankel's Q{n}(x) x / sqrt(pi), where u = 1 / x^2",
            hankel(n, 1),
            0,
            0.0625,
            2e-16,
            True,
        ),
    ]


def special() -> list[Series]:
    def stirling(u: Any) -> Any:
        x = 1 / mp.sqrt(u)
        return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)

    def digamma_rest(u: Any) -> Any:
        x = 1 / mp.sqrt(u)
        return (mp.digamma(x) - mp.log(x) + 0.5 / x) / u

    return [
        *erfinv_series("Erfinv", 2.5, 6.25, 3e-17),
        *erfinv_series("FloatErfinv", 2.25, 4, 3e-8),
        Series(
            "LgammaNear", "lgamma(2 + u) / u", lambda u: mp.loggamma(2 + u) / u, -0.5, 0.5, 1e-17
        ),
        Series(
            "LgammaFar",
            "x times the error of Stirling's lgamma(x), where u = 1 / x^2",
            stirling,
            0,
            0.018,
            1e-15,
        ),
        Series("DigammaNear", "digamma(2 + u)", lambda u: mp.digamma(2 + u), -0.5, 0.5, 2e-17),
        Series(
            "DigammaFar",
            "(digamma(x) - log(x) + 0.5 / x) / u, where u = 1 / x^2",
            digamma_rest,
            0,
            0.018,
            1e-15,
        ),
        *bessel(0),
        *bessel(1),
    ]


def main(name: str) -> None:
    print(f"// The polynomials of the {name} functions, as tools/fit_series.py prints them.")
    print('#pragma once\n\n#include "plugins/cpu/formula/series.hpp"\n')
    print("namespace opdock::cpu::series {\n")
    print("// NOLINTBEGIN(modernize-use-std-numbers): a coefficient may be near such a number")
    for series in {"elementary": elementary, "special": special}[name]():
        print(series.source())
    print("// NOLINTEND(modernize-use-std-numbers)\n\n}  // namespace opdock::cpu::series")


if __name__ == "__main__":
    main(sys.argv[1])
