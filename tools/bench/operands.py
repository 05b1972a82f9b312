"""The operands that the op cases name, in three size classes. Each is made when first needed."""

import zlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

SIZES = ("small", "cache", "large")
MAKERS: dict[str, Callable[["Draw"], Any]] = {}


class Draw:
    """What an operand is made from. Its other operands are attributes, as in `draw.shape`."""

    def __init__(
        self, size: str, seed: int, name: str = "", made: dict[str, Any] | None = None
    ) -> None:
        self._size, self._seed = size, seed
        self._made = {} if made is None else made
        self.random = np.random.default_rng([seed, SIZES.index(size), zlib.crc32(name.encode())])

    def __getattr__(self, name: str) -> Any:
        if name not in self._made:
            self._made[name] = MAKERS[name](Draw(self._size, self._seed, name, self._made))
        return self._made[name]

    def pick(self, small: int, cache: int, large: int) -> int:
        return (small, cache, large)[SIZES.index(self._size)]

    def near(self, small: int, cache: int, large: int) -> int:
        """A size within an eighth of the nominal one, so that no kernel is tuned to it."""
        nominal = self.pick(small, cache, large)
        return (
            nominal if self._size == "small" else round(nominal * self.random.uniform(0.88, 1.12))
        )

    def normal(self, *shape: int) -> NDArray[np.float32]:
        return self.random.standard_normal(shape, np.float32)


def define(**makers: Callable[[Draw], Any]) -> None:
    if repeated := MAKERS.keys() & makers.keys():
        raise ValueError(f"there are already operands called {repeated}")
    MAKERS.update(makers)


define(
    shape=lambda d: (d.near(4, 512, 4096), d.near(4, 512, 4096)),
    height=lambda d: d.shape[0],
    width=lambda d: d.shape[1],
    count=lambda d: d.height * d.width,
    x=lambda d: d.normal(*d.shape),
    y=lambda d: d.normal(*d.shape),
    z=lambda d: d.normal(*d.shape),
    xt=lambda d: d.x.T,
    flat=lambda d: d.normal(d.count),
    row=lambda d: d.normal(d.width),
    column=lambda d: d.normal(d.height),
    positive=lambda d: np.abs(d.x) + 0.1,
    unit=lambda d: d.random.uniform(0.01, 0.99, d.shape).astype(np.float32),
    complexes=lambda d: d.x + 1j * d.y,
    integers=lambda d: d.random.integers(1, 1000, d.shape, np.int32),
    mask=lambda d: d.normal(*d.shape) > 0,
    rows=lambda d: d.random.integers(0, d.height, d.height),
    depth=lambda d: d.near(4, 256, 2048),
    left=lambda d: d.normal(d.near(4, 256, 2048), d.depth),
    right=lambda d: d.normal(d.depth, d.near(4, 256, 2048)),
    images=lambda d: d.normal(
        d.pick(1, 1, 16), d.pick(1, 64, 64), d.near(4, 56, 128), d.near(4, 56, 128)
    ),
)
