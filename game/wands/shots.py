"""The shots that a cast produces. Their stats are immutable."""

from collections.abc import Sequence
from math import fsum, prod
from typing import Annotated, NamedTuple

from game.content.catalog import Catalog
from game.content.records.cards import Action, TriggerEvent
from game.content.records.record import DAMAGE_TYPES
from game.content.records.shots import SHOT_STATS, ShotModifier, ShotStat, ShotStats
from game.content.records.stats import Stats
from game.core.schema import IndexInto, MaskOf, stored_as

NO_INDEX = -1
OPTIONAL_INDEX = "optional"
"""Marks an index of a `Shot` that may be `NO_INDEX`."""

_STAT_INDICES = {stat: index for index, stat in enumerate(SHOT_STATS)}


def _get_limits(stat: ShotStat) -> tuple[float, float]:
    metadata = ShotStats.model_fields[stat].metadata
    (minimum,) = (constraint.ge for constraint in metadata if hasattr(constraint, "ge"))
    (maximum,) = (constraint.le for constraint in metadata if hasattr(constraint, "le"))
    return float(minimum), float(maximum)


SHOT_STAT_LIMITS = {stat: _get_limits(stat) for stat in SHOT_STATS}


class Shot(NamedTuple):
    """The fields from `damage` to `proc` mirror `ShotStats`.

    `count` is named `number`, because tuples have a `count` method.
    """

    card: Annotated[int, stored_as("card"), IndexInto("cards")]
    element: Annotated[int, stored_as("element"), IndexInto("elements")]
    damage_type: Annotated[int, stored_as("damage_type"), IndexInto("damage_types")]
    statuses: Annotated[int, stored_as("statuses"), MaskOf("statuses")]
    """A bit mask with one bit per status kind."""
    zone: Annotated[int, stored_as("zone"), IndexInto("zones"), OPTIONAL_INDEX]
    crit_damage: Annotated[float, stored_as("crit_damage")]
    damage: Annotated[float, stored_as("damage")]
    speed: Annotated[float, stored_as("speed")]
    radius: Annotated[float, stored_as("radius")]
    lifetime: Annotated[float, stored_as("lifetime")]
    number: Annotated[float, stored_as("number")]
    arc: Annotated[float, stored_as("arc")]
    spread: Annotated[float, stored_as("spread")]
    aim: Annotated[float, stored_as("aim")]
    blink: Annotated[float, stored_as("blink")]
    beam: Annotated[float, stored_as("beam")]
    ghost: Annotated[float, stored_as("ghost")]
    pierce: Annotated[float, stored_as("pierce")]
    bounce: Annotated[float, stored_as("bounce")]
    homing: Annotated[float, stored_as("homing")]
    acceleration: Annotated[float, stored_as("acceleration")]
    sway: Annotated[float, stored_as("sway")]
    curve: Annotated[float, stored_as("curve")]
    orbit: Annotated[float, stored_as("orbit")]
    recall: Annotated[float, stored_as("recall")]
    growth: Annotated[float, stored_as("growth")]
    crit: Annotated[float, stored_as("crit")]
    knockback: Annotated[float, stored_as("knockback")]
    blast: Annotated[float, stored_as("blast")]
    area: Annotated[float, stored_as("area")]
    linger: Annotated[float, stored_as("linger")]
    drill: Annotated[float, stored_as("drill")]
    exploit: Annotated[float, stored_as("exploit")]
    slayer: Annotated[float, stored_as("slayer")]
    execute: Annotated[float, stored_as("execute")]
    leech: Annotated[float, stored_as("leech")]
    guard: Annotated[float, stored_as("guard")]
    blood: Annotated[float, stored_as("blood")]
    proc: Annotated[float, stored_as("proc")]
    minion: Annotated[int, stored_as("minion"), IndexInto("minions"), OPTIONAL_INDEX] = NO_INDEX
    minion_volley: Annotated[tuple[Shot, ...], stored_as("minion_volley")] = ()
    trigger: Annotated[TriggerEvent | None, stored_as("trigger")] = None
    timer: Annotated[float, stored_as("timer")] = 0.0
    payload: Annotated[tuple[Shot, ...], stored_as("payload")] = ()
    summoner: Annotated[int, stored_as("summoner"), IndexInto("cards"), OPTIONAL_INDEX] = NO_INDEX
    """The card that summoned the minion that fires this shot."""

    @property
    def credited_card(self) -> int:
        """The card to which the shot's damage is attributed."""
        return self.card if self.summoner == NO_INDEX else self.summoner

    @property
    def projectile_count(self) -> int:
        return round(self.number)


Volley = tuple[Shot, ...]


def assign_summoner(volley: Volley, summoner: int) -> Volley:
    """Return `volley` with the card index `summoner` set on every shot, including payloads."""
    return tuple(
        shot._replace(summoner=summoner, payload=assign_summoner(shot.payload, summoner)) for shot in volley
    )


def create_shot(
    catalog: Catalog, action: Action, modifiers: Sequence[ShotModifier], power: float, stats: Stats
) -> Shot:
    """Create the shot of `action`. Each stat is (base + addends) * factors, independent of order."""
    element = next((modifier.element for modifier in reversed(modifiers) if modifier.element), action.element)
    zone = action.zone or next((modifier.zone for modifier in reversed(modifiers) if modifier.zone), None)
    damage_type = catalog.elements[element].damage_type
    statuses = [*action.statuses, *(status for modifier in modifiers for status in modifier.statuses)]
    if zone and (zone_status := catalog.zones[zone].status):
        statuses.append(zone_status)

    addends: dict[ShotStat, list[float]] = {"crit": [stats["crit"]], "leech": [stats["life_steal"]]}
    factors: dict[ShotStat, list[float]] = {
        "damage": [power, stats["damage"], stats[damage_type], *map(stats.__getitem__, action.boosted_by)],
        "speed": [stats["shot_speed"]],
        "radius": [stats["shot_size"]],
        "area": [stats["area"]],
        "linger": [stats["linger"]],
        "knockback": [stats["knockback"]],
    }
    for modifier in modifiers:
        for stat, amount in modifier.add.items():
            addends.setdefault(stat, []).append(amount)
        for stat, factor in modifier.multiply.items():
            factors.setdefault(stat, []).append(factor)
    stat_values = list(action.shot_stat_values)
    for stat in addends.keys() | factors.keys():
        low, high = SHOT_STAT_LIMITS[stat]
        value = (stat_values[_STAT_INDICES[stat]] + fsum(addends.get(stat, ()))) * prod(
            sorted(factors.get(stat, ()))
        )
        # Adding 0.0 normalises a negative zero, which would serialize differently.
        stat_values[_STAT_INDICES[stat]] = min(max(value, low), high) + 0.0

    indices = (
        catalog.cards.index(action.id),
        catalog.elements.index(element),
        DAMAGE_TYPES.index(damage_type),
    )
    effects = catalog.statuses.compute_mask(statuses), catalog.zones.index(zone) if zone else NO_INDEX
    return Shot._make(
        (*indices, *effects, stats["crit_damage"], *stat_values, *Shot._field_defaults.values())
    )
