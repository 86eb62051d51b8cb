from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.campaign.commands import (
    BuyDuplicate,
    BuyOffer,
    CombineCards,
    CommandRejectedError,
    MoveCard,
    PickUpgrade,
    RerollOffers,
    SelectWand,
    SellCard,
    SetCardParameters,
    SetDifficulty,
    SlotAddress,
    StartWave,
    ToggleOfferLock,
    Undo,
)
from game.campaign.persistence.snapshot import compute_digest
from game.campaign.progression import sample_items
from game.campaign.shop.inventory import get_card, iterate_cards
from game.campaign.shop.shop import compute_reroll_price, compute_sale_price, list_offerable_cards, open_shop
from game.campaign.shop.undo import capture_undo_state
from game.campaign.state import Offer
from game.core.random import RandomStream
from game.sim.state.pools import Loot
from game.sim.state.tick_context import TickInput
from game.wands.deck import create_default_deck
from tests.support import GAME_CATALOG, create_game, parse_test_deck

SLOT_ADDRESSES = st.builds(SlotAddress, st.sampled_from([None, None, 0, 0, 1, 2, 3, -1]), st.integers(-1, 10))
OFFER_INDICES = st.integers(-1, 6)
COMMANDS = st.one_of(
    st.builds(BuyOffer, OFFER_INDICES, st.none() | SLOT_ADDRESSES),
    st.builds(MoveCard, SLOT_ADDRESSES, SLOT_ADDRESSES, st.booleans()),
    st.builds(BuyDuplicate, OFFER_INDICES, SLOT_ADDRESSES),
    st.builds(CombineCards, SLOT_ADDRESSES, SLOT_ADDRESSES),
    st.builds(SellCard, SLOT_ADDRESSES),
    st.builds(ToggleOfferLock, OFFER_INDICES),
    st.builds(SelectWand, st.integers(-1, 3)),
    st.builds(
        SetCardParameters, SLOT_ADDRESSES, st.sampled_from([("r2", "5"), ("r9", "5"), ("b",), ("a:b",), ()])
    ),
    st.sampled_from([RerollOffers(), Undo()]),
)


def count_cards(run):
    """Count the cards of `run` by id, as equivalent tier 1 cards."""
    return sum((Counter({card.id: 2 ** (card.tier - 1)}) for _, card in iterate_cards(run)), Counter())


def create_stocked_game(seed, cores, fill_fraction):
    game, rng = create_game(seed), RandomStream(seed)
    run = game.run

    def generate_deck_text(count):
        choices = "pebble", "pebble", "twin", "twin@2", "add", "on_hit"
        return " ".join(
            rng.choose_item(choices) if rng.next_float() < fill_fraction else "-" for _ in range(count)
        )

    run.decks = [
        parse_test_deck(generate_deck_text(GAME_CATALOG.cores[core].slots), core, GAME_CATALOG)
        for core in cores
    ]
    run.backpack = list(parse_test_deck(generate_deck_text(10), catalog=GAME_CATALOG).slots[:10])
    run.gold, run.wave = 70, 2
    open_shop(run, GAME_CATALOG)
    return game


