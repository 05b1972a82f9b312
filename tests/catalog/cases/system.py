"""In one process. tests/plugins/ tests several ranks, and what is printed or saved."""

import atexit
import shutil
import tempfile

import numpy as np

from ..table import ALL, NUMBERS, REALS, Case, call, x

FOLDER = tempfile.mkdtemp()
atexit.register(shutil.rmtree, FOLDER)

ALONE = ("hccl_world_group", 1)
PRODUCTS = [
    call(x(5, 9), x(9, 7), *ALONE),
    call(x(0, 3), x(3, 2), *ALONE),
    call(x(2, 0), x(0, 3), *ALONE, bias=x(3)),
    call(x(9, 5), x(7, 9), *ALONE, bias=x(7), comm_turn=0, trans_input=True, trans_x2=True),
]


def product(input, x2, *_, bias=0, trans_input=False, trans_x2=False, **__):
    return (input.T if trans_input else input) @ (x2.T if trans_x2 else x2) + bias


def gathered(input, *args, gather_output=True, **options):
    rows = input.T if options.get("trans_input") else input
    return product(input, *args, **options), rows if gather_output else np.zeros(0, input.dtype)


def nothing(*_):
    return None


CASES = [
    Case(
        "all_gather_matmul",
        [*PRODUCTS, call(x(2, 3), x(3, 4), *ALONE, gather_index=0, gather_output=False)],
        NUMBERS,
        gathered,
    ),
    Case("matmul_reduce_scatter", PRODUCTS, NUMBERS, product),
    Case(
        "matmul_reduce_scatter", [call(x(2, 3), x(3, 4), *ALONE, reduce_op="max")], REALS, product
    ),
    Case("print_", [call(x(2, 3)), call("text", x(), 1.5, x(0, 2))], ALL, nothing),
    Case(
        "tensordump",
        [call(f"{FOLDER}/x", x(2, 3)), call(f"{FOLDER}/x", x(0, 2), "in")],
        ALL,
        nothing,
    ),
]
