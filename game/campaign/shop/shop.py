"""Shop offers, prices, buying, selling and rerolling."""

from dataclasses import replace

from game.campaign.commands import BuyDuplicate, BuyOffer, CommandRejectedError, SlotAddress
from game.campaign.progression import compute_hero_stats, list_available_perks, sample_items
from game.campaign.shop.inventory import add_card, equip_core, get_card, merge_card, set_card
from game.campaign.state import CollectedRewards, Offer, OfferCategory, Run
from game.campaign.waves.budget import compute_gold_budget
from game.campaign.waves.retry import record_difficulty
from game.campaign.waves.setup import get_current_wave
from game.content.catalog import Catalog
from game.content.records.cards import Action, Card, Register
from game.content.records.record import ShopItem, Table
from game.wands.deck import CardInstance, create_card, create_default_deck

OFFER_CATEGORIES: tuple[OfferCategory, ...] = ("card", "card", "card", "passive", "passive", "consumable")
CORE_OFFER_INDEX = 4
"""Index of the offer that becomes a core in shops that sell one."""


def get_shop_item(catalog: Catalog, offer: Offer) -> ShopItem:
    tables: dict[OfferCategory, Table[ShopItem]] = {
        "card": catalog.cards,
        "passive": catalog.passives,
        "consumable": catalog.consumables,
        "core": catalog.cores,
    }
    return tables[offer.category][offer.id]


def compute_price(run: Run, catalog: Catalog, category: OfferCategory, item: ShopItem) -> int:
    rules = catalog.rules.shop
    prices = {"card": rules.card_prices, "passive": rules.passive_prices, "core": rules.core_prices}.get(
        category
    )
    base_price = prices.get_value(item.rarity) if prices else rules.consumable_price
    return max(
        round(
            base_price * rules.inflation.evaluate_at(run.wave) * compute_hero_stats(run, catalog)["prices"]
        ),
        1,
    )


def compute_sale_price(run: Run, catalog: Catalog, card: CardInstance) -> int:
    """Return the sale price of `card`. It doubles per tier, matching the cards that were combined."""
    unit_price = int(
        compute_price(run, catalog, "card", catalog.cards[card.id]) * catalog.rules.shop.sell_share
    )
    return unit_price << (card.tier - 1)


def compute_reroll_price(run: Run, catalog: Catalog) -> int:
    rules = catalog.rules.shop
    base_price = (rules.reroll_base + rules.reroll_step * run.reroll_count) * rules.inflation.evaluate_at(
        run.wave
    )
    return max(round(base_price * compute_hero_stats(run, catalog)["reroll_price"]), 1)


def list_offerable_cards(run: Run, catalog: Catalog) -> list[Card]:
    has_registers = any(catalog.cores[deck.core].has_registers for deck in run.decks)
    return [
        card for card in catalog.cards if card.offered and (has_registers or not isinstance(card, Register))
    ]


def open_shop(run: Run, catalog: Catalog) -> None:
    run.phase, run.battle, run.reroll_count = "shop", None, 0
    run.collected_rewards = CollectedRewards()
    if run.statistics.elapsed_ticks:
        max_interest = compute_gold_budget(catalog, run.wave, catalog.rules.shop.most_interest)
        run.gold += min(int(run.gold * compute_hero_stats(run, catalog)["interest"]), max_interest)
    _refill_offers(run, catalog)


def reroll_offers(run: Run, catalog: Catalog) -> None:
    if all(offer and offer.is_locked for offer in run.offers):
        raise CommandRejectedError("REFUSED_ALL_LOCKED")
    cost = compute_reroll_price(run, catalog)
    _require_gold(run, cost)
    run.gold -= cost
    run.reroll_count += 1
    _refill_offers(run, catalog)


def buy_offer(run: Run, catalog: Catalog, command: BuyOffer) -> None:
    offer = _get_offer(run, command.offer_index)
    _require_gold(run, offer.price)
    match offer.category:
        case "card":
            add_card(run, catalog, create_card(catalog, offer.id), command.target)
        case "passive":
            run.passives[offer.id] = run.passives.get(offer.id, 0) + 1
        case "consumable":
            if run.consumable:
                raise CommandRejectedError("REFUSED_POCKET_FULL")
            run.consumable = offer.id
        case "core":
            equip_core(
                run,
                catalog,
                create_default_deck(catalog, offer.id),
                command.target.wand_index if command.target else None,
            )
    run.gold -= offer.price
    run.offers[command.offer_index] = None


def buy_duplicate(run: Run, catalog: Catalog, command: BuyDuplicate) -> None:
    offer = _get_offer(run, command.offer_index)
    _require_gold(run, offer.price)
    merge_card(
        run, catalog, create_card(catalog, offer.id) if offer.category == "card" else None, command.target
    )
    run.gold -= offer.price
    run.offers[command.offer_index] = None


def sell_card(run: Run, catalog: Catalog, address: SlotAddress) -> None:
    if (card := get_card(run, address)) is None:
        raise CommandRejectedError
    run.gold += compute_sale_price(run, catalog, card)
    set_card(run, address, None)


def toggle_lock(run: Run, index: int) -> None:
    offer = _get_offer(run, index)
    run.offers[index] = replace(offer, is_locked=not offer.is_locked)


def _get_offer(run: Run, index: int) -> Offer:
    if not 0 <= index < len(run.offers) or (offer := run.offers[index]) is None:
        raise CommandRejectedError
    return offer


def _require_gold(run: Run, cost: int) -> None:
    if run.gold < cost:
        raise CommandRejectedError("REFUSED_NO_GOLD")


def _refill_offers(run: Run, catalog: Catalog) -> None:
    """Replace every unlocked offer, without duplicates, and clear the undo history.

    Locked offers keep their index and price.
    """
    run.offers = [
        offer if offer and offer.is_locked else None for offer in run.offers or [None] * len(OFFER_CATEGORIES)
    ]
    run.history = []
    record_difficulty(run, catalog)
    has_core = run.wave in catalog.rules.shop.core_waves or get_current_wave(run, catalog).is_boss_wave
    for index, category in enumerate(OFFER_CATEGORIES):
        if run.offers[index]:
            continue
        if index == CORE_OFFER_INDEX and has_core:
            category = "core"
        if category == "consumable" and run.consumable:
            category = "card"
        offered_ids = {offer.id for offer in run.offers if offer and offer.category == category}
        items = [
            item
            for item in _list_candidate_items(run, catalog, category, index)
            if item.id not in offered_ids
        ]
        for item in sample_items(run, catalog, run.offer_rng, items, 1):
            run.offers[index] = Offer(category, item.id, compute_price(run, catalog, category, item))


def _list_candidate_items(run: Run, catalog: Catalog, category: OfferCategory, index: int) -> list[ShopItem]:
    if category == "passive":
        return [*list_available_perks(catalog.passives, run.passives)]
    if category != "card":
        return [
            item for item in (catalog.cores if category == "core" else catalog.consumables) if item.offered
        ]
    cards = list_offerable_cards(run, catalog)
    if index == 0:
        # The first offer is always an action, since every other card needs one.
        is_guided_wave = run.wave <= catalog.rules.shop.guided_waves
        return [
            card
            for card in cards
            if isinstance(card, Action) and (card.rarity == "common" or not is_guided_wave)
        ]
    return [*cards]
