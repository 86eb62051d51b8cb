"""The health of props, and conditions that depend on more than the hitbox."""

import pytest

from game.campaign.waves.setup import prepare_battle
from game.content.loading.loader import load_catalog
from tests.support import GAME_CATALOG, BattleHarness, create_game, write_mod


def create_harness(prop, catalog=GAME_CATALOG, **stats):
    harness = BattleHarness(catalog, **stats)
    harness.battle.props.add(1, kind=catalog.props.index(prop), x=harness.CENTRE_PX + 90, y=harness.CENTRE_PX)
    harness.hero.soul = 100
    return harness


def list_prop_cues(harness):
    return [cue.name for cue in harness.events.cues if cue.name.startswith("prop")]


def test_crystal_loses_the_damage_of_each_poison_hit():
    harness = create_harness("venom_crystal")
    harness.press_move("melee").run_ticks(60).press_move("melee", form=2).run_ticks(60)
    assert harness.battle.props.damage_taken.tolist() == [GAME_CATALOG.cards["death_scythe"].shot.damage]
    for _ in range(2):
        harness.hero.x = harness.CENTRE_PX
        harness.press_move("melee").run_ticks(60)
    assert list_prop_cues(harness) == ["prop_refused", "prop_hit", "prop_hit", "prop"]
    assert harness.battle.player.stats["poison"] == 2


def test_hit_without_damage_counts_as_one():
    harness = create_harness("venom_crystal", poison=0)
    assert harness.press_move("melee", form=2).run_ticks(30).battle.props.damage_taken.tolist() == [1]


@pytest.mark.parametrize(
    ("is_parried", "delay_ticks", "expected_cue"),
    [(True, 60, "prop"), (True, 260, "prop_refused"), (False, 60, "prop_refused")],
)
def test_orb_breaks_only_soon_after_a_parry(is_parried, delay_ticks, expected_cue):
    harness = create_harness("mirror_orb").press_move("parry").run_ticks(8)
    if is_parried:
        harness.spawn_hostile_shot(x=30, vx=-1, enemy_kind="mushroom_spitter")
    harness.run_ticks(delay_ticks).press_move("melee").run_ticks(30)
    assert list_prop_cues(harness) == [expected_cue]


@pytest.mark.parametrize(
    ("move", "form", "is_broken"),
    [("soul", 0, True), ("soul", 1, False), ("soul", 2, False), ("melee", 0, False)],
)
def test_gate_breaks_only_from_the_soul_skill_of_sky(move, form, is_broken):
    cues = list_prop_cues(create_harness("sealed_gate").press_move(move, form=form).run_ticks(60))
    assert cues[-1] == ("prop" if is_broken else "prop_refused")


def test_lists_accept_any_of_their_values(tmp_path):
    prop = {"id": "crate", "sprite": "crate", "colour": "#FFFFFF", "gives": "might"}
    prop |= {"skill": ["tempest", "quake", "reap"], "damage_type": ["physical", "poison"]}
    catalog = load_catalog([write_mod(tmp_path, {"props.json": [prop]})])
    harnesses = [create_harness("crate", catalog).press_move("soul", form=form) for form in range(3)]
    assert [len(harness.run_ticks(60).battle.props) for harness in harnesses] == [1, 0, 0]


def test_every_prop_appears_in_campaign_arenas():
    game, kinds = create_game(), set()
    for wave in range(5, 21):
        game.run.wave = wave
        kinds.update(prepare_battle(game.run, GAME_CATALOG).props.kind.tolist())
    assert kinds == set(range(len(GAME_CATALOG.props)))
