import numpy as np
from case import Case, alike, like_numpy, renamed
from operands import define

define(
    divisors=lambda d: d.random.integers(1, 100, d.shape, np.int32),
    shifts=lambda d: d.random.integers(0, 16, d.shape, np.int32),
    other_mask=lambda d: d.y > 0,
    other_complexes=lambda d: d.y + 1j * d.z,
)


def by_operator(op: str, statement: str, variant: str) -> Case:
    return Case(op, statement, statement, statement, variant)


ARITHMETIC = [
    alike("add", "x, y", "np.add(x, y)"),
    Case("add", "ops.add(x, row)", "torch.add(x, row)", "np.add(x, row)", "broadcast"),
    alike("sub", "x, y", "np.subtract(x, y)"),
    alike("mul", "x, y", "np.multiply(x, y)"),
    Case("mul", "ops.mul(x, 1.5)", "torch.mul(x, 1.5)", "np.multiply(x, 1.5)", "scalar"),
    by_operator("mul", "complexes * other_complexes", "complex64"),
    alike("div", "x, positive", "np.divide(x, positive)"),
    alike("subtract", "x, y, alpha=2", "x - 2 * y"),
    alike("neg", "x", "np.negative(x)"),
    *like_numpy("x", "abs", "square", "reciprocal", "positive"),
    by_operator("abs", "abs(complexes)", "complex64"),
    renamed("inv", "x", "torch.reciprocal", "np.reciprocal"),
    alike("addcmul", "x, y, z", "x + y * z"),
    alike("addcdiv", "x, y, positive", "x + y / positive"),
    alike("lerp", "x, y, unit", "x + unit * (y - x)"),
    Case("xdivy", "ops.xdivy(x, y)", "torch.where(x == 0, 0, x / y)", "np.where(x == 0, 0, x / y)"),
    *(
        Case(op, f"ops.{op}((x, y, z))", "x + y + z", "x + y + z")
        for op in ("addn", "accumulate_n")
    ),
]

DIVISION = [
    *like_numpy("x, positive", "floor_divide", "fmod", "remainder"),
    by_operator("floor_divide", "integers // divisors", "int32"),
    by_operator("remainder", "integers % divisors", "int32"),
    renamed("floor_mod", "x, positive", "torch.remainder", "np.remainder"),
    renamed("truncate_mod", "x, positive", "torch.fmod", "np.fmod"),
    Case(
        "truncate_div",
        "ops.truncate_div(x, positive)",
        "torch.div(x, positive, rounding_mode='trunc')",
        "np.trunc(x / positive)",
    ),
    *like_numpy("integers, divisors", "gcd", "lcm"),
    *like_numpy("x", "floor", "ceil", "trunc", "round"),
    alike("frac", "x", "x - np.trunc(x)"),
]

SIGNS_AND_LIMITS = [
    *like_numpy("x", "sign", "signbit", "nan_to_num"),
    alike("sgn", "x", "np.sign(x)"),
    *like_numpy("x, y", "copysign", "heaviside", "nextafter", "maximum", "minimum", "fmax"),
    alike("clamp", "x, -1, 1", "np.clip(x, -1, 1)"),
    renamed("clip_by_value", "x, -1, 1", "torch.clamp", "np.clip"),
    Case("eps", "ops.eps(x)", "torch.full_like(x, 2**-23)", "np.full_like(x, 2**-23)"),
]

COMPLEX = [
    *(alike(op, "complexes", f"complexes.{op}") for op in ("real", "imag")),
    renamed("conj", "complexes", "torch.conj_physical", "np.conj"),
    *like_numpy("complexes", "angle", "isreal"),
    alike("polar", "positive, x", "positive * np.exp(1j * x)"),
]

COMPARISONS = [
    *(
        renamed(op, "x, y", f"torch.{short}", f"np.{long}")
        for short, long in {
            "eq": "equal",
            "le": "less_equal",
            "gt": "greater",
            "ge": "greater_equal",
        }.items()
        for op in (short, long)
    ),
    alike("ne", "x, y", "np.not_equal(x, y)"),
    *like_numpy("x, y", "less", "isclose"),
    Case(
        "approximate_equal", "ops.approximate_equal(x, y)", "abs(x - y) < 1e-5", "abs(x - y) < 1e-5"
    ),
    *like_numpy("x", "isnan", "isinf", "isfinite", "isneginf", "isposinf"),
]

LOGIC = [
    *like_numpy("mask, other_mask", "logical_and", "logical_or", "logical_xor"),
    *like_numpy("mask", "logical_not"),
    *like_numpy("mask, x, y", "where"),
    renamed("select", "mask, x, y", "torch.where", "np.where"),
    alike("masked_fill", "x, mask, 2.0", "np.where(mask, 2.0, x)"),
    *like_numpy("integers, divisors", "bitwise_and", "bitwise_or", "bitwise_xor"),
    *like_numpy("integers, shifts", "bitwise_left_shift", "bitwise_right_shift"),
    renamed("invert", "integers", "torch.bitwise_not", "np.invert"),
    renamed("population_count", "integers", None, "np.bitwise_count"),
    Case("cast", "ops.cast(x, half)", "x.to(half)", "x.astype(half)", "float16", 0),
    Case("cast", "ops.cast(x, integer)", "x.to(integer)", "x.astype(integer)", "int32", 0),
]

CASES = ARITHMETIC + DIVISION + SIGNS_AND_LIMITS + COMPLEX + COMPARISONS + LOGIC
