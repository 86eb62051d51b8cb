"""Seeded random wands, shared by the tests and `perf/estimates.py`."""

from game.content.catalog import Catalog
from game.content.records.builds import Build, WandDefinition
from game.core.random import RandomStream
from game.wands.tiers import has_tiers

TOLERANCE = 0.2


def create_random_build(catalog: Catalog, seed: int) -> Build:
    """Return a build with one wand of two or more offered cards, at least one of them an action."""
    rng = RandomStream("random wand", seed)
    core = rng.choose_item([core for core in catalog.cores if core.offered or core.deck])
    cards = [card for card in catalog.cards if card.offered]
    actions = [card for card in cards if card.kind == "action"]
    deck = [rng.choose_item(cards) for _ in range(rng.choose_item(range(1, core.slots)))]
    deck.insert(min(len(deck), core.executable_slot_count - 1), rng.choose_item(actions))
    tokens = tuple(
        card.id + (rng.choose_item(["", "", "@2", "@3"]) if has_tiers(card) else "") for card in deck
    )
    return Build(hero="potato", wands=(WandDefinition(core=core.id, cards=tokens),))


def is_within_tolerance(estimate: float, dps: float) -> bool:
    return abs(estimate - dps) <= TOLERANCE * dps
