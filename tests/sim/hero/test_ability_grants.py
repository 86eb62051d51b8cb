"""Abilities that items grant."""

from game.campaign.commands import BuyOffer, SetPerk, StartWave
from game.campaign.game import Game
from game.campaign.persistence.snapshot import decode_run, encode_state
from game.campaign.state import Offer
from game.content.records.perks import AbilityGrant
from game.sim.hero.abilities import get_ability
from game.sim.state.tick_context import TickInput
from tests.support import GAME_CATALOG, TEST_CATALOG, BattleHarness, create_game


def list_activations(game, move):
    events = game.apply(TickInput(presses=(move,)))
    return [event.ability for event in events.abilities if event.kind == "activated"]


def test_purchased_item_unlocks_its_move_and_survives_a_save():
    game = create_game()
    game.run.offers[3] = Offer("passive", "fallen_star", 1)
    game.apply(BuyOffer(3))
    game.apply(StartWave())
    game = Game(GAME_CATALOG, decode_run(encode_state(game.run)))
    assert list_activations(game, "spirit") == ["starfall"]
    for _ in range(10):
        game.apply(TickInput())
    battle = game.run.battle
    assert (battle.specs.card[battle.shots.spec] == GAME_CATALOG.cards.index("meteor")).sum() == 6


def test_grant_is_added_and_removed_during_a_battle():
    game = create_game()
    game.apply(StartWave())
    for count, expected_ability in ((1, "burrow"), (0, "dash")):
        game.apply(SetPerk("passive", "mole_claws", count))
        assert list_activations(game, "dash") == [expected_ability]
        for _ in range(30):
            game.apply(TickInput())


def test_last_grant_applies_only_in_its_form():
    hero = BattleHarness().hero
    hero.set_ability_grants(
        (AbilityGrant(move="soul", ability="starfall"), AbilityGrant(move="soul", ability="reap", form="sky"))
    )
    assert get_ability(hero, TEST_CATALOG, "soul").id == "reap"
    hero.form = 1
    assert get_ability(hero, TEST_CATALOG, "soul").id == "starfall"


def test_burrow_hits_enemies_at_its_destination():
    harness = BattleHarness()
    harness.hero.set_ability_grants(TEST_CATALOG.passives["mole_claws"].grants)
    start_enemy, end_enemy = harness.spawn_enemies([-60, 280], health=1e6)
    harness.press_move("dash", x=1).run_ticks(30)
    assert (len(harness.get_hit_damages(start_enemy)), len(harness.get_hit_damages(end_enemy))) == (0, 1)
