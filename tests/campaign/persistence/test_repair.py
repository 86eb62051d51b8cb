import pytest

from game.campaign.commands import BuyOffer, PickUpgrade, RerollOffers, SellCard, SlotAddress, StartWave
from game.campaign.game import Game
from game.campaign.persistence.repair import repair_run
from game.campaign.persistence.snapshot import compute_digest
from game.campaign.shop.inventory import iterate_cards
from game.campaign.state import Offer
from game.sim.state.tick_context import TickInput
from game.wands.deck import CardInstance
from tests.storage.saves import override_record, remove_records
from tests.support import GAME_CATALOG, create_game, parse_test_deck

PASSIVE_ID, UPGRADE_ID = GAME_CATALOG.passives.records[0].id, GAME_CATALOG.upgrades.records[0].id


@pytest.fixture
def run():
    game = create_game(hero="yam", difficulty="hard")
    run = game.run
    run.gold = 500
    run.decks = [parse_test_deck("pebble - fireball@2 - gust", "beanstalk", GAME_CATALOG)]
    run.passives, run.upgrades, run.consumable = {PASSIVE_ID: 1}, {UPGRADE_ID: 2}, "beet_tonic"
    run.offers = [Offer("card", "pebble", 1), Offer("core", "trellis", 1), *[None] * 4]
    game.apply(BuyOffer(0))
    run.recipes = ["wildfire"]
    return run


def format_slots(slots):
    return " ".join(str(card or "-") for card in slots)


def test_repair_leaves_compatible_run_unchanged(run):
    before = compute_digest(run)
    assert (repair_run(run, GAME_CATALOG), compute_digest(run)) == ([], before)


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("cards", "fireball"),
        ("cores", "beanstalk"),
        ("cores", "trellis"),
        ("passives", PASSIVE_ID),
        ("upgrades", UPGRADE_ID),
        ("consumables", "beet_tonic"),
        ("heroes", "yam"),
        ("difficulties", "hard"),
        ("recipes", "wildfire"),
    ],
)
def test_missing_content_is_reported_and_run_stays_playable(run, kind, name):
    catalog = remove_records(**{kind: name})
    (notice,) = repair_run(run, catalog)
    assert (notice.key, notice.values) == ("NOTICE_CONTENT_MISSING", {"names": name})
    assert sum(1 for _ in iterate_cards(run)) == 4 - (kind == "cards")
    assert (run.gold, run.history, repair_run(run, catalog)) == (499, [], [])
    game = Game(catalog, run)
    game.apply(RerollOffers())
    if kind != "consumables":  # The loot tables would also have to omit the consumable.
        game.apply(StartWave())
        game.apply(TickInput())


@pytest.mark.parametrize(
    ("slots", "deck", "backpack"),
    [
        (11, "pebble - fireball@2 - gust - - - - - -", "pebble -"),
        (4, "pebble - fireball@2 gust", "pebble -"),
        (2, "pebble fireball@2", "pebble gust"),
    ],
)
def test_changed_slot_count_loses_no_card(run, slots, deck, backpack):
    (notice,) = repair_run(run, override_record("cores", "beanstalk", slots=slots))
    assert notice.key == "NOTICE_CONTENT_CHANGED"
    assert (format_slots(run.decks[0].slots), format_slots(run.backpack[:2])) == (deck, backpack)


def test_displaced_card_is_suspended_until_backpack_has_space(run):
    run.backpack = [CardInstance("pebble")] * len(run.backpack)
    catalog = override_record("cores", "beanstalk", slots=2)
    assert (repair_run(run, catalog)[-1].key, run.suspended.cards) == (
        "NOTICE_CARDS_WAITING",
        [CardInstance("gust")],
    )
    game = Game(catalog, run)
    game.apply(SellCard(SlotAddress(None, 3)))
    run.phase, run.upgrade_choices, run.pending_upgrade_count = "upgrade", [UPGRADE_ID], 1
    game.apply(PickUpgrade(0))
    assert (run.backpack[3], run.suspended.cards) == (CardInstance("gust"), [])


def test_enlarged_matrix_keeps_rows(run):
    row_length = GAME_CATALOG.cores["seed_tray"].executable_slot_count
    run.decks = [parse_test_deck("pebble " + "- " * (row_length - 1) + "gust", "seed_tray", GAME_CATALOG)]
    repair_run(run, override_record("cores", "seed_tray", slots=2 * row_length + 2))
    assert run.decks[0].slots[row_length + 1] == CardInstance("gust")


def test_repair_clears_undo_history_with_missing_content(run):
    Game(GAME_CATALOG, run).apply(SellCard(SlotAddress(0, 2)))
    assert (repair_run(run, remove_records(cards="fireball")), run.history) == ([], [])


def test_empty_upgrade_choices_are_redrawn(run):
    run.phase, run.upgrade_choices, run.pending_upgrade_count = "upgrade", [UPGRADE_ID], 1
    catalog = remove_records(upgrades=UPGRADE_ID)
    repair_run(run, catalog)
    Game(catalog, run).apply(PickUpgrade(2))
    assert (run.phase, run.wave) == ("shop", 2)
