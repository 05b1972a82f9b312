import numpy as np
import torch
from torch.nn import functional

from ..table import BOOL, FLOATS, INTEGERS, Case, Operand, call, given, index, x


def finite(*shape):
    return x(*shape, special=False)


def unit(*shape):
    return x(*shape, low=0, high=1, special=False)


def positive(*shape):
    return x(*shape, low=1, high=3, special=False)


def signs(*shape):
    def make(rng, dtype):
        return rng.choice([1] if dtype.startswith(("u", "bool")) else [-1, 1], shape)

    return Operand(make)


def reducing(*makers, **options):
    """Calls with operands of one shape, for each reduction."""
    ways = [((3, 37), {}), ((3, 5), {"reduction": "none"}), ((67,), {"reduction": "sum"})]
    ways += [((), {"reduction": "none"}), ((0, 3), {"reduction": "sum"})]
    return [call(*(make(*shape) for make in makers), **options, **way) for shape, way in ways]


def promoting(op, calls, **defaults):
    """The op's case for floats, and one in which its first call's integers become floats."""

    def in_floats(*arrays):
        tensors = (torch.from_numpy(array.astype(float)) for array in arrays)
        return getattr(functional, op)(*tensors, **defaults).numpy()

    exact = Case(op, calls[:1], BOOL + INTEGERS, in_floats, "it takes only floats")
    return Case(op, calls, FLOATS), exact


def classes(count, *shape):
    return index(count, *shape, dtype="int32")


def with_long_targets(function):
    def run(target, **rest):
        return function(target=target if target.is_floating_point() else target.long(), **rest)

    return run


def smoothed_nll(inputs, target, weight, label_smoothing):
    shares = np.eye(inputs.shape[1])[target] * (1 - label_smoothing)
    shares += label_smoothing / inputs.shape[1]
    return -(inputs * shares * weight).sum() / weight[target].sum()


def log_alpha(log_probs, targets, input_lengths, target_lengths, blank=0, **_):
    """By sums of probabilities, where the kernel has their logarithms."""
    steps, samples, _ = log_probs.shape
    alpha = np.zeros((samples, steps, 2 * targets.shape[1] + 1))
    for sample in range(samples):
        states = [blank] * (2 * int(target_lengths[sample]) + 1)
        states[1::2] = targets[sample, : target_lengths[sample]].tolist()
        before = np.eye(len(states))[0]
        for step in range(input_lengths[sample]):
            for state, label in enumerate(states):
                skips = state >= 2 and label != states[state - 2]
                mass = before[max(state - 1 - skips, 0) : state + 1].sum()
                alpha[sample, step, state] = mass * np.exp(float(log_probs[step, sample, label]))
            before = alpha[sample, step]
    return np.log(alpha)


def with_log_alpha(function):
    return lambda **arguments: (function(**arguments), log_alpha(**arguments))


def scaled_soft_margin(values, target, weight):
    losses = target * np.logaddexp(0, -values) + (1 - target) * np.logaddexp(0, values)
    return weight * losses.mean()


def flat_triplets(*arrays, reduction):
    rows = (torch.from_numpy(array).flatten(1) for array in arrays)
    return functional.triplet_margin_loss(*rows, reduction=reduction).numpy()


def cosine_losses(first, second, target, margin, _):
    cosines = (first * second).sum(1) / np.sqrt((first**2).sum(1) * (second**2).sum(1))
    return np.where(target > 0, 1 - cosines, np.maximum(cosines - margin, 0))


IGNORING = given([2, -100, 0, 4], "int32")
OF_CLASSES = [
    call(x(9, 37), classes(37, 9)),
    call(x(4, 5), IGNORING, positive(5)),
    call(x(4, 5), IGNORING, reduction="none"),
    call(x(2, 3, 4, 5), index(3, 2, 4, 5), positive(3), 1, "none"),
    call(x(2, 3, 4), classes(3, 2, 4), None, 2, "sum"),
    call(x(5), classes(5), reduction="none"),
    call(x(0, 3), classes(3, 0), reduction="sum"),
]
LABELS = given([[1, 2, 2], [3, 1, 0], [2, 0, 0]], "int32")
STEPS, LENGTHS = given([7, 5, 6], "int32"), given([3, 2, 0], "int32")
TRIPLETS = [finite(4, 37)] * 3
LISTS = given([[3, 0, -1, 1, 2], [1, 1, 4, -1, 0], [-1, 2, 2, 2, 2], [4, 3, 2, 1, 0]], "int32")

