"""Caches shots between casts, since a wand's cards and the hero's stats rarely change."""

from collections.abc import Sequence
from functools import lru_cache
from operator import itemgetter
from typing import cast

from game.content.catalog import Catalog
from game.content.records.cards import Action, Modifier
from game.content.records.shots import ShotModifier
from game.content.records.stats import STATS, Stats
from game.wands.shots import Shot, create_shot

MAX_CACHE_COUNT = 32
MAX_SHOTS_PER_CACHE = 256

get_stat_values = itemgetter(*STATS)
"""Returns the values of a `Stats` as a hashable tuple, in the order of `STATS`."""


class ShotCache:
    """The shots for one combination of stats, global modifiers and power."""

    def __init__(
        self,
        catalog: Catalog,
        stat_values: tuple[float, ...],
        global_modifier_ids: tuple[str, ...],
        power: float,
    ) -> None:
        self._catalog, self._power = catalog, power
        self._stats: Stats = dict(zip(STATS, stat_values, strict=True))
        self._global_modifiers = tuple(cast(Modifier, catalog.cards[name]) for name in global_modifier_ids)
        self._entries: dict[tuple[int, ...], tuple[Shot, Action, tuple[ShotModifier, ...]]] = {}
        """Keyed by the `id` of each card. An entry references its cards, so that no `id` is reused."""

    def get_shot(self, action: Action, modifiers: tuple[ShotModifier, ...]) -> Shot:
        key = id(action), *map(id, modifiers)
        if (entry := self._entries.get(key)) is None:
            if len(self._entries) == MAX_SHOTS_PER_CACHE:
                self._entries.clear()
            # The modifiers of a summoning card apply to its minion's shots, not to the summoning shot.
            all_modifiers = () if action.minion else self._global_modifiers + modifiers
            shot = create_shot(self._catalog, action, all_modifiers, self._power, self._stats)
            entry = self._entries[key] = shot, action, modifiers
        return entry[0]


_get_cache_by_key = lru_cache(maxsize=MAX_CACHE_COUNT)(ShotCache)


def get_shot_cache(
    catalog: Catalog, stats: Stats, global_modifier_ids: Sequence[str], power: float
) -> ShotCache:
    """Return the cache for the current values of `stats`, which the caller may change afterwards."""
    return _get_cache_by_key(catalog, get_stat_values(stats), tuple(global_modifier_ids), power)
