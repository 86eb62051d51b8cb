"""How bots spend their gold and their upgrades. Each function returns the next command."""

from collections.abc import Callable
from itertools import combinations

from game.campaign.commands import (
    BuyOffer,
    CombineCards,
    Command,
    MoveCard,
    PickUpgrade,
    RerollOffers,
    SelectWand,
    SellCard,
    SlotAddress,
    StartWave,
)
from game.campaign.game import Game
from game.campaign.progression import build_caster
from game.campaign.shop.card_advisor import compute_wand_score, evaluate_placements, find_best_placement
from game.campaign.shop.inventory import can_combine, find_empty_slot, iterate_cards
from game.campaign.shop.shop import compute_reroll_price
from game.campaign.state import MAX_WANDS, Offer, Run
from game.content.records.perks import Perk
from game.core.random import RandomStream
from game.wands.casting import CastContext
from game.wands.deck import create_card, create_default_deck
from game.wands.rating import rate_deck

MIN_PURCHASE_GAIN = 0.025
"""As a fraction of the hero's total strength."""

REACTION_GAIN, CONSUMABLE_GAIN, EMPTY_CORE_GAIN = 0.05, 0.03, 0.3
"""Estimated gains for effects that the deck rating does not measure."""


def select_random_purchase(game: Game, rng: RandomStream) -> Command:
    """Buy a random affordable offer that fits the inventory, and put each card in the next free slot."""
    run = game.run
    if run.phase == "upgrade":
        return PickUpgrade(rng.choose_item(range(len(run.upgrade_choices))))
    free_address = find_empty_slot(run, range(len(run.decks)))
    backpack_slot = next((slot for slot, card_instance in enumerate(run.backpack) if card_instance), None)
    if free_address and backpack_slot is not None:
        return MoveCard(SlotAddress(None, backpack_slot), free_address)
    has_capacity = {
        "card": free_address is not None,
        "core": len(run.decks) < MAX_WANDS,
        "consumable": not run.consumable,
    }
    candidate_indices = [
        index for index, offer in _list_affordable_offers(run) if has_capacity.get(offer.category, True)
    ]
    return BuyOffer(rng.choose_item(candidate_indices), free_address) if candidate_indices else StartWave()


def select_best_purchase(game: Game, can_buy: Callable[[Offer], bool] = lambda _: True) -> Command:
    """Buy the offer with the highest strength gain per gold, or reroll with three times its price in gold."""
    run, catalog = game.run, game.catalog
    if run.phase == "upgrade":
        strengths = [_compute_strength(game, catalog.upgrades[name]) for name in run.upgrade_choices]
        return PickUpgrade(strengths.index(max(strengths)))
    caster = build_caster(run, catalog)
    if command := _organize_inventory(run, caster):
        return command
    firepower, strength = _compute_firepower(run, caster), _compute_strength(game)
    candidates = [
        (*_evaluate_offer(game, caster, offer, firepower, strength), index, offer.price)
        for index, offer in _list_affordable_offers(run)
        if can_buy(offer)
    ]
    if candidates := [candidate for candidate in candidates if candidate[0] > MIN_PURCHASE_GAIN]:
        _, address, index, _ = max(candidates, key=lambda candidate: candidate[0] / candidate[3])
        return BuyOffer(index, address)
    return RerollOffers() if run.gold >= 3 * compute_reroll_price(run, catalog) else StartWave()


def _organize_inventory(run: Run, caster: CastContext) -> Command | None:
    """Return a command that activates the best wand or empties the backpack, or None."""
    wand_scores = [
        compute_wand_score(run, caster, run.active_wand, rate_deck(caster, deck)) for deck in run.decks
    ]
    if wand_scores[run.active_wand] < max(wand_scores):
        return SelectWand(wand_scores.index(max(wand_scores)))
    for (source_address, first_card), (address, second_card) in combinations(iterate_cards(run), 2):
        if source_address.wand_index is None and can_combine(caster.catalog, first_card, second_card):
            return CombineCards(source_address, address)
    for slot, card_instance in enumerate(run.backpack):
        if card_instance:
            placement = find_best_placement(evaluate_placements(run, caster, card_instance))
            return (
                MoveCard(SlotAddress(None, slot), placement.address, should_insert=True)
                if placement
                else SellCard(SlotAddress(None, slot))
            )
    return None


def _list_affordable_offers(run: Run) -> list[tuple[int, Offer]]:
    return [(index, offer) for index, offer in enumerate(run.offers) if offer and offer.price <= run.gold]


def _evaluate_offer(
    game: Game, caster: CastContext, offer: Offer, firepower: float, strength: float
) -> tuple[float, SlotAddress | None]:
    """Return the gain of `offer` relative to `firepower` or `strength`, and a card's destination address."""
    run, catalog = game.run, game.catalog
    match offer.category:
        case "passive":
            return _compute_strength(game, catalog.passives[offer.id]) / strength - 1, None
        case "consumable":
            return 0 if run.consumable else CONSUMABLE_GAIN, None
        case "core":
            default_deck_score = compute_wand_score(
                run, caster, MAX_WANDS, rate_deck(caster, create_default_deck(catalog, offer.id))
            )
            return default_deck_score / firepower + EMPTY_CORE_GAIN if len(run.decks) < MAX_WANDS else 0, None
    card = create_card(catalog, offer.id)
    # The bot does not evaluate cards whose shots cost health.
    placement = (
        None
        if "blood" in getattr(catalog.cards[card.id], "add", ())
        else find_best_placement(evaluate_placements(run, caster, card))
    )
    return (placement.score_gain / firepower, placement.address) if placement else (0, None)


def _compute_firepower(run: Run, caster: CastContext) -> float:
    return 1 + sum(
        compute_wand_score(run, caster, wand, rate_deck(caster, deck)) for wand, deck in enumerate(run.decks)
    )


def _compute_strength(game: Game, *extra_perks: Perk) -> float:
    caster = build_caster(game.run, game.catalog, *extra_perks)
    stats = caster.stats
    survivability = stats["max_health"] + 30 * stats["regeneration"] + 1500 * min(stats["life_steal"], 0.02)
    survivability *= 1 + stats["armour"] / 12
    utility = (stats["move_speed"] + 100) * (stats["pickup_radius"] + 700) * (stats["gold_gain"] + 2)
    reaction_factor = 1 + REACTION_GAIN * sum(
        len(perk.reactions) + len(perk.grants) + bool(perk.immune_to) for perk in extra_perks
    )
    return _compute_firepower(game.run, caster) * (survivability + 60) * utility * reaction_factor
