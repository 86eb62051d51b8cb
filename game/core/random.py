"""Seeded randomness that gives the same numbers on every CPU and numpy version."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import Any, Self

import numpy as np

from game.core.arrays import F32, F64, Array, Rows, create_constant
from game.core.serializable import Serializable

_DISCARDED_BIT_COUNT = create_constant(64 - 24, np.uint64)
"""A float32 holds 24 random bits."""


class RandomStream(Serializable):
    """Draws raw integers only, because numpy's distributions may change between versions."""

    def __init__(self, *seed: int | str) -> None:
        """Seed the stream. Seeds that differ in any part are independent: `RandomStream(7, "offers")`."""
        self._bit_generator = np.random.PCG64(
            int.from_bytes(blake2b(repr(seed).encode(), digest_size=16).digest())
        )

    def sample_uniform(self, count: int, low: float = 0.0, high: float = 1.0) -> F32:
        values: F32 = (
            (self._bit_generator.random_raw(count) >> _DISCARDED_BIT_COUNT).view(np.int64).astype(np.float32)
        )
        values *= (high - low) / (1 << 24)
        if low:
            values += low
        return values

    def sample_angles(self, count: int) -> F64:
        return self.sample_uniform(count).astype(np.float64) * (2 * np.pi)

    def next_float(self) -> float:
        return (self._bit_generator.random_raw() >> 11) / (1 << 53)

    def choose_item[T](self, options: Sequence[T]) -> T:
        return options[int(self.next_float() * len(options))]

    def sample_weighted(self, weights: Sequence[float] | Array, count: int = 1) -> Rows:
        """Return `count` indices sampled in proportion to `weights`, which must not all be zero."""
        cumulative_weights = np.cumsum(weights, dtype=np.float64)
        return cumulative_weights.searchsorted(
            self.sample_uniform(count) * cumulative_weights[-1], side="right"
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RandomStream) and self._bit_generator.state == other._bit_generator.state

    __hash__ = None  # type: ignore[assignment]

    def serialize(self) -> list[str]:
        state = self._bit_generator.state["state"]
        return [hex(state["state"]), hex(state["inc"])]

    @classmethod
    def deserialize(cls, data: Any) -> Self:
        rng = cls()
        state = rng._bit_generator.state
        state["state"] = {"state": int(data[0], 16), "inc": int(data[1], 16)}
        rng._bit_generator.state = state
        return rng
