"""Random numbers for many runs at once, each run's from its own generator alone."""

from collections.abc import Iterator, Sequence
from itertools import count
from math import prod

import numpy as np

from geoopt_gui.arrays import Ints, Singles

_BLOCK_WORDS = 2**16
_MOST_DRAWS_AHEAD = 16
_CACHED_NUMBERS = 2**14
"""Small arrays are scaled several at a time, while they still fit a core's cache."""


class Draws:
    """Each method opens an endless stream of arrays (runs, *shape).

    The caller may change an array, and a later one overwrites it.
    Streams have their own bit generators, so it does not matter how far each has drawn ahead.
    """

    def __init__(self, generators: Sequence[np.random.Generator]) -> None:
        self._keys = [generator.bit_generator.random_raw() for generator in generators]
        self._streams = count()

    def uniform(self, shape: tuple[int, ...], low: float = 0, high: float = 1) -> Iterator[Singles]:
        """Numbers between `low` and `high`, never `high` itself, on 65,536 levels."""
        return self._stream(shape, low, high, np.uint16)

    def coarse(self, shape: tuple[int, ...], low: float = 0, high: float = 1) -> Iterator[Singles]:
        """The same on 256 levels, at half the cost: fine enough for the length of a move."""
        return self._stream(shape, low, high, np.uint8)

    def integers(self, shape: tuple[int, ...], stop: int) -> Iterator[Ints]:
        return (numbers.astype(np.int64) for numbers in self.uniform(shape, high=stop))

    def normal(self, shape: tuple[int, ...]) -> Iterator[Singles]:
        """Standard normal numbers, by the Box-Muller transform."""
        radii, angles = self.uniform(shape, 1, 0), self.uniform(shape, high=2 * np.pi)
        for radius, angle in zip(radii, angles, strict=True):
            np.log(radius, out=radius)
            radius *= -2
            np.sqrt(radius, out=radius)
            radius *= np.cos(angle, out=angle)
            yield radius

    def _stream(
        self, shape: tuple[int, ...], low: float, high: float, level: type[np.unsignedinteger]
    ) -> Iterator[Singles]:
        """Cuts each random 64-bit word into several numbers."""
        sources = [np.random.SFC64(seed) for seed in self._seeds()]
        runs, size, bits = len(sources), prod(shape), np.iinfo(level).bits
        words = -(-size * bits // 64)
        at_once = min(_CACHED_NUMBERS // (runs * size) + 1, _MOST_DRAWS_AHEAD)
        turns = min(_BLOCK_WORDS // (runs * words), _MOST_DRAWS_AHEAD) // at_once or 1
        numbers = np.empty((at_once, runs, *shape), np.float32)
        flat, arrays = numbers.reshape(at_once, runs, size), list(numbers)
        spacing = np.float32((high - low) / 2**bits)
        centred_low = low + spacing / 2
        while True:
            block = np.array([source.random_raw((turns, at_once, words)) for source in sources])
            for levels in block.view(level)[..., :size].transpose(1, 2, 0, 3):
                flat[...] = levels
                flat *= spacing
                if low:
                    flat += centred_low
                yield from arrays

    def _seeds(self) -> list[list[int]]:
        stream = next(self._streams)
        return [[stream, key] for key in self._keys]