@pytest.mark.parametrize("core", GAME_CATALOG.cores.indices)
@settings(max_examples=25)
@given(
    seed=st.integers(0, 999),
    other_cores=st.lists(st.sampled_from(list(GAME_CATALOG.cores.indices)), max_size=2),
    fill_fraction=st.sampled_from([0.5, 0.9, 1]),
    commands=st.lists(COMMANDS, min_size=15, max_size=30),
)
def test_shop_commands_conserve_cards_and_gold(core, seed, other_cores, fill_fraction, commands):
    game = create_stocked_game(seed, [core, *other_cores], fill_fraction)
    run, undo_stack = game.run, []
    for command in commands:
        before, cards, gold, state = capture_undo_state(run), count_cards(run), run.gold, compute_digest(run)
        offers, reroll = list(run.offers), compute_reroll_price(run, GAME_CATALOG)
        try:
            sold_card = get_card(run, command.address) if isinstance(command, SellCard) else None
            game.apply(command)
        except CommandRejectedError:
            assert compute_digest(run) == state
            continue
        if isinstance(command, Undo):
            assert capture_undo_state(run) == undo_stack.pop()
            continue
        if isinstance(command, BuyOffer | BuyDuplicate):
            offer = offers[command.offer_index]
            gold -= offer.price
            if offer.category in ("card", "core"):
                cards.update(
                    [offer.id]
                    if offer.category == "card"
                    else [h.id for h in create_default_deck(GAME_CATALOG, offer.id).slots if h]
                )
        elif sold_card:
            gold += compute_sale_price(run, GAME_CATALOG, sold_card)
            cards -= Counter({sold_card.id: 2 ** (sold_card.tier - 1)})
        elif isinstance(command, RerollOffers):
            gold -= reroll
        assert (count_cards(run), run.gold) == (cards, gold)
        assert run.gold >= 0
        assert [len(deck.slots) for deck in run.decks] == [
            GAME_CATALOG.cores[deck.core].slots for deck in run.decks
        ]
        undo_stack = (
            []
            if isinstance(command, RerollOffers)
            else undo_stack + [before] * (before != capture_undo_state(run))
        )


def test_reroll_price_rises_and_locked_offers_persist():
    game = create_game()
    game.run.gold, locked = 100, game.run.offers[1].id
    game.apply(ToggleOfferLock(1))
    for expected_gold in (98, 94, 88):
        game.apply(RerollOffers())
        assert (game.run.gold, game.run.offers[1].id) == (expected_gold, locked)


def test_reroll_does_not_affect_upgrade_or_drop_rng():
    baseline, rerolled = create_game(), create_game()
    rerolled.apply(RerollOffers())
    for game in (baseline, rerolled):
        game.apply(StartWave())
    assert compute_digest(baseline.run.battle) == compute_digest(rerolled.run.battle)
    assert baseline.run.upgrade_rng.next_float() == rerolled.run.upgrade_rng.next_float()


def test_exhausted_rarity_falls_back_to_another():
    run = create_game().run
    legendary = [passive for passive in GAME_CATALOG.passives if passive.rarity == "legendary"]
    assert GAME_CATALOG.rules.shop.rarity_weights.legendary.evaluate_at(run.wave) == 0
    assert len(set(map(id, sample_items(run, GAME_CATALOG, RandomStream(0), legendary, 3)))) == 3

    run.passives = {
        passive.id: passive.max_stack for passive in GAME_CATALOG.passives if passive.rarity != "rare"
    }
    open_shop(run, GAME_CATALOG)
    assert [
        GAME_CATALOG.passives[offer.id].rarity for offer in run.offers if offer.category == "passive"
    ] == ["rare"] * 2


def test_picks_end_when_all_upgrades_reach_max_stack():
    game = create_game(wave=3)
    game.run.upgrades = {upgrade.id: upgrade.max_stack for upgrade in GAME_CATALOG.upgrades}
    game.run.upgrades[game.run.upgrade_choices[0]] -= 1
    game.apply(PickUpgrade(0))
    assert game.run.phase == "shop"


def test_rarity_frequencies_match_weights():
    run = create_game(hero="chip").run
    run.wave, rng = 12, RandomStream(0)
    counts = Counter(
        sample_items(run, GAME_CATALOG, rng, list_offerable_cards(run, GAME_CATALOG), 1)[0].rarity
        for _ in range(1500)
    )
    weights = {"common": 30, "uncommon": 48, "rare": 9.4, "legendary": 5}
    assert {rarity: count / 15 for rarity, count in counts.items()} == pytest.approx(
        {rarity: 100 * weight / 92.4 for rarity, weight in weights.items()}, abs=3
    )


def test_register_cards_are_offered_only_to_eligible_heroes():
    def get_offered_kinds(hero):
        return {card.kind for card in list_offerable_cards(create_game(hero=hero).run, GAME_CATALOG)}

    assert (
        get_offered_kinds("professor") - get_offered_kinds("potato")
        == get_offered_kinds("battery") - get_offered_kinds("potato")
        == {"register"}
    )


