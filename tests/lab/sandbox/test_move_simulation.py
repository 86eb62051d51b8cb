"""Move cards in the shop, the lab and the hands of the skilled bot."""

import pytest

from game.campaign.builds.codes import decode_build, encode_build
from game.campaign.progression import build_caster, build_loadout, sample_items
from game.content.records.builds import Build, WandDefinition
from game.core.random import RandomStream
from game.lab.bots.policies import SkilledBot
from game.lab.sandbox.dummies import DummyConfig
from game.lab.sandbox.firing_range import FiringRange
from game.lab.sandbox.room import LabRoom, estimate_dps, measure_damage
from game.sim.state.tick_context import TickInput
from game.wands.rating import rate_deck
from tests.sim.hero.test_move_casts import MOVE_CARDS
from tests.support import GAME_CATALOG, BattleHarness, create_game


def create_build(deck_text, core="sprout"):
    return Build(hero="potato", wands=(WandDefinition(core=core, cards=tuple(deck_text.split())),))


@pytest.mark.parametrize(
    "build", [create_build("momentum on_dash pebble"), create_build("crescendo pebble", "gladiolus")]
)
def test_rating_and_estimate_match_lab_measurement(build):
    run = create_game(build=build).run
    measured_dps = measure_damage(GAME_CATALOG, build, DummyConfig(distance=60), 12).total_damage / 12
    assert measured_dps > 0
    assert estimate_dps(GAME_CATALOG, build, DummyConfig(distance=60)) == pytest.approx(measured_dps, rel=0.2)
    assert rate_deck(build_caster(run, GAME_CATALOG), run.decks[0]).dps == pytest.approx(
        measured_dps, rel=0.2
    )


@pytest.mark.parametrize("card", [card for card in MOVE_CARDS if card.every == 1], ids=lambda card: card.id)
def test_firing_range_shows_move_cast_within_one_second(card):
    loadout = build_loadout(create_game(build=create_build(f"{card.id} pebble")).run, GAME_CATALOG)
    firing_range = FiringRange(GAME_CATALOG, loadout, 10)
    events = next(events for _ in range(60) if (events := firing_range.advance_tick()).wand_casts)
    assert (events.moves, len(events.cues)) == ([card.on], 1)


def test_lab_casts_on_real_move_and_simulates_none_by_default():
    lab_room = LabRoom(GAME_CATALOG, create_build("on_dash pebble"))
    assert not any(lab_room.apply(TickInput()).wand_casts for _ in range(60))
    assert lab_room.apply(TickInput(presses=("dash",))).wand_casts


def test_card_is_offered_only_from_its_wave():
    run, card = create_game().run, GAME_CATALOG.cards["on_skill"]
    for run.wave, expected in ((card.from_wave - 1, []), (card.from_wave, [card])):
        assert sample_items(run, GAME_CATALOG, RandomStream(1), [card], 1) == expected


def test_build_code_preserves_move_cards():
    build = create_game(build=create_build("on_swing crescendo cleave@2", "gladiolus")).run.decks
    code = encode_build(create_build("on_swing crescendo cleave@2", "gladiolus"))
    assert create_game(build=decode_build(GAME_CATALOG, code)).run.decks == build


@pytest.mark.parametrize(("card_id", "move"), [("on_dash", "dash"), ("on_landing", "jump")])
def test_skilled_bot_makes_move_only_if_it_casts(card_id, move):
    def list_presses(deck_text):
        game, bot, harness = create_game(), SkilledBot(1), BattleHarness(GAME_CATALOG)
        harness.equip_wand(deck_text)
        harness.spawn_enemies(160, kind="grub", health=1e9)
        game.run.phase, game.run.battle = "wave", harness.battle
        return [press for _ in range(40) if harness.run_ticks() for press in bot.select_command(game).presses]

    assert move in list_presses(f"{card_id} pebble")
    assert move not in list_presses("pebble")
