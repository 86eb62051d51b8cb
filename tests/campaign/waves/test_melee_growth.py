"""Melee damage is constant across waves, and melee still opens a path through a crowd."""

import numpy as np
import pytest

from game.campaign.waves.setup import compute_health_multiplier, prepare_battle
from game.content.loading.loader import load_catalog
from tests.support import GAME_CATALOG, BattleHarness, create_game, write_mod

LATE_SWARMERS = "chili_imp", "tin_ant", "void_jelly"


def get_melee_multiplier(catalog, wave):
    run = create_game(catalog=catalog).run
    run.wave = wave
    return prepare_battle(run, catalog).player.stats["melee_damage"]


@pytest.mark.parametrize("wave", [1, 10, 19, 30])
def test_melee_multiplier_is_one_in_every_wave(wave):
    assert get_melee_multiplier(GAME_CATALOG, wave) == 1


def test_mod_restores_melee_growth(tmp_path):
    wave_rules = {
        "melee_damage": {"base": 0.9, "linear": 0.08, "square": 0.02},
        "late_growth": {"base": -0.6, "linear": 0.09, "max": 0.48},
        "melee_growth": 0.45,
    }
    catalog = load_catalog([write_mod(tmp_path, {"rules.json": {"waves": wave_rules}})])
    assert get_melee_multiplier(catalog, 19) == pytest.approx(72, abs=1)
    assert (
        get_melee_multiplier(catalog, 22) / get_melee_multiplier(catalog, 21)
        > catalog.rules.endless.health_growth
    )


def count_hits_during_breakout(form, presses):
    """Move right through a dense ring of wave 19 swarmers, and return the number of hits on the hero."""
    harness = BattleHarness(GAME_CATALOG, enemy_health=100 * compute_health_multiplier(GAME_CATALOG, 19))
    harness.hero.form = form
    x, y = np.meshgrid(*[np.arange(-280, 281, 28)] * 2)
    is_in_ring = (np.hypot(x, y) >= 70) & (np.hypot(x, y) <= 280)
    for index, kind in enumerate(LATE_SWARMERS):
        harness.spawn_enemies(x[is_in_ring][index::3], y[is_in_ring][index::3], kind=kind)
    while harness.hero.x < harness.enemies.x.max() + 30:
        assert harness.run_ticks(5, x=1, aim=(100, 0), presses=presses).battle.tick < 400
    assert harness.death_count == 0
    return len(harness.get_cue_subjects("hero_hurt"))


def test_walking_out_of_ring_takes_several_hits():
    assert count_hits_during_breakout(0, ()) >= 3


@pytest.mark.parametrize("form", range(3))
def test_swings_open_path_out_of_ring_without_kills(form):
    assert count_hits_during_breakout(form, ("melee",)) <= 1
