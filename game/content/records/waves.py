"""Wave definitions and the balance rules of a run."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from game.content.records.hordes import MAX_WAVE_SECONDS, Horde
from game.content.records.moves import MoveRules
from game.content.records.record import (
    Amount,
    Definition,
    Id,
    Pixels,
    Rarity,
    Reference,
    Seconds,
    SignedAmount,
    Speed,
    UnitInterval,
    WaveNumber,
    iterate_nested_references,
)

MAX_WAVE_SPAWNS = 100_000
EntityLimit = Annotated[int, Field(ge=100, le=1_000_000)]


class SpawnGroup(Definition):
    enemy_id: Id
    count: Annotated[int, Field(ge=1, le=MAX_WAVE_SPAWNS)]
    spawn_mode: Literal["perimeter", "cluster", "instant"] = "perimeter"
    """`perimeter` spawns on a ring around the hero, and `cluster` at one point of that ring.

    `instant` spawns on the whole ring at once.
    """
    delay_sec: Seconds = 0
    interval_sec: Seconds = 0
    affixes: tuple[Id, ...] | None = None
    """If None, an elite gets random affixes and other enemies get none."""

    def iterate_references(self) -> Iterator[Reference]:
        yield "enemy_id", "enemy", self.enemy_id
        yield from (("affixes", "affix", affix) for affix in self.affixes or ())


class Wave(Definition):
    wave_num: WaveNumber
    duration_sec: Annotated[float, Field(ge=1, le=MAX_WAVE_SECONDS)]
    is_boss_wave: bool = False
    spawn_groups: tuple[SpawnGroup, ...] = ()
    horde: Horde | None = None
    """Enemies that are replaced as they die, in addition to `spawn_groups`."""
    clear_condition: Literal["kill_all", "survive_duration", "kill_boss"] = "kill_all"
    arena: Id | None = None
    """Overrides the region's arena."""
    enemy_health: Annotated[float, Field(gt=0, le=1e6)] = 1
    enemy_damage: Annotated[float, Field(gt=0, le=1e6)] = 1
    """`enemy_health` and `enemy_damage` multiply the curves of the same names in `WaveRules`."""

    @model_validator(mode="after")
    def _validate_spawn_count(self) -> Self:
        if not (self.spawn_groups or self.horde):
            raise ValueError("a wave needs a horde, or at least one entry in spawn_groups")
        if sum(group.count for group in self.spawn_groups) > MAX_WAVE_SPAWNS:
            raise ValueError(f"a wave may spawn at most {MAX_WAVE_SPAWNS} enemies")
        return self

    @property
    def peak_count(self) -> int:
        """The size of the largest spawn group, or the horde's highest alive target if that is larger."""
        return max(
            [self.horde.peak_count if self.horde else 0, *(group.count for group in self.spawn_groups)]
        )

    def count_enemies(self) -> Counter[str]:
        """Return, by enemy id, the typical alive count in the horde plus the counts of the spawn groups."""
        counts = Counter(self.horde.compute_typical_counts() if self.horde else {})
        for group in self.spawn_groups:
            counts[group.enemy_id] += group.count
        return counts

    def iterate_references(self) -> Iterator[Reference]:
        yield from iterate_nested_references("spawn_groups", self.spawn_groups)
        yield from iterate_nested_references("horde", self.horde)
        if self.arena:
            yield "arena", "arena", self.arena


class Curve(Definition):
    """`base + linear * n + square * n * n` at wave n, clamped."""

    base: SignedAmount = 0
    linear: SignedAmount = 0
    square: SignedAmount = 0
    min: Amount = 0
    max: Amount = 1e9

    def evaluate_at(self, wave: int) -> float:
        return min(max(self.base + self.linear * wave + self.square * wave * wave, self.min), self.max)


class ByRarity[T](Definition):
    common: T
    uncommon: T
    rare: T
    legendary: T

    def get_value(self, rarity: Rarity) -> T:
        value: T = getattr(self, rarity)
        return value


class BattleRules(Definition):
    hero_radius: Pixels
    invulnerable_sec: Seconds
    hero_knockback: Speed
    life_steal_cap: UnitInterval
    """The life steal limit per second, as a fraction of maximum health."""
    warning_sec: Annotated[float, Field(ge=0.5, le=10)]
    spawn_ring: tuple[Pixels, Pixels]
    max_zones: Annotated[int, Field(ge=1, le=1000)]
    max_minions: Annotated[int, Field(ge=1, le=200)]
    shot_ceiling: EntityLimit
    enemy_ceiling: EntityLimit
    """The limit of living enemies. At the limit, spawns are deferred and summons fail."""
    roar_sec: Seconds
    water_pace: UnitInterval
    water_status: Id
    xp_lifetime_sec: Seconds
    gold_lifetime_sec: Seconds
    prize_lifetime_sec: Seconds
    heart_heals: UnitInterval


