import pytest

from game.campaign.commands import BuyOffer
from game.campaign.progression import build_caster
from game.campaign.shop.card_advisor import evaluate_placements, find_best_placement
from game.core.clock import seconds_to_ticks
from game.lab.bots.perception import REACTION_TICKS, Perception
from game.lab.bots.policies import BOTS, play_until
from game.wands.deck import create_card
from game.wands.rating import rate_deck
from tests.support import GAME_CATALOG, create_game


@pytest.mark.slow
def test_idle_bot_dies_by_wave_4():
    game = create_game()
    play_until(game, BOTS["idle"](1), lambda game: game.run.wave > 4)
    assert game.run.phase == "died"


@pytest.mark.parametrize("name", ["novice", "skilled"])
@pytest.mark.slow
def test_active_bot_survives_and_adds_cards(name):
    game = create_game()
    initial_card_count = sum(map(bool, game.run.decks[0].slots))
    play_until(game, BOTS[name](1), lambda game: game.run.wave > 3)
    assert game.run.phase == "shop"
    assert sum(bool(card) for deck in game.run.decks for card in deck.slots) > initial_card_count


def test_bot_perceives_only_visible_enemies_after_delay(harness):
    harness.spawn_enemies([600, 700, 0], [0, 0, 400])
    perception = Perception()
    observations = [
        (harness.battle.tick, observation)
        for _ in range(40)
        if (observation := perception.observe_battle(harness.run_ticks().battle, harness.catalog))
    ]
    assert observations
    for current_tick, observation in observations:
        assert current_tick - observation.tick == REACTION_TICKS == 15
        assert observation.enemies.x.tolist() == [harness.CENTRE_PX + 600]


@pytest.mark.parametrize(("seed", "hero"), list(enumerate(GAME_CATALOG.heroes.indices)))
@pytest.mark.slow
def test_first_minute_includes_purchase_battle_and_upgrade(seed, hero):
    game = create_game(seed, hero=hero)
    run, caster = game.run, build_caster(game.run, GAME_CATALOG)
    before = rate_deck(caster, run.decks[0])
    game.apply(
        BuyOffer(
            0,
            find_best_placement(
                evaluate_placements(run, caster, create_card(GAME_CATALOG, run.offers[0].id))
            ).address,
        )
    )
    assert rate_deck(caster, run.decks[0]).crowd_dps > before.crowd_dps
    play_until(game, BOTS["novice"](seed), lambda _: run.upgrades)
    assert run.upgrades
    assert run.statistics.kill_count >= 10
    assert run.statistics.elapsed_ticks <= seconds_to_ticks(30), (
        "half of the minute is left for reading and choosing"
    )
