"""The functions that an attack behaviour provides, and the data that they exchange."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from game.content.catalog import Catalog
from game.content.columns import AttackColumns
from game.core.arrays import Array, Bools, Rows
from game.core.pool import Pool
from game.sim.state.battle import Battle
from game.sim.state.systems import System
from game.sim.state.tick_context import TickContext

type AttackHook = Callable[[Battle, TickContext, Rows, Array], None]
"""Receives rows of `battle.enemies`, never empty, and the attack index of each."""

type ThreatColumns = tuple[Array | float, ...]
"""The columns of `Threats`, in order. Scalars are broadcast."""


class PendingStrikes(NamedTuple):
    """The enemies that are telegraphing a strike, with one element per enemy in each column."""

    rows: Rows
    attack: Array
    x: Array
    y: Array
    """The position that the enemy will strike from, after any leap or blink."""
    radius: Array
    progress: Array
    """From 0 at the start of the telegraph to 1 at the strike."""
    is_relocating: Bools
    is_repeat: Bools

    def select_rows(self, indices: Rows) -> PendingStrikes:
        return PendingStrikes._make(column.take(indices) for column in self)

    def build_circles(self, x: Array, y: Array, radius: Array) -> ThreatColumns:
        return x, y, 0, 0, radius, self.progress, self.attack


class HazardKind(Enum):
    """How the hero avoids a hazard."""

    PROJECTILE = auto()
    """Avoided by a dodge, or by a parry if its attack allows one."""
    AREA = auto()
    """Avoided by staying outside the area."""
    GROUND_WAVE = auto()
    """Avoided by a jump."""


class Hazard(NamedTuple):
    """Circles that deal damage on contact. Velocities are in pixels per tick."""

    kind: HazardKind
    attack: Array
    x: Array
    y: Array
    vx: Array | float
    vy: Array | float
    radius: Array | float


@dataclass(frozen=True, slots=True, kw_only=True)
class Behaviour:
    get_usage: Callable[[AttackColumns], Array]
    """Return a column that is non-zero for each attack that has this behaviour."""
    aim: AttackHook | None = None
    """Runs when the wind-up starts, and may change the enemies' `aim_x` and `aim_y`."""
    prepare: AttackHook | None = None
    """Runs when the wind-up ends. An enemy that it moves to another attack state does not strike yet."""
    execute: AttackHook | None = None
    """Runs on each strike, including repeats and on-death attacks."""
    update_systems: tuple[System, ...] = ()
    """Run on every tick, to advance the rows that `execute` added to pools."""
    late_update_systems: tuple[System, ...] = ()
    """Run after the `update_systems` of all behaviours. Of several hits in a tick, only the first counts."""
    get_pools: Callable[[Battle], tuple[Pool, ...]] | None = None
    """Return those pools, which are cleared when a boss changes phase or the fight ends."""
    get_pending_threats: Callable[[Battle, Catalog, PendingStrikes], ThreatColumns] | None = None
    """Return the telegraphs of the pending strikes that have this behaviour."""
    iterate_launched_threats: Callable[[Battle, Catalog], Iterator[ThreatColumns]] | None = None
    """Yield the telegraphs that remain after the strike."""
    iterate_hazards: Callable[[Battle, Catalog], Iterator[Hazard]] | None = None
    """Yield the active hazards, for bots."""
    threat_layer: int = 0
    """Telegraphs are listed, and so drawn, in ascending order of layer."""
    has_delayed_impact: bool = False
    """An attack with this behaviour is evaded when its hazard arrives, not when its telegraph ends."""