class WaveRules(Definition):
    intro_sec: Seconds
    result_sec: Seconds
    ripple_sec: Seconds = 0
    """The time after a victory in which the survivors despawn, nearest to the hero first."""
    enemy_health: Curve
    late_growth: Curve
    """The fraction that each campaign wave adds to enemy health, to offset multiplicative wand scaling."""
    enemy_damage: Curve
    enemy_armour: Curve
    melee_damage: Curve
    """The damage multiplier of weapons, skills and reflected shots."""
    melee_growth: UnitInterval
    """The fraction of `late_growth` that also applies to `melee_damage`. 0 also excludes `health_growth`."""
    gold: Curve
    prizes: Curve
    """The number of loot entries that drop per wave."""
    boss_tires: UnitInterval
    """The health fraction that a boss loses per second after the wave's duration, so that fights end."""
    affixes: Curve
    """The number of affixes per elite."""
    card_chance: UnitInterval
    first_level_xp: Annotated[int, Field(ge=1, le=1000)]
    level_growth: Annotated[float, Field(ge=1, le=3)]
    max_level: Annotated[int, Field(ge=1, le=21)]
    xp_levels: Annotated[float, Field(ge=0, le=10)]
    """Wave n grants this multiple of the XP that level n requires."""


class HordeRules(Definition):
    speed: Curve = Curve(base=1)
    """The speed multiplier of every enemy but a boss, in a wave with a horde."""
    opening_share: UnitInterval = 0.4
    """The fraction of the alive target that spawns at once when the wave starts."""
    min_spawn_distance: Pixels = 380
    """The minimum distance from the hero to a spawn."""
    budget_share: UnitInterval = 0.8
    """The horde's fraction of the wave's gold, XP and soul. The spawn groups carry the rest."""
    victory_share: UnitInterval = 0.5
    """The fraction of the horde's gold and XP that is withheld until the victory."""
    kill_bonus: Annotated[float, Field(ge=0, le=10)] = 0.25
    """The extra gold for killing at the maximum spawn rate, as a fraction of the wave's budget."""
    kill_cooldown_sec: Seconds = 0.2
    """The minimum cooldown of a reaction to kills, in a wave with a horde."""
    max_drops: Annotated[int, Field(ge=1, le=1000)] = 80
    """Kills drop the horde's gold and XP in at most this many pickups each."""


Price = Annotated[int, Field(ge=1, le=10_000)]


class ShopRules(Definition):
    starting_gold: Annotated[int, Field(ge=0, le=1_000_000)]
    card_prices: ByRarity[Price]
    passive_prices: ByRarity[Price]
    consumable_price: Price
    core_prices: ByRarity[Price]
    inflation: Curve
    sell_share: UnitInterval
    most_interest: UnitInterval
    """The maximum interest, as a fraction of the wave's gold budget."""
    reroll_base: Price
    reroll_step: Price
    core_waves: tuple[int, ...]
    """The shops before these waves offer a core."""
    guided_waves: int
    """Shops up to this wave always offer a common action card."""
    rarity_weights: ByRarity[Curve]


class EndlessRules(Definition):
    """The rules of endless mode. Its curves count waves from the end of the campaign."""

    arena: Id
    duration_sec: Annotated[float, Field(ge=10, le=3600)]
    surge: Curve
    """The size of a wave's largest surge, which is the highest alive target of its horde."""
    specialists: Curve
    elites: Curve
    health_growth: Annotated[float, Field(ge=1, le=10)]
    """The per-wave multiplier of enemy health, applied in addition to the campaign's curve."""
    boss_every: Annotated[int, Field(ge=1, le=100)]
    swarmers: Annotated[tuple[Id, ...], Field(min_length=1)]
    shot_ceiling: EntityLimit
    enemy_ceiling: EntityLimit


class Rules(Definition):
    battle: BattleRules
    moves: MoveRules
    waves: WaveRules
    horde: HordeRules = HordeRules()
    shop: ShopRules
    endless: EndlessRules

    def iterate_references(self) -> Iterator[Reference]:
        yield "battle.water_status", "status", self.battle.water_status
        yield from iterate_nested_references("moves", self.moves)
        yield "endless.arena", "arena", self.endless.arena
        yield from (("endless.swarmers", "enemy", name) for name in self.endless.swarmers)
