"""The stat system, shared by passives, upgrades, consumables, heroes, waves and difficulties."""

from collections.abc import Iterable, Iterator
from math import fsum, prod
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, PlainSerializer, model_validator

from game.content.records.record import Amount, Definition, Record, Reference, SignedAmount, Table

Stat = Literal[
    "max_health",
    "regeneration",
    "max_shield",
    "shield_recharge",
    "poise",
    "poise_break",
    "melee_damage",
    "counter_damage",
    "soul_gain",
    "spirit_recharge",
    "armour",
    "move_speed",
    "pickup_radius",
    "life_steal",
    "invulnerability",
    "luck",
    "cpu_limit",
    "damage",
    "attack_speed",
    "crit",
    "crit_damage",
    "shot_speed",
    "shot_size",
    "knockback",
    "area",
    "linger",
    "minion_damage",
    "spare_wand_rate",
    "physical",
    "fire",
    "ice",
    "lightning",
    "poison",
    "gold_gain",
    "interest",
    "prices",
    "reroll_price",
    "enemy_health",
    "enemy_growth",
    "enemy_damage",
    "enemy_armour",
    "enemy_cooldown",
    "enemy_windup",
    "enemy_aggression",
    "rich_loot",
    "boss_health",
    "boss_damage",
]
STATS: tuple[Stat, ...] = get_args(Stat)
Stats = dict[Stat, float]


class StatRange(Record):
    id: Stat
    base: SignedAmount
    min: SignedAmount = 0
    max: SignedAmount = 1e9
    percent: bool = False
    """If true, the value is displayed as a percentage."""
    harmful: bool = False
    """If true, a higher value is worse for the player."""

    @property
    def name_key(self) -> str:
        return f"STAT_{self.id.upper()}"

    def iterate_references(self) -> Iterator[Reference]:
        yield "id", "translation", self.name_key


OPTIONAL_STAT_RANGES: dict[Stat, StatRange] = {
    stat: StatRange(id=stat, base=1, min=0.1, max=3, percent=True, harmful=True)
    for stat in ("boss_health", "boss_damage")
}
"""The stats that older files lack, as they then apply. Files omit them while they have these values."""


def _add_optional_stats(stats: Stats) -> Stats:
    return stats | {
        name: float(stat.base) for name, stat in OPTIONAL_STAT_RANGES.items() if name not in stats
    }


def _omit_optional_stats(stats: Stats) -> Stats:
    return {
        name: value
        for name, value in stats.items()
        if name not in OPTIONAL_STAT_RANGES or value != OPTIONAL_STAT_RANGES[name].base
    }


StoredStats = Annotated[Stats, AfterValidator(_add_optional_stats), PlainSerializer(_omit_optional_stats)]


class StatChange(Definition):
    stat: Stat
    add: SignedAmount | None = None
    multiply: Amount | None = None
    override: SignedAmount | None = None
    per: Stat | None = None
    """If set, `add` is multiplied by the value of this stat."""

    @model_validator(mode="after")
    def _validate_operation(self) -> Self:
        if [self.add, self.multiply, self.override].count(None) != 2:
            raise ValueError("give exactly one of add, multiply and override")
        return self


def compute_stats(ranges: Table[StatRange], changes: Iterable[StatChange] = ()) -> Stats:
    """Add, then multiply, then override, then clamp. The order of `changes` never matters."""
    changes_by_stat: dict[Stat, list[StatChange]] = {stat: [] for stat in STATS}
    for change in changes:
        changes_by_stat[change.stat].append(change)
    # A change with `per` reads the other stat without any `per` changes, which prevents cyclic dependencies.
    unscaled_stats = {
        stat: _compute_stat(ranges[stat], stat_changes, {}) for stat, stat_changes in changes_by_stat.items()
    }
    dependent_stats = (
        stat for stat, stat_changes in changes_by_stat.items() if any(change.per for change in stat_changes)
    )
    return unscaled_stats | {
        stat: _compute_stat(ranges[stat], changes_by_stat[stat], unscaled_stats) for stat in dependent_stats
    }


def _compute_stat(stat_range: StatRange, changes: list[StatChange], source_stats: Stats) -> float:
    if not changes:
        return float(min(max(stat_range.base, stat_range.min), stat_range.max))
    addends = (
        change.add * (source_stats.get(change.per, 0) if change.per else 1)
        for change in changes
        if change.add
    )
    value = fsum([stat_range.base, *addends])
    value *= prod(sorted(change.multiply for change in changes if change.multiply is not None))
    value = min((change.override for change in changes if change.override is not None), default=value)
    return float(min(max(value, stat_range.min), stat_range.max))
