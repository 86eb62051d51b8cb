"""A wave's enemies are scaled by the curves of the rules, and by the wave's own multipliers."""

import pytest

from game.campaign.waves.setup import prepare_battle
from game.content.loading.loader import load_catalog
from tests.support import GAME_CATALOG, create_game, write_mod

PLAIN_WAVE = {"duration_sec": 30, "spawn_groups": [{"enemy_id": "aphid", "count": 5}]}
RELEASED_STRENGTH = {3: (1.72, 1.136), 15: (215.41, 2.6)}
"""The health and damage multipliers of release 0.2.1 on Normal."""


def get_strength(catalog, wave):
    run = create_game(catalog=catalog).run
    run.wave = wave
    stats = prepare_battle(run, catalog).player.stats
    return stats["enemy_health"], stats["enemy_damage"]


def load_with_waves(directory, waves, **fields):
    files = {f"waves/wave_{wave:02}.json": PLAIN_WAVE | {"wave_num": wave} | fields for wave in waves}
    return load_catalog([write_mod(directory, files)])


@pytest.mark.parametrize(
    ("fields", "factors"), [({}, (1, 1)), ({"enemy_health": 3, "enemy_damage": 0.5}, (3, 0.5))]
)
def test_modded_wave_has_released_strength_times_its_multipliers(tmp_path, fields, factors):
    catalog = load_with_waves(tmp_path, RELEASED_STRENGTH, **fields)
    for wave, (health, damage) in RELEASED_STRENGTH.items():
        assert get_strength(catalog, wave) == pytest.approx(
            (health * factors[0], damage * factors[1]), rel=1e-4
        )


def test_endless_continues_from_last_horde(tmp_path):
    assert 1 < get_strength(GAME_CATALOG, 21)[0] / get_strength(GAME_CATALOG, 20)[0] < 1.3
    modded_health = get_strength(load_with_waves(tmp_path, [20]), 21)[0]
    assert modded_health == pytest.approx(get_strength(GAME_CATALOG, 21)[0], rel=0.2)
