"""The events of one tick, as typed batches. The simulation never reads them in a later tick."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from game.content.records.attacks import Attack
from game.content.records.conditions import MoveEvent
from game.core.arrays import F32, F64, I32, U32, Array, Bools, Rows
from game.core.timing import Scope
from game.sim.state.pools import Enemies


class HitEvents(NamedTuple):
    enemy_id: U32
    x: F32
    y: F32
    damage: F64
    """0 if a ward cancelled the hit."""
    is_crit: Bools
    card: I32
    element: I32
    proc: F32
    """The proc coefficient of each hit."""
    weight: Array
    """The number of hits that each row represents. `damage` is their sum."""


class StatusDamageEvents(NamedTuple):
    """Damage from one status, or from a catalyst that the status triggered."""

    enemy_id: U32
    x: F32
    y: F32
    damage: F64
    card: I32
    status: str


class EnemyLinks(NamedTuple):
    """Pairs of enemies."""

    from_enemy_id: U32
    from_x: F32
    from_y: F32
    enemy_id: U32
    x: F32
    y: F32

    @staticmethod
    def from_rows(enemies: Enemies, source_rows: Rows, target_rows: Rows) -> EnemyLinks:
        columns = enemies.id, enemies.x, enemies.y
        return EnemyLinks._make(
            column.take(rows) for rows in (source_rows, target_rows) for column in columns
        )


class CatalystEvents(NamedTuple):
    """The positions where one catalyst triggered, and a link from there to each enemy that it hit."""

    x: F32
    y: F32
    links: EnemyLinks
    catalyst: str


class BeamEvents(NamedTuple):
    from_x: F32
    from_y: F32
    to_x: F32
    to_y: F32
    radius: F32
    element: I32


class EnemyBatch(NamedTuple):
    """The kinds and positions of enemies that spawned, died or despawned."""

    kind: I32
    x: F32
    y: F32


class BlastEvents(NamedTuple):
    x: F32
    y: F32
    radius: F32
    element: I32


class CircleEvents(NamedTuple):
    x: F32
    y: F32
    radius: F32


class AttackEvents(NamedTuple):
    """Attacks that enemies started or executed."""

    attack: I32
    enemy_id: U32
    x: F32
    y: F32


class PointEvents(NamedTuple):
    x: F32
    y: F32


MinionChange = Literal["spawned", "hurt", "died", "expired"]


class MinionEvents(NamedTuple):
    change: MinionChange
    kind: I32
    x: F32
    y: F32
    live_count: int
    """The number of minions after the change, including those that merged rows represent."""


class WandFireEvent(NamedTuple):
    wand: int
    x: float
    y: float
    angle: float
    element: int
    cards: tuple[int, ...]


class PickupEvent(NamedTuple):
    loot: int
    value: int
    pickup_count: int


class Cue(NamedTuple):
    """A named event of the hero. `game.content.records.signals` lists the names."""

    name: str
    subject: str
    x: float
    y: float
    dx: float = 1
    dy: float = 0
    size: float = 0


class HeroDamageCause(NamedTuple):
    """An attack or a timed effect."""

    attack: Attack | None = None
    enemy_kind: int | None = None
    """The attacker's kind, or None for a ranged hit."""
    effect: str | None = None


class HeroDamageEvent(NamedTuple):
    health_lost: float
    shield_lost: float
    cause: HeroDamageCause


RejectionReason = Literal["on_cooldown", "insufficient_resource", "conditions_unmet"]


class AbilityEvent(NamedTuple):
    ability: str
    kind: Literal["activated", "cooldown_started", "cooldown_finished"] | RejectionReason


@dataclass(slots=True)
class Events:
    hits: list[HitEvents] = field(default_factory=list)
    hit_sources: list[I32] = field(default_factory=list)
    """For each batch of `hits`, the `DamageSource` of each row."""
    status_damage: list[StatusDamageEvents] = field(default_factory=list)
    catalyst_reactions: list[CatalystEvents] = field(default_factory=list)
    beams: list[BeamEvents] = field(default_factory=list)
    blasts: list[BlastEvents] = field(default_factory=list)
    wall_hits: list[PointEvents] = field(default_factory=list)
    windups: list[AttackEvents] = field(default_factory=list)
    strikes: list[AttackEvents] = field(default_factory=list)
    finished_clips: list[AttackEvents] = field(default_factory=list)
    """The attacks whose clips ran to their end without an interruption."""
    slams: list[CircleEvents] = field(default_factory=list)
    blinks: list[PointEvents] = field(default_factory=list)
    """The origin and the destination of each blink."""
    heals: list[EnemyLinks] = field(default_factory=list)
    roars: list[EnemyBatch] = field(default_factory=list)
    spawns: list[EnemyBatch] = field(default_factory=list)
    deaths: list[EnemyBatch] = field(default_factory=list)
    despawns: list[EnemyBatch] = field(default_factory=list)
    minions: list[MinionEvents] = field(default_factory=list)
    wand_casts: list[WandFireEvent] = field(default_factory=list)
    pickups: list[PickupEvent] = field(default_factory=list)
    reactions: list[str] = field(default_factory=list)
    """The sprites of the passives and consumables that reacted."""
    cues: list[Cue] = field(default_factory=list)
    abilities: list[AbilityEvent] = field(default_factory=list)
    moves: list[MoveEvent] = field(default_factory=list)
    timings: list[Scope] = field(default_factory=list)
    """One scope per system, in order of execution."""
    hero_damage_events: list[HeroDamageEvent] = field(default_factory=list)
    hero_damage: float = 0.0
    """The total damage to shield and health."""

    def count_cues(self, name: str) -> int:
        return sum(cue.name == name for cue in self.cues)

    def list_damage_events(self) -> list[HitEvents | StatusDamageEvents]:
        return [*self.hits, *self.status_damage]