def test_passive_scales_one_stat_by_another():
    game = create_game()
    game.run.passives = {"iron_pot": 1, "thick_skin": 2}
    assert game.stats["damage"] == pytest.approx(1 + 0.04 * game.stats["armour"]) != 1


def test_consumable_has_one_slot_and_one_use():
    game = create_game()
    game.run.gold, game.run.offers[:2] = 50, [Offer("consumable", "beet_tonic", 8)] * 2
    game.apply(BuyOffer(0))
    with pytest.raises(CommandRejectedError, match="POCKET_FULL"):
        game.apply(BuyOffer(1))
    game.apply(StartWave())
    game.run.battle.player.hero.health = 1
    for _ in range(100):
        game.apply(TickInput(uses_consumable=True))
    assert (game.run.consumable, game.run.battle.player.hero.health) == (
        None,
        1 + GAME_CATALOG.consumables["beet_tonic"].use.heal,
    )


@pytest.mark.parametrize("free_slot_count", [0, 1])
def test_found_card_is_stored_or_sold(free_slot_count):
    game = create_game()
    run = game.run
    run.backpack = list(parse_test_deck("pebble " * (10 - free_slot_count), catalog=GAME_CATALOG).slots[:10])
    game.apply(StartWave())
    gold = run.gold
    run.battle.pickups.add(
        1, loot=Loot.CARD, value=1, x=run.battle.player.hero.x, y=run.battle.player.hero.y, expiry_tick=99
    )
    game.apply(TickInput())
    assert (
        (run.backpack[-1].id == run.card_pickup.id and run.gold == gold)
        if free_slot_count
        else run.gold > gold
    )


@pytest.mark.parametrize("hero", GAME_CATALOG.heroes.indices)
def test_every_hero_can_buy_and_kill_at_start(hero):
    game = create_game(hero=hero)
    assert game.run.offers[0].price <= game.run.gold
    game.apply(StartWave())
    for _ in range(600):
        game.apply(TickInput())
    assert game.run.statistics.kill_count >= 3


def test_core_is_offered_early_and_before_every_boss():
    run, core_waves = create_game().run, []
    for run.wave in range(1, 32):
        open_shop(run, GAME_CATALOG)
        core_waves += [run.wave for offer in run.offers if offer.category == "core"]
    assert core_waves == [2, 3, 5, 10, 15, 20, 25, 30]


@pytest.mark.parametrize(("easy_commands", "easiest"), [((), "hard"), ((RerollOffers(),), "easy")])
def test_reroll_on_easier_difficulty_is_recorded(easy_commands, easiest):
    game = create_game(difficulty="hard")
    for command in (SetDifficulty("easy"), *easy_commands, SetDifficulty("hard"), StartWave()):
        game.apply(command)
    assert game.run.lowest_difficulty == easiest


@pytest.mark.parametrize(
    ("old_core", "cards", "new_core", "expected_cards"),
    [
        ("seed_tray", "pebble sickle - - - twin", "greenhouse", "pebble sickle fireball - - - - - twin"),
        (
            "greenhouse",
            "pebble - - - - sickle - twin - - - pierce",
            "seed_tray",
            "pebble sickle seed_fan - twin pierce",
        ),
        ("seed_tray", "pebble - - - twin", "beanstalk", "pebble twin seed_fan"),
    ],
)
def test_replacement_matrix_keeps_rows_and_columns(old_core, cards, new_core, expected_cards):
    game = create_game()
    game.run.decks, game.run.offers[0] = (
        [parse_test_deck(cards, old_core, GAME_CATALOG)] * 3,
        Offer("core", new_core, 0),
    )
    game.apply(BuyOffer(0, SlotAddress(1, 0)))
    assert game.run.decks[1] == parse_test_deck(expected_cards, new_core, GAME_CATALOG)
