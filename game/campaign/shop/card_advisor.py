"""Finds the slot where a card adds the most damage. Used by the shop and by the skilled bot."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from game.campaign.commands import SlotAddress
from game.campaign.shop.inventory import insert_into_deck
from game.campaign.state import Run
from game.wands.casting import CastContext
from game.wands.deck import CardInstance, Deck
from game.wands.rating import WandRating, rate_deck


class CardPlacement(NamedTuple):
    address: SlotAddress
    rating_before: WandRating
    rating_after: WandRating
    score_gain: float
    displaced_card: CardInstance | None
    """The card that the placement would remove from the wand."""


def compute_wand_score(run: Run, caster: CastContext, wand_index: int, rating: WandRating) -> float:
    """Return the wand's DPS score, weighted towards `crowd_dps` because waves are mostly crowds."""
    fire_rate = 1 if wand_index == run.active_wand else caster.stats["spare_wand_rate"]
    return (0.2 * rating.dps + 0.8 * rating.crowd_dps) * fire_rate


def evaluate_placements(run: Run, caster: CastContext, card: CardInstance) -> Iterator[CardPlacement]:
    """Yield the result of placing `card` in each slot, lazily so the work can span frames."""
    for wand_index, deck in enumerate(list(run.decks)):
        rating_before = rate_deck(caster, deck)
        for slot, modified_deck, displaced_card in _iterate_placements(caster, deck, card):
            rating_after = rate_deck(caster, modified_deck)
            score_gain = compute_wand_score(run, caster, wand_index, rating_after) - compute_wand_score(
                run, caster, wand_index, rating_before
            )
            yield CardPlacement(
                SlotAddress(wand_index, slot), rating_before, rating_after, score_gain, displaced_card
            )


def find_best_placement(placements: Iterable[CardPlacement]) -> CardPlacement | None:
    """Return the placement with the highest `score_gain`, or None if no gain is positive."""
    best_placement = max(placements, key=lambda placement: round(placement.score_gain, 6), default=None)
    return best_placement if best_placement and best_placement.score_gain > 1e-6 else None


def _iterate_placements(
    caster: CastContext, deck: Deck, card: CardInstance
) -> Iterator[tuple[int, Deck, CardInstance | None]]:
    core = caster.catalog.cores[deck.core]
    slots: Iterable[int] = range(core.slots)
    if core.topology == "linear" and not core.features and not core.marks:
        # Only the order matters, so trailing empty slots are equivalent. Ties go to the last slot.
        last_occupied_slot = max(
            (slot for slot, card_instance in enumerate(deck.slots) if card_instance), default=-1
        )
        slots = reversed(range(min(last_occupied_slot + 2, core.slots)))
    for slot in slots:
        if modified_deck := insert_into_deck(caster.catalog, deck, slot, card):
            yield slot, modified_deck, None
        else:
            yield (
                slot,
                deck.replace_slots([*deck.slots[:slot], card, *deck.slots[slot + 1 :]]),
                deck.slots[slot],
            )
