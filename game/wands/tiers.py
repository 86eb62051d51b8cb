"""Card tiers. Two equal cards with scalable stats combine into one card of the next tier."""

from functools import lru_cache
from math import prod
from typing import Any

from game.content.catalog import Catalog
from game.content.records.cards import Action, Card, Modifier
from game.content.records.shots import ShotStat

MAX_TIER = 3
TIER_MULTIPLIER = 1.5

TIER_SCALED_STATS: frozenset[ShotStat] = frozenset((
    "damage", "speed", "radius", "lifetime", "count", "pierce", "bounce", "homing", "growth", "crit",
    "knockback", "blast", "area", "linger", "exploit", "slayer", "execute", "leech",
))  # fmt: skip
"""A modifier's bonuses to these stats scale with its tier. Penalties, angles and flags do not."""


def has_tiers(card: Card) -> bool:
    return isinstance(card, Action) or (
        isinstance(card, Modifier) and _scale_modifier(card, TIER_MULTIPLIER) != card
    )


@lru_cache(maxsize=1024)
def get_card_at_tier(catalog: Catalog, card_id: str, tier: int) -> Card:
    card, multiplier = catalog.cards[card_id], prod([TIER_MULTIPLIER] * (tier - 1))
    if tier > 1 and isinstance(card, Action):
        shot = card.shot.model_copy(update={"damage": card.shot.damage * multiplier})
        # `model_copy` would also copy the card's cached `shot_stat_values`.
        fields: dict[str, Any] = {field: getattr(card, field) for field in Action.model_fields}
        fields["shot"] = shot
        return Action.model_construct(**fields)
    return _scale_modifier(card, multiplier) if tier > 1 and isinstance(card, Modifier) else card


def _scale_modifier(card: Modifier, multiplier: float) -> Modifier:
    add = {
        stat: value * multiplier if stat in TIER_SCALED_STATS and value > 0 else value
        for stat, value in card.add.items()
    }
    multiply = {
        stat: 1 + (factor - 1) * multiplier if stat in TIER_SCALED_STATS and factor > 1 else factor
        for stat, factor in card.multiply.items()
    }
    return card.model_copy(update={"add": add, "multiply": multiply})
