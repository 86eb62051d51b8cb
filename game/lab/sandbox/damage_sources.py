"""Attributes each hit to its source: a wand, a trigger, a minion or a passive."""

import numpy as np

from game.content.catalog import Catalog
from game.core.arrays import Array, expand_ranges
from game.sim.state.battle import Battle
from game.wands.shots import NO_INDEX

DAMAGE_SOURCES = "cast", "triggered", "minion", "passive", "mixed"
SOURCE_CAST, SOURCE_TRIGGERED, SOURCE_MINION, SOURCE_PASSIVE, SOURCE_MIXED = range(len(DAMAGE_SOURCES))


def compute_card_sources(battle: Battle, catalog: Catalog) -> Array:
    """Return the damage source of each card.

    A hit records only its card, so a card with several sources is `SOURCE_MIXED`.
    """
    min_source, max_source = (
        np.full(len(catalog.cards), SOURCE_MIXED),
        np.full(len(catalog.cards), SOURCE_CAST),
    )
    sources = compute_spec_sources(battle, catalog)
    np.minimum.at(min_source, battle.specs.credited_card, sources)
    np.maximum.at(max_source, battle.specs.credited_card, sources)
    # A card with no shots has `min_source` greater than `max_source`.
    return np.where(min_source >= max_source, max_source, SOURCE_MIXED)


def compute_spec_sources(battle: Battle, catalog: Catalog) -> Array:
    specs, source_by_card = battle.specs, np.full(len(catalog.cards), SOURCE_CAST)
    equipped_card_ids = {card.id for wand in battle.player.wands for card in wand.deck.slots if card}
    for card_id in {
        card_id
        for reaction_state in battle.player.reaction_states
        for card_id in reaction_state.reaction.cast.split()
    }:
        source_by_card[catalog.cards.index(card_id)] = (
            SOURCE_MIXED if card_id in equipped_card_ids else SOURCE_PASSIVE
        )
    sources = source_by_card.take(specs.card)
    sources[expand_ranges(specs.payload_first, specs.payload_count)[1]] = SOURCE_TRIGGERED
    sources[(specs.minion != NO_INDEX) | (specs.credited_card != specs.card)] = SOURCE_MINION
    return sources
