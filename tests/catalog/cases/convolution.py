import torch
from torch.nn import functional

from ..table import FLOATS, Case, call, x


def by_mode(array, filters, bias, stride, mode, padding=0, dilation=1, groups=1):
    tensors = [None if each is None else torch.from_numpy(each) for each in (array, filters, bias)]
    convolve = getattr(functional, f"conv{array.ndim - 2}d")
    return convolve(*tensors, stride, padding if mode == "pad" else mode, dilation, groups).numpy()


CASES = []
for n in (1, 2, 3):
    sizes, window = (7, 9, 8)[-n:], (2, 3, 2)[-n:]
    batch, finite = x(2, 4, *sizes), x(2, 4, *sizes, special=False)
    filters, grouped = (x(6, channels, *window, special=False) for channels in (4, 2))
    valid = [
        call(batch, filters),
        call(x(0, 4, *sizes), filters),
        call(batch, grouped, x(6), 2, groups=2),
    ]
    padded = [
        call(finite, filters, None, 1, "same"),
        call(finite, grouped, x(6), (1, 2, 1)[-n:], "pad", (0, 1, 2)[-n:], (1, 2, 3)[-n:], 2),
    ]
    CASES += [Case(f"conv{n}d", valid, FLOATS), Case(f"conv{n}d", padded, FLOATS, by_mode)]
