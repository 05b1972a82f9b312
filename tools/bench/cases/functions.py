from case import Case, alike, like_numpy, renamed
from operands import define

define(
    centred=lambda d: 2 * d.unit - 1,
    above_one=lambda d: d.positive + 1,
    spread=lambda d: 3 * d.positive,
)


def window(op: str, numpy: str | None, dtype: str) -> Case:
    return Case(
        op, f"ops.{op}(count, False)", f"torch.{op}(count, False, dtype=torch.{dtype})", numpy
    )


CASES = [
    *like_numpy("x", "exp", "exp2", "expm1", "sin", "cos", "tan", "atan", "sinc"),
    *like_numpy("x", "sinh", "cosh", "asinh", "deg2rad", "rad2deg"),
    *like_numpy("positive", "log", "log2", "log10", "log1p", "sqrt"),
    *like_numpy("centred", "asin", "acos", "atanh"),
    *like_numpy("above_one", "acosh"),
    *like_numpy("x, y", "atan2", "hypot", "logaddexp", "logaddexp2"),
    *like_numpy("positive, y", "pow", "float_power"),
    alike("rsqrt", "positive", "1 / np.sqrt(positive)"),
    alike("ldexp", "x, shifts", "np.ldexp(x, shifts)"),
    alike("logit", "unit", "scipy.special.logit(unit)"),
    alike("xlogy", "x, positive", "scipy.special.xlogy(x, positive)"),
    Case("tanhshrink", "ops.tanhshrink(x)", "F.tanhshrink(x)", "x - np.tanh(x)"),
    *(alike(op, "x", f"scipy.special.{op}(x)") for op in ("erf", "erfc", "i0")),
    alike("erfinv", "centred", "scipy.special.erfinv(centred)"),
    alike("digamma", "positive", "scipy.special.digamma(positive)"),
    # SciPy's forms of these four take seconds.
    alike("polygamma", "1, positive", None),
    renamed("zeta", "above_one, positive", "torch.special.zeta", None),
    *(alike(op, "above_one, unit", None) for op in ("igamma", "igammac")),
    alike("mvlgamma", "above_one, 2", "scipy.special.multigammaln(above_one, 2)"),
    *(
        renamed(f"bessel_{name}", "spread", f"torch.special.{torch}", f"scipy.special.{name}")
        for n in "01"
        for name, torch in {
            f"i{n}": f"i{n}",
            f"i{n}e": f"i{n}e",
            f"j{n}": f"bessel_j{n}",
            f"y{n}": f"bessel_y{n}",
            f"k{n}": f"modified_bessel_k{n}",
            f"k{n}e": f"scaled_modified_bessel_k{n}",
        }.items()
    ),
    window("bartlett_window", "np.bartlett(count)", "float32"),
    window("blackman_window", "np.blackman(count)", "float32"),
    window("hamming_window", "np.hamming(count)", "float32"),
    window("hann_window", "np.hanning(count)", "float64"),
    window("kaiser_window", None, "float64"),
]
