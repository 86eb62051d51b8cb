"""Records the enemies that each piercing or bouncing shot has hit, to prevent repeated hits."""

from typing import Any, Self

import numpy as np

from game.core.arrays import U32, Array, Bools, expand_ranges, is_in_sorted
from game.core.serializable import Serializable

ID_BITS = np.uint64(32)
MAX_ID = np.uint64(2**32 - 1)


class HitHistory(Serializable):
    """One sorted array of packed (shot id, enemy id) pairs."""

    def __init__(self) -> None:
        self._pairs: Array = np.zeros(0, np.uint64)

    def __len__(self) -> int:
        return len(self._pairs)

    def has_pairs(self, shot_ids: U32, enemy_ids: U32) -> Bools:
        return is_in_sorted(self._pairs, _pack_ids(shot_ids, enemy_ids))

    def record_hits(self, shot_ids: U32, enemy_ids: U32) -> None:
        self._pairs = np.concatenate((self._pairs, np.sort(_pack_ids(shot_ids, enemy_ids))))
        self._pairs.sort(kind="stable")  # Merges the two sorted runs in one pass.

    def retain_shots(self, live_shot_ids: U32) -> None:
        first_keys = np.sort(live_shot_ids).astype(np.uint64) << ID_BITS
        starts = self._pairs.searchsorted(first_keys)
        ends = self._pairs.searchsorted(first_keys | MAX_ID, side="right")
        self._pairs = self._pairs.take(expand_ranges(starts, ends - starts)[1])

    def serialize(self) -> Any:
        return self._pairs.tolist()

    @classmethod
    def deserialize(cls, serialized: Any) -> Self:
        history = cls()
        history._pairs = np.array(serialized, np.uint64)
        return history


def _pack_ids(shot_ids: U32, enemy_ids: U32) -> Array:
    return shot_ids.astype(np.uint64) << ID_BITS | enemy_ids
