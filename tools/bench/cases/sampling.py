from case import Case
from operands import define

define(
    rng=lambda d: d.random,
    rates=lambda d: 4 * abs(d.row) + 0.5,
    # Draws by rejection take the peers seconds at the usual size.
    fewer=lambda d: (d.height // 4, d.width),
)


def drawn(op: str, operands: str, torch: str | None, numpy: str | None = None) -> Case:
    return Case(op, f"ops.{op}({operands})", torch, numpy, tolerance=None)


UNIFORM, NORMAL = "rng.random(shape, np.float32)", "rng.standard_normal(shape, np.float32)"

CASES = [
    drawn("rand", "shape", "torch.rand(shape)", UNIFORM),
    drawn("rand_like", "x", "torch.rand_like(x)", UNIFORM),
    drawn("randn", "shape", "torch.randn(shape)", NORMAL),
    drawn("randn_like", "x", "torch.randn_like(x)", NORMAL),
    drawn("standard_normal", "shape", "torch.randn(shape)", NORMAL),
    drawn("normal", "shape, 1.0, 2.0", "torch.normal(1.0, 2.0, shape)", "rng.normal(1, 2, shape)"),
    drawn(
        "uniform", "shape, 1, 3", "torch.empty(shape).uniform_(1, 3)", "rng.uniform(1, 3, shape)"
    ),
    drawn("randint", "3, 99, shape", "torch.randint(3, 99, shape)", "rng.integers(3, 99, shape)"),
    drawn(
        "randint_like",
        "integers, 3, 99",
        "torch.randint_like(integers, 3, 99)",
        "rng.integers(3, 99, shape, np.int32)",
    ),
    drawn("standard_laplace", "shape", None, "rng.laplace(size=shape)"),
    drawn("laplace", "shape, 1, 2", None, "rng.laplace(1, 2, shape)"),
    drawn("gamma", "fewer, rates, 2", None, "rng.gamma(rates, 0.5, fewer)"),
    drawn(
        "random_gamma",
        "fewer[:1], rates",
        "torch._standard_gamma(rates.expand(fewer))",
        "rng.standard_gamma(rates, fewer, np.float32)",
    ),
    drawn(
        "random_poisson",
        "fewer[:1], rates",
        "torch.poisson(rates.expand(fewer))",
        "rng.poisson(rates, fewer)",
    ),
    drawn(
        "bernoulli", "x, 0.3", "torch.bernoulli(x, 0.3)", f"({UNIFORM} < 0.3).astype(np.float32)"
    ),
    drawn("multinomial", "positive, 3", "torch.multinomial(positive, 3, True)"),
    drawn("multinomial_with_replacement", "positive, -1, 0, 3", "torch.multinomial(positive, 3)"),
    drawn("randperm", "count // 4", "torch.randperm(count // 4)", "rng.permutation(count // 4)"),
    drawn("shuffle", "x", "x[torch.randperm(height)]", "rng.permutation(x)"),
]
