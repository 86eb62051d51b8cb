import json

import pytest

from game.campaign.commands import BuyOffer, CombineCards, SlotAddress
from game.campaign.shop.shop import compute_price
from game.campaign.state import Offer
from game.content.records.lab_scenes import Benchmark
from game.core.random import RandomStream
from game.lab.search.mutations import DeckMutator
from game.lab.search.pricing import PriceList
from game.lab.search.scoring import BenchmarkBattle, score_build
from game.lab.search.wand_search import WandSearch, create_wand_build
from game.wands.compiler import compile_deck
from tests.cli import invoke_cli
from tests.support import GAME_CATALOG, TEST_CATALOG, create_game, parse_test_deck, write_mod

SHORT_BENCHMARK = {
    "id": "short",
    "duration_sec": 1,
    "growth": 0,
    "groups": ({"enemy_id": "slime_basic", "count": 3, "distance": 160},),
}


def score_deck_text(deck_text, growth=0, **group_fields):
    group = {"enemy_id": "post", "count": 1, "distance": 100} | group_fields
    benchmark = Benchmark(id="test", duration_sec=2, growth=growth, groups=(group,))
    return score_build(TEST_CATALOG, create_wand_build(parse_test_deck(deck_text)), benchmark)


def test_score_excludes_overkill():
    weak_deck, strong_deck = "homing dart", "homing dart@3"
    assert score_deck_text(strong_deck, health=1e6) > 2 * score_deck_text(weak_deck, health=1e6) > 0
    assert score_deck_text(strong_deck, health=0.5) == score_deck_text(weak_deck, health=0.5) > 0


def test_growth_separates_wands_that_both_kill_initial_enemies():
    weak_score, strong_score = (
        score_deck_text(deck_text, growth=20, health=1)
        for deck_text in ("homing dart", "loop_3 homing dart@3")
    )
    assert strong_score > 2 * weak_score


@pytest.mark.parametrize("defence", [{"armour": 1000}, {"ward": 3}])
def test_group_defence_lowers_score(defence):
    assert score_deck_text("homing dart", health=1e6, **defence) < score_deck_text("homing dart", health=1e6)


@pytest.mark.parametrize("benchmark", GAME_CATALOG.benchmarks.records, ids=lambda benchmark: benchmark.id)
def test_starting_wand_scores_in_each_encounter(benchmark):
    battle = BenchmarkBattle(GAME_CATALOG, create_wand_build(create_game().run.decks[0]), benchmark)
    battle.run_ticks(battle.duration_ticks)
    assert battle.compute_score() > 0
    assert battle.battle.player.hero.health > 0


def test_deck_price_equals_gold_spent_in_shop():
    game = create_game()
    run, prices = game.run, PriceList(GAME_CATALOG)
    run.gold = 1000
    for category, item, address in (
        ("core", GAME_CATALOG.cores["firefly"], None),
        ("card", GAME_CATALOG.cards["spark_bolt"], None),
        ("card", GAME_CATALOG.cards["water_jet"], SlotAddress(1, 1)),
    ):
        run.offers[0] = Offer(category, item.id, compute_price(run, GAME_CATALOG, category, item))
        game.apply(BuyOffer(0, address))
    game.apply(CombineCards(SlotAddress(None, 0), SlotAddress(1, 0)))
    assert run.decks[1].slots[0].tier == 2 and compile_deck(GAME_CATALOG, run.decks[1]).fusions
    assert prices.compute_deck_price(run.decks[1]) == 1000 - run.gold
    assert prices.compute_deck_price(run.decks[0]) == 0
    assert prices.compute_deck_price(parse_test_deck("plasma_storm", "sprout")) == float("inf")


@pytest.mark.parametrize("gold", [0, 25, 150])
def test_mutants_are_valid_and_affordable(gold):
    prices = PriceList(GAME_CATALOG)
    mutator, card_kinds = DeckMutator(GAME_CATALOG, prices, gold, RandomStream(gold)), set()
    for _ in range(20):
        deck = mutator.create_deck()
        for _ in range(40):
            deck = mutator.mutate_deck(deck)
            assert prices.compute_deck_price(deck) <= gold
            assert parse_test_deck(deck.serialize().partition(" ")[2], deck.core) == deck
            card_kinds |= {GAME_CATALOG.cards[card.id].kind for card in deck.slots if card}
    assert gold < 150 or card_kinds == {"action", "modifier", "trigger", "logic", "register"}


def test_search_without_gold_ends_with_starting_cards():
    search = WandSearch(GAME_CATALOG, Benchmark(**SHORT_BENCHMARK), 0, 0)
    assert search.run_evaluations(3).price == 0


def test_search_is_reproducible_and_agrees_with_score_in_modded_encounter(tmp_path):
    arguments = (
        "--against",
        "short",
        "--json",
        "--mod",
        write_mod(tmp_path, {"benchmarks.json": [SHORT_BENCHMARK]}),
    )
    report, repeated_report = (
        json.loads(invoke_cli("build", "search", "--gold", 40, "--evaluations", 4, *arguments).stdout)
        for _ in range(2)
    )
    assert report == repeated_report
    assert (report["evaluations"], report["price"] <= 40, report["score"] > 0) == (4, True, True)
    assert json.loads(invoke_cli("build", "score", report["code"], *arguments).stdout) == {
        "score": report["score"]
    }


def test_unknown_encounter_is_rejected():
    result = invoke_cli("build", "search", "--gold", 10, "--against", "swam")
    assert (result.exit_code, "swarm" in result.stderr) == (1, True)
