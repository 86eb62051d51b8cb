"""Decks, which arrange cards in the slots of a core, and the text form of each card."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from game.content.catalog import Catalog
from game.content.records.cards import Register
from game.content.records.conditions import SENSORS
from game.core.errors import UserError
from game.core.serializable import Serializable
from game.wands.tiers import MAX_TIER, has_tiers

EMPTY_SLOT_TOKEN = "-"
MAX_DECK_TEXT_LENGTH = 2000
NEUTRAL_CORE = "lab_linear"
REGISTERS = ("r1", "r2", "r3", "r4")

DEFAULT_PARAMETERS = {
    "set": {"register": "r1", "value": "0"},
    "add": {"register": "r1", "value": "1"},
    "jump": {"label": "a"},
    "jump_if": {"register": "r1", "test": "lt", "value": "3", "label": "a"},
    "label": {"label": "a"},
}
"""The parameter names and default values of each register op, in order."""

_PARAMETER_FORMATS = {
    "register": ("|".join(REGISTERS), "r1 to r4"),
    "test": ("lt|gt|eq", "lt, gt or eq"),
    "label": (r"\w{1,16}", "a word of up to 16 letters"),
    "value": (
        "|".join((*REGISTERS, *SENSORS, r"[-+]?[0-9]{1,9}(\.[0-9]{1,9})?")),
        f"a number of up to nine digits, a register or a sensor ({', '.join(SENSORS)})",
    ),
}


@dataclass(frozen=True, slots=True)
class CardInstance(Serializable):
    """One copy of a card. Only register cards have parameters."""

    id: str
    parameters: tuple[str, ...] = ()
    tier: int = 1

    def __str__(self) -> str:
        return ":".join((self.id, *self.parameters)) + (f"@{self.tier}" if self.tier > 1 else "")

    def serialize(self) -> str:
        return str(self)

    @classmethod
    def deserialize(cls, data: Any) -> Self:
        """Parse a card token without a catalog. Unlike `parse_card`, this accepts unknown card ids."""
        body, _, tier = data.partition("@")
        card_id, *parameters = body.split(":")
        return cls(card_id, tuple(parameters), int(tier) if tier.isdecimal() else 1)


@dataclass(frozen=True, slots=True)
class Deck(Serializable):
    core: str
    slots: tuple[CardInstance | None, ...]

    def replace_slots(self, slots: Sequence[CardInstance | None]) -> Deck:
        return Deck(self.core, tuple(slots))

    def serialize(self) -> str:
        """Return the text form, such as `sprout pebble@2 - set:r1:3`."""
        return " ".join([self.core, *[str(card) if card else EMPTY_SLOT_TOKEN for card in self.slots]])

    @classmethod
    def deserialize(cls, data: Any) -> Self:
        if len(data) > MAX_DECK_TEXT_LENGTH:
            raise ValueError(f"a deck is longer than the limit of {MAX_DECK_TEXT_LENGTH:,} characters")
        core, _, cards = data.partition(" ")
        return cls(
            core,
            tuple(
                None if token == EMPTY_SLOT_TOKEN else CardInstance.deserialize(token)
                for token in cards.split()
            ),
        )


def get_default_parameters(catalog: Catalog, card_id: str) -> dict[str, str]:
    card = catalog.cards[card_id]
    return DEFAULT_PARAMETERS[card.op] if isinstance(card, Register) else {}


def create_card(catalog: Catalog, card_id: str) -> CardInstance:
    return CardInstance(card_id, tuple(get_default_parameters(catalog, card_id).values()))


def parse_card(catalog: Catalog, token: str) -> CardInstance | None:
    """Parse `pebble`, `pebble@2`, `set:r1:3` or `-`. Omitted register parameters get their defaults."""
    if token == EMPTY_SLOT_TOKEN:
        return None
    body, separator, tier = token.partition("@")
    card_id, *arguments = body.split(":")
    defaults = get_default_parameters(catalog, card_id)
    arguments = arguments or list(defaults.values())
    if len(arguments) != len(defaults):
        raise UserError(f"'{token}' should be written {':'.join((card_id, *map(str.upper, defaults)))}")
    for value, parameter in zip(arguments, defaults, strict=True):
        pattern, explanation = _PARAMETER_FORMATS[parameter]
        if not re.fullmatch(pattern, value):
            raise UserError(f"in '{token}', the {parameter} '{value}' should be {explanation}")
    if separator and not (re.fullmatch(f"[1-{MAX_TIER}]", tier) and has_tiers(catalog.cards[card_id])):
        raise UserError(f"in '{token}', a tier is 1 to {MAX_TIER}, and only cards with numbers have one")
    return CardInstance(card_id, tuple(arguments), int(tier or 1))


def parse_deck(catalog: Catalog, core: str, tokens: Sequence[str]) -> Deck:
    slot_count = catalog.cores[core].slots
    if len(tokens) > slot_count:
        raise UserError(f"the core '{core}' has {slot_count} slots, and this deck has {len(tokens)} cards")
    cards = [parse_card(catalog, token) for token in tokens]
    return Deck(core, (*cards, *[None] * (slot_count - len(cards))))


def create_standalone_deck(catalog: Catalog, cards: str) -> Deck:
    """Create the deck of a minion, a reaction or a scene from `cards`, on `NEUTRAL_CORE`."""
    return Deck(NEUTRAL_CORE, tuple(create_card(catalog, card_id) for card_id in cards.split()))


def create_default_deck(catalog: Catalog, core: str, cards: Sequence[str] | None = None) -> Deck:
    """Create a deck on `core` from `cards`, or from the core's default cards if `cards` is None."""
    return parse_deck(catalog, core, catalog.cores[core].deck if cards is None else cards)
