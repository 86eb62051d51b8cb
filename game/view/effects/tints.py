"""Target effects: temporary tints on a body's sprite."""

import numpy as np

from game.content.records.effects import SpriteTint
from game.core.arrays import F32, U32, Array, find_rows

MAX_TINT_COUNT = 512
FILTER_SIZE = 1 << 14
"""The size of the table, indexed by an id's low bits, that rules out most bodies before the search."""
TINT_DTYPE = np.dtype(
    [
        ("body", np.int64),
        *((name, np.float32) for name in ("end_time", "life", "opacity", "squash")),
        ("colour", np.uint32),
    ]
)


class SpriteTints:
    def __init__(self) -> None:
        self._tints = np.zeros(0, TINT_DTYPE)

    def __len__(self) -> int:
        return len(self._tints)

    def add(
        self,
        body_ids: Array,
        wash: SpriteTint,
        colour: Array | int,
        opacity: float,
        lifetime_seconds: float,
        time: float,
    ) -> None:
        tints = np.zeros(len(body_ids), TINT_DTYPE)
        tints["body"], tints["end_time"], tints["life"] = body_ids, time + lifetime_seconds, lifetime_seconds
        tints["opacity"], tints["squash"], tints["colour"] = opacity, wash.squash, colour
        self._tints = np.frombuffer(self._tints.tobytes() + tints.tobytes(), TINT_DTYPE)[-MAX_TINT_COUNT:]

    def compute_tints(self, body_ids: Array, time: float) -> tuple[U32, F32]:
        """Return the packed colour and the squash of the newest tint of each of `body_ids`, or zeros."""
        colour, squash = np.zeros(len(body_ids), np.uint32), np.zeros(len(body_ids), np.float32)
        if len(self._tints):
            self._tints = self._tints.compress(self._tints["end_time"] > time)
        if not len(tints := self._tints):
            return colour, squash
        is_candidate = np.zeros(FILTER_SIZE, np.bool_)
        is_candidate[tints["body"] & FILTER_SIZE - 1] = True
        if not len(rows := find_rows(is_candidate.take(body_ids & FILTER_SIZE - 1))):
            return colour, squash
        order, candidate_ids = tints["body"].argsort(kind="stable"), body_ids.take(rows)
        tints = tints.take(
            order.take(tints["body"].take(order).searchsorted(candidate_ids, side="right") - 1)
        )
        is_tinted = tints["body"] == candidate_ids
        remaining_fraction = (tints["end_time"] - time) / tints["life"]
        opacity = (255 * tints["opacity"] * remaining_fraction).clip(0, 255).astype(np.uint32)
        colour[rows] = (tints["colour"] & 0x00FFFFFF | opacity << 24) * is_tinted
        squash[rows] = tints["squash"] * remaining_fraction * is_tinted
        return colour, squash
