"""`jet` and `derivative`, against PyTorch's autograd, mpmath and differences of the op itself."""

import math

import mpmath
import numpy as np
import opdock
import pytest
import torch
from opdock import ops

from .specs import SPECS

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")
F = torch.nn.functional


def by_autograd(function, primals, series):
    """Repeated derivatives of the function along the polynomial that has those series."""

    def along(t):
        return function(
            *(
                torch.tensor(primal)
                + sum(
                    torch.tensor(rate) * t ** (k + 1) / math.factorial(k + 1)
                    for k, rate in enumerate(rates)
                )
                for primal, rates in zip(primals, series, strict=True)
            )
        )

    t = torch.zeros((), dtype=torch.float64, requires_grad=True)
    found, value = [], along(t)
    for element in value.flatten():
        found.append([])
        for _ in series[0]:
            (element,) = torch.autograd.grad(element + 0 * t**9, t, create_graph=True)
            found[-1].append(element.item())
    return value.detach().numpy(), np.array(found).T.reshape(-1, *value.shape)


FUNCTIONS = {
    "matmul": ([(2, 3), (3, 2)], lambda a, b: (a @ b) @ (a @ b), None),
    "sums": ([(2, 3)], lambda a: (a * a).sum(1).cumsum(0) * a.mean(), None),
    "extremes": ([(2, 3)], lambda a: a.amax(1) * a.amin(), None),
    "shapes": ([(2, 3)], lambda a: a.T.reshape(6)[::2].tile((2,)).roll(1, 0).exp(), None),
    "indices": ([(3, 2)], lambda a: a[[2, 0, 0]].sin().tril(), None),
    "variance": ([(2, 4)], lambda a: ops.var(a, 1), lambda a: a.var(1, correction=0)),
    "logsumexp": ([(2, 3)], lambda a: a.logsumexp(1), None),
    "softmax": ([(2, 3)], lambda a: a.softmax(-1), None),
    "norm": ([(2, 3)], lambda a: a.norm(), None),
    "complex": ([(3,), (3,)], lambda a, b: (a + 1j * b).log().abs(), None),
    "sort": ([(4,)], lambda a: a.sort()[0].cumsum(0).sin(), None),
    "cat": (
        [(2,), (3,)],
        lambda a, b: ops.cat([a * a, ops.ones(1), b]),
        lambda a, b: torch.cat([a * a, torch.ones(1), b]),
    ),
    "einsum": (
        [(2, 3), (3,)],
        lambda a, b: ops.einsum("ij,j,j->i", a, b, b),
        lambda a, b: a @ (b * b),
    ),
    "layer_norm": (
        [(2, 4), (4,)],
        lambda a, w: ops.layer_norm(a, (4,), w),
        lambda a, w: (
            (a - a.mean(1, True)) / (a.var(1, correction=0, keepdim=True) + 1e-5).sqrt() * w
        ),
    ),
    "conv": (
        [(1, 2, 3, 3), (2, 2, 2, 2), (2,)],
        lambda *a: ops.conv2d(*a).tanh(),
        lambda *a: F.conv2d(*a).tanh(),
    ),
    "pools": (
        [(1, 1, 4, 4)],
        lambda a: ops.max_pool2d(a, 2) * ops.avg_pool2d(a, 2, 2),
        lambda a: F.max_pool2d(a, 2) * F.avg_pool2d(a, 2),
    ),
    "masked_select": ([(6,)], lambda a: a.masked_select(a > 0).exp(), None),
    "stop_gradient": (
        [(3,)],
        lambda a: a * ops.stop_gradient(a * a),
        lambda a: a * (a * a).detach(),
    ),
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_functions_of_several_ops_match_autograd(name):
    shapes, ours, theirs = FUNCTIONS[name]
    rng = np.random.default_rng(0)
    primals = [rng.normal(size=shape) for shape in shapes]
    series = [rng.normal(size=(3, *shape)) for shape in shapes]
    expected = by_autograd(theirs or ours, primals, series)
    for own, other in zip(ops.jet(ours, primals, series), expected, strict=True):
        np.testing.assert_allclose(own, other, rtol=1e-9, atol=1e-11)


def operands_of(op):
    types = {
        name: it if isinstance(it, str) else it["type"] for name, it in SPECS[op]["args"].items()
    }
    return [name for name, kind in types.items() if kind in ("tensor", "operand")]


# What they take besides their varying operands, which are from 0.1 to 0.9.
CALLS = {
    "acosh": lambda x: ops.acosh(x + 1),
    "cast": lambda x: ops.cast(x, opdock.float64),
    "igamma": lambda x: ops.igamma(ops.full((), 2.5, dtype=opdock.float64), x),
    "igammac": lambda x: ops.igammac(ops.full((), 2.5, dtype=opdock.float64), x),
    "polygamma": lambda x: ops.polygamma(opdock.tensor(2), x),
    "zeta": lambda x: ops.zeta(2.5, x),
    "where": lambda x, y: ops.where(x > y, x * x, y),
    "select": lambda x, y: ops.select(x > y, x * x, y),
    "masked_fill": lambda x: ops.masked_fill(x * x, x > 0.5, 2.0),
    "threshold": lambda x: ops.threshold(x, 0.5, 2.0),
    "clamp": lambda x: ops.clamp(x * x, 0.2, 0.6),
}


def formula_of(op):
    """A function of float64 tensors and their number, or None if the op gives no floats."""
    if op in CALLS:
        return CALLS[op], CALLS[op].__code__.co_argcount
    count = sum(name in SPECS[op]["examples"][0] for name in operands_of(op))
    try:
        result = getattr(ops, op)(*[ops.ones(1, opdock.float64)] * count)
    except TypeError as error:
        if "must be" not in str(error):
            raise
        return None
    return (getattr(ops, op), count) if result.dtype.name in ("float64", "complex128") else None


@pytest.mark.parametrize("op", [op for op, spec in SPECS.items() if spec["kind"] == "formula"])
def test_each_formula_matches_its_own_differences(op):
    if not (found := formula_of(op)):
        pytest.skip("it gives no floats of floats, so it has no derivative")
    function, count = found
    rng = np.random.default_rng(1)
    primals, rates = rng.uniform(0.1, 0.9, (2, count, 5))
    # The polynomial through the op's values at points on both sides has nearly its derivatives.
    steps = np.linspace(-1, 1, 9)
    values = [
        function(*map(opdock.tensor, primals + 0.004 * step * rates)).asnumpy() for step in steps
    ]
    fitted = np.polynomial.polynomial.polyfit(steps, np.array(values), 8)
    series = [np.stack([rate, 0 * rate, 0 * rate]) for rate in rates]
    value, derivatives = ops.jet(function, list(primals), series)
    np.testing.assert_array_equal(value, values[4])
    for order, own in enumerate(derivatives, 1):
        expected = fitted[order] * math.factorial(order) / 0.004**order
        np.testing.assert_allclose(own, expected, rtol=1e-5, atol=1e-5 * max(1, *abs(values[4])))


AT_ZERO = {
    "logsigmoid": lambda x: -mpmath.log1p(mpmath.exp(-x)),
    "mish": lambda x: x * mpmath.tanh(mpmath.log1p(mpmath.exp(x))),
    "silu": lambda x: x / (1 + mpmath.exp(-x)),
    "gelu": lambda x: x * mpmath.ncdf(x),
    "sinc": mpmath.sincpi,
    "asinh": mpmath.asinh,
    "tanhshrink": lambda x: x - mpmath.tanh(x),
    "bessel_i0": lambda x: mpmath.besseli(0, x),
    "bessel_i1": lambda x: mpmath.besseli(1, x),
    "bessel_j0": lambda x: mpmath.besselj(0, x),
    "bessel_j1": lambda x: mpmath.besselj(1, x),
}


@pytest.mark.parametrize("op", AT_ZERO)
def test_smooth_functions_are_right_where_their_formulas_have_cases(op):
    points = [0.0, 1e-9, -0.3, 1.5, -5.0]
    for order in (1, 2, 3, 8):
        own = ops.derivative(op, np.array(points), order)[1]
        with mpmath.workdps(60):
            expected = [float(mpmath.diff(AT_ZERO[op], point, order)) for point in points]
        np.testing.assert_allclose(own, expected, rtol=1e-9, atol=1e-11)


def test_a_tie_between_operands_is_no_kink_of_a_smooth_function():
    series = np.array([[1.0], [0.0]]), np.zeros((2, 1))
    _, derivatives = ops.jet(ops.logaddexp, (np.ones(1), np.ones(1)), series)
    np.testing.assert_allclose(derivatives, [[0.5], [0.25]])


def test_a_kink_gives_the_derivative_from_the_right():
    _, derivatives = ops.jet(ops.relu, np.zeros(2), np.array([2.0, -2.0]))
    assert derivatives.tolist() == [[2, 0]]


def test_what_stands_still_passes_on_zeros_whatever_the_slope():
    assert ops.derivative(lambda a: a.clamp(-1, 1).acos(), np.array([2.0]), 2)[1].tolist() == [0]
    assert ops.derivative(lambda a: ops.relu(a).norm(), -np.ones(2), 1)[1].item() == 0
    _, series = ops.jet(ops.pow, (np.array(-3.0), np.array(2.0)), (np.array(1.0), np.array(0.0)))
    assert series.tolist() == [-6]


@pytest.mark.parametrize(
    ("op", "point", "exact"),
    [("sigmoid", 17, mpmath.sigmoid), ("tanh", 10, mpmath.tanh), ("elu", -20, mpmath.expm1)],
)
def test_derivatives_in_a_tail_do_not_cancel(op, point, exact):
    for order in (1, 2, 3):
        with mpmath.workdps(60):
            expected = float(mpmath.diff(exact, point, order))
        own = ops.derivative(op, opdock.tensor(point), order)[1].item()
        assert own == pytest.approx(expected, rel=1e-5, abs=0)


def test_the_exponential_distribution_has_density_one_at_zero():
    assert ops.derivative(lambda x: ops.igamma(ops.ones(1), x), ops.zeros(1), 1)[1].item() == 1


def test_a_polynomial_ends_in_zeros_at_zero():
    found = [ops.derivative(lambda x: x**3, opdock.tensor(0), k)[1].item() for k in range(1, 7)]
    assert found == [0, 0, 6, 0, 0, 0]


def test_a_high_order_is_right():
    own = ops.derivative(lambda x: 1 / (1 - x), np.array(0.5), 100)[1].item()
    assert own == pytest.approx(math.factorial(100) * 2.0**101, rel=1e-12)


def test_each_result_has_its_series_and_a_constant_has_zeros():
    x = opdock.tensor([1.0, 2.0])
    values, series = ops.derivative(lambda a, b: (a * b, ops.ones(2), a), (x, x), 1)
    assert [each.tolist() for each in values] == [[1, 4], [1, 1], [1, 2]]
    assert [each.tolist() for each in series] == [[2, 4], [0, 0], [1, 1]]


def test_one_tensor_may_be_two_primals_with_different_series():
    x = opdock.tensor([3.0])
    assert ops.jet(ops.sub, (x, x), (x * 2, x))[1].tolist() == [[3]]


def test_a_derivative_can_be_differentiated():
    inner = lambda x: ops.derivative(ops.sin, x, 1)[1]  # noqa: E731
    assert ops.derivative(inner, np.array(0.5), 2)[1].item() == pytest.approx(-math.cos(0.5))


def test_a_write_in_the_function_leaves_the_primal_alone():
    def function(x):
        x *= x
        return x

    x = opdock.tensor([3.0])
    assert ops.derivative(function, x, 1)[1].tolist() == [6]
    assert x.tolist() == [3]


def test_a_graph_records_derivatives_and_reads_parameters_anew():
    weight, graph = opdock.Parameter([2.0]), opdock.Graph()
    x = graph.input("x", opdock.float32, (1,))
    graph.output("y", ops.derivative(lambda a: (a * weight) ** 3, x, 2)[1])
    model = graph.prepare()
    assert model.run(opdock.tensor([1.0]))[0].tolist() == [48]
    weight.set_data([1.0])
    assert model.run(opdock.tensor([2.0]))[0].tolist() == [12]


def test_stop_gradient_takes_any_value():
    result = ops.stop_gradient((opdock.tensor([1]), {"rate": 3.0}))
    assert (result[0].tolist(), result[1]) == ([1], {"rate": 3.0})


def test_an_op_without_a_rule_may_work_on_constants():
    own = ops.derivative(
        lambda x: x * ops.cumprod(ops.stop_gradient(x), 0), np.array([2.0, 3.0]), 1
    )
    assert own[1].tolist() == [2, 6]


STATE = opdock.Parameter([0.0, 0.0])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((lambda x: ops.cumprod(x, 0), 1), "cumprod: there is no rule"),
        ((lambda x: ops.igamma(x, x), 1), "igamma by its first operand"),
        ((lambda x: ops.assign(STATE, x), 1), "stores a value"),
        ((lambda x: 3, 1), "must give tensors"),
        ((ops.sin, 0), "order must be at least 1"),
        ((ops.sin, 10**9), "from 1 to 1000"),
        (("sine", 1), "did you mean"),
    ],
)
def test_what_cannot_be_differentiated_is_named(arguments, message):
    with pytest.raises(Exception, match=message):
        ops.derivative(arguments[0], opdock.tensor([1.0, 2.0]), arguments[1])


def test_series_must_fit_their_primals():
    x = opdock.tensor([1.0, 2.0])
    with pytest.raises(ValueError, match=r"a series has shape \[3\]"):
        ops.jet(ops.sin, x, ops.ones(3))
    with pytest.raises(ValueError, match="differ in their first sizes"):
        ops.jet(ops.add, (x, x), (ops.ones((2, 2)), ops.ones((3, 2))))
    with pytest.raises(ValueError, match="2 primals and 1 series"):
        ops.jet(ops.add, (x, x), x)
