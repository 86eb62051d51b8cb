"""Measures damage from the events of each tick. It works with any battle, and does not modify it."""

from collections import defaultdict, deque
from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

import numpy as np

from game.content.catalog import Catalog
from game.core.arrays import Array, find_rows
from game.core.clock import TICKS_PER_SECOND
from game.lab.sandbox.damage_sources import DAMAGE_SOURCES, compute_card_sources
from game.sim.state.battle import Battle
from game.sim.state.events import Events, HitEvents, StatusDamageEvents

WINDOW_TICKS = 3 * TICKS_PER_SECOND
SAMPLE_INTERVAL_TICKS = 15
HISTORY_SAMPLE_COUNT = 120
"""The length of the DPS history, which covers 30 seconds."""

BreakdownCategory = Literal["type", "status", "proc", "card"]
BREAKDOWN_CATEGORIES: tuple[BreakdownCategory, ...] = get_args(BreakdownCategory)
CATALYST_PREFIX = "catalyst:"
"""The prefix of a catalyst id in the `proc` breakdown."""


class HitRecord(NamedTuple):
    """The hit with the highest damage in one tick."""

    damage: float
    is_crit: bool
    card_id: str


class BreakdownEntry(NamedTuple):
    id: str
    name: str
    """The translated display name."""
    damage: float
    fraction: float
    """The fraction of the total damage."""


class DamageMeter:
    """Accumulates damage statistics. `elapsed_ticks` starts counting at the first damage."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.elapsed_ticks = self.idle_ticks = 0
        self.total_damage = self.peak_dps = 0.0
        self.last_hit: HitRecord | None = None
        self.max_hit: HitRecord | None = None
        self.dps_history: deque[float] = deque(maxlen=HISTORY_SAMPLE_COUNT)
        """`dps` sampled every `SAMPLE_INTERVAL_TICKS`, oldest first."""
        self._damage_window: deque[float] = deque(maxlen=WINDOW_TICKS)
        self._totals: dict[BreakdownCategory, dict[str, float]] = {
            category: defaultdict(float) for category in BREAKDOWN_CATEGORIES
        }
        self._damage_types = [element.damage_type for element in catalog.elements]
        self._card_ids = list(catalog.cards.indices)

    @property
    def dps(self) -> float:
        """The DPS over the last `WINDOW_TICKS`.

        It ramps up while the window first fills, so that one hit causes no false peak.
        """
        return sum(self._damage_window) * TICKS_PER_SECOND / WINDOW_TICKS

    def record_tick(self, battle: Battle, events: Events) -> None:
        """Record the damage in `events`. Call it after every tick."""
        if hit_batches := [hits for hits in events.hits if len(hits.damage)]:
            self._record_hits(battle, hit_batches)
        # Catalyst damage is reported as status damage. Its entries come first, in the order of the catalyst
        # events.
        catalyst_ids = (event.catalyst for event in events.catalyst_reactions)
        damaging_catalyst_ids = (name for name in catalyst_ids if self.catalog.catalysts[name].damage_share)
        for status_damage in events.status_damage:
            self._record_status_damage(status_damage, next(damaging_catalyst_ids, None))
        tick_damage = sum(float(damage_events.damage.sum()) for damage_events in events.list_damage_events())
        self.idle_ticks = 0 if tick_damage else self.idle_ticks + 1
        self.total_damage += tick_damage
        if self.total_damage:
            self.elapsed_ticks += 1
            self._damage_window.append(tick_damage)
            self.peak_dps = max(self.peak_dps, self.dps)
            if self.elapsed_ticks % SAMPLE_INTERVAL_TICKS == 0:
                self.dps_history.append(self.dps)

    def compute_breakdown(self, category: BreakdownCategory) -> list[BreakdownEntry]:
        """Return the damage entries of `category`, largest first.

        `status` covers only damage over time; each other category sums to `total_damage`.
        """
        totals = sorted(self._totals[category].items(), key=lambda item: -item[1])
        return [
            BreakdownEntry(
                name,
                self.catalog.text(self._get_name_key(category, name)),
                damage,
                damage / self.total_damage,
            )
            for name, damage in totals
            if damage
        ]

    def _record_hits(self, battle: Battle, hit_batches: list[HitEvents]) -> None:
        damage, is_crit, card, element, weight = (
            np.concatenate([getattr(hits, column) for hits in hit_batches])
            for column in ("damage", "is_crit", "card", "element", "weight")
        )
        self._add_damage("type", self._damage_types, element, damage)
        self._add_damage("card", self._card_ids, card, damage)
        self._add_damage(
            "proc", DAMAGE_SOURCES, compute_card_sources(battle, self.catalog).take(card), damage
        )
        hit_damage = damage / np.maximum(weight, 1)
        row = hit_damage.argmax()
        self.last_hit = HitRecord(float(hit_damage[row]), bool(is_crit[row]), self._card_ids[card[row]])
        self.max_hit = max(self.max_hit or self.last_hit, self.last_hit)

    def _record_status_damage(self, status_damage: StatusDamageEvents, catalyst_id: str | None) -> None:
        damage, totals = float(status_damage.damage.sum()), self._totals
        self._add_damage("card", self._card_ids, status_damage.card, status_damage.damage)
        if catalyst_id:
            totals["type"][self.catalog.catalysts[catalyst_id].damage_type] += damage
            totals["proc"][CATALYST_PREFIX + catalyst_id] += damage
        else:
            totals["type"][self.catalog.statuses[status_damage.status].damage_type] += damage
            totals["status"][status_damage.status] += damage
            totals["proc"]["status"] += damage

    def _add_damage(
        self, category: BreakdownCategory, names: Sequence[str], name_indices: Array, damage: Array
    ) -> None:
        sums = np.bincount(name_indices, damage)
        for index in find_rows(sums).tolist():
            self._totals[category][names[index]] += float(sums[index])

    def _get_name_key(self, category: BreakdownCategory, name: str) -> str:
        if category == "card":
            return self.catalog.cards[name].name_key
        if category == "status":
            return self.catalog.statuses[name].name_key
        if name.startswith(CATALYST_PREFIX):
            return self.catalog.catalysts[name.removeprefix(CATALYST_PREFIX)].name_key
        return f"DAMAGE_{name.upper()}" if category == "type" else f"METER_{name.upper()}"