CASES = [
    *promoting("l1_loss", [*reducing(x, x), call(x(3, 1), x(4))]),
    *promoting("huber_loss", reducing(x, x) + reducing(x, x, delta=2.5)),
    *promoting(
        "smooth_l1_loss",
        [*reducing(x, x), call(x(67), x(67), 2.5, "mean"), call(x(9), x(9), 0.0)],
        reduction="none",
    ),
    *promoting(
        "gaussian_nll_loss",
        [
            *reducing(x, x, positive),
            call(x(3, 5), x(3, 5), unit(3), True, 0.5, "none"),
            call(x(3, 5), x(3, 1), positive(3, 1)),
        ],
    ),
    *promoting("hinge_embedding_loss", reducing(finite, signs) + reducing(finite, signs, margin=2)),
    *promoting(
        "margin_ranking_loss", reducing(x, x, signs) + reducing(x, x, signs, margin=0.5)[:3]
    ),
    *promoting("soft_margin_loss", reducing(x, signs)),
    *promoting(
        "cosine_embedding_loss",
        [
            call(*[x(9, 37, low=-99, high=99, special=False)] * 2, signs(9)),
            call(*[x(9, 3, low=-900, high=900, special=False)] * 2, signs(9), -0.25, "none"),
            call(*[x(5, low=-900, high=900, special=False)] * 2, signs(), -1.0, "sum"),
            call(x(0, 3), x(0, 3), signs(0), reduction="sum"),
        ],
    ),
    Case(
        "cosine_embedding_loss",
        [call(finite(4, 3, 2), finite(4, 3, 2), signs(4, 2), -0.25, "none")],
        FLOATS,
        cosine_losses,
        "it takes only matrices, and adds 1e-12 to their squared norms",
    ),
    *promoting(
        "triplet_margin_loss",
        [
            call(*[finite(9, 3)] * 3),
            call(*TRIPLETS, 40.0, 1, 0.25, True, "none"),
            call(finite(4, 3), finite(1, 3), finite(4, 3), 5.0, 3, reduction="sum"),
            call(*[finite(5)] * 3, 9.0),
            call(*[x(0, 3)] * 3, reduction="none"),
        ],
    ),
    Case(
        "triplet_margin_loss",
        [call(*[finite(9, 2, 2)] * 3, reduction="none")],
        FLOATS,
        flat_triplets,
        "its norm is along the last axis",
        tolerance=8,
    ),
    Case(
        "multi_margin_loss",
        [
            call(finite(9, 37), index(37, 9)),
            call(finite(4, 5), index(5, 4), 2, 3, positive(5), "none"),
            call(finite(5), classes(5), reduction="sum"),
            call(x(0, 3), index(3, 0), reduction="none"),
        ],
        FLOATS,
        around_torch=with_long_targets,
    ),
    Case(
        "multilabel_margin_loss",
        [
            call(finite(4, 5), LISTS),
            call(finite(4, 5), LISTS, "none"),
            call(finite(67), index(67, 67), "sum"),
            call(x(0, 3), classes(3, 0, 3), "none"),
        ],
        FLOATS,
        around_torch=with_long_targets,
    ),
    Case(
        "binary_cross_entropy",
        [
            *reducing(unit, unit),
            call(unit(3, 5), unit(3, 5), positive(5)),
            call(given([0, 0, 1, 1]), given([0, 1, 0, 1]), reduction="none"),
        ],
        FLOATS,
    ),
    Case(
        "binary_cross_entropy_with_logits",
        [
            *reducing(finite, unit),
            call(
                x(3, 5, low=-200, high=200, special=False), unit(3, 5), positive(3, 1), positive(5)
            ),
        ],
        FLOATS,
    ),
    Case(
        "multilabel_soft_margin_loss",
        [
            call(finite(3, 37), unit(3, 37)),
            call(finite(3, 5), unit(3, 5), positive(5), "none"),
            call(x(0, 3), unit(0, 3), reduction="sum"),
        ],
        FLOATS,
    ),
    Case(
        "multilabel_soft_margin_loss",
        [call(finite(3, 5), unit(3, 5), 2.5)],
        FLOATS,
        scaled_soft_margin,
    ),
    Case(
        "kl_div",
        [
            *reducing(x, positive),
            call(finite(3, 5), positive(3, 5), "batchmean"),
            call(finite(3), given([0, 1, 0]), "none"),
        ],
        FLOATS,
    ),
    Case("nll_loss", OF_CLASSES, FLOATS, around_torch=with_long_targets),
    Case(
        "nll_loss",
        [call(x(4, 5, high=0, special=False), classes(5, 4), positive(5), label_smoothing=0.25)],
        FLOATS,
        smoothed_nll,
    ),
    Case(
        "cross_entropy",
        [
            *OF_CLASSES,
            call(finite(4, 5), IGNORING, positive(5), label_smoothing=0.25),
            call(finite(2, 3, 4), classes(3, 2, 4), None, 1, "none", 1.0),
            call(finite(9, 37), unit(9, 37)),
            call(
                finite(2, 3, 4), unit(2, 3, 4), positive(3), reduction="none", label_smoothing=0.25
            ),
            call(finite(5), unit(5), positive(5), reduction="sum"),
        ],
        FLOATS,
        around_torch=with_long_targets,
    ),
    Case(
        "ctc_loss",
        [
            call(x(7, 3, 4, high=0, special=False), LABELS, STEPS, LENGTHS),
            call(x(7, 3, 5, high=0, special=False), LABELS, (3, 7, 1), (3, 3, 1), 4, "none"),
            call(x(7, 3, 5, high=0, special=False), LABELS, (3, 7, 1), (3, 3, 1), 4, "sum", True),
            call(x(50, 1, 9, high=0, special=False), index(8, 1, 21), (50,), (21,), 8),
            call(x(2, 1, 3, high=0, special=False), index(3, 1, 0), (2,), (0,)),
        ],
        FLOATS,
        around_torch=with_log_alpha,
    ),
]
