import json
import os
import subprocess
import sys

import pytest
from numpy._core._multiarray_umath import __cpu_dispatch__

from game.campaign.commands import RerollOffers, StartWave
from game.campaign.game import Game
from game.campaign.persistence.snapshot import (
    capture_pool_checksums,
    compute_digest,
    compute_pool_checksums,
    decode_run,
    encode_state,
)
from game.content.loading.loader import load_catalog
from game.lab.bots.policies import SkilledBot, play_until
from game.sim.state.tick_context import TickInput
from tests.support import GAME_CATALOG, create_game, parse_test_deck, write_short_wave_mod

COMPLEX_DECKS = (
    "pierce homing seed_fan on_hit bundle_2 fireball bounce pebble every_3rd ice_shard on_kill venom_spit",
    "label:a serpentine hornet on_timer rocket nuke add:r1:1 jump_if:r1:lt:3:a",
    "coin_flip chain_lightning rain_cloud on_expire sickle leaf_guard every_3rd "
    "hedgehog pebble on_near twin gust",
)


def create_complex_game(wave, catalog=GAME_CATALOG):
    game = create_game(5, catalog, wave=wave)
    play_until(game, SkilledBot(0), lambda game: game.run.phase == "shop")
    game.run.decks = [parse_test_deck(deck_text, catalog=catalog) for deck_text in COMPLEX_DECKS]
    game.run.passives = dict.fromkeys(("popcorn", "harvest_bell", "pinwheel", "sundial", "iron_pot"), 1)
    return game


@pytest.mark.parametrize(("wave", "restore_interval"), [(1, 23), pytest.param(8, 53, marks=pytest.mark.slow)])
def test_restored_run_reaches_same_digest(wave, restore_interval, tmp_path):
    catalog = load_catalog([write_short_wave_mod(tmp_path, [wave], time_scale=0.25)])
    game, bot = create_complex_game(wave, catalog), SkilledBot(0)
    duplicate, phases = Game(catalog, decode_run(encode_state(game.run))), set()
    for step in range(10_000):
        if step % restore_interval == 0 or game.run.phase not in ("intro", "wave", "result"):
            assert compute_digest(duplicate.run) == compute_digest(game.run), f"diverged by step {step}"
            duplicate = Game(catalog, decode_run(encode_state(duplicate.run)))
            phases.add(game.run.phase)
        if game.is_over or (game.run.wave > wave and game.run.phase == "wave"):
            break
        command = bot.select_command(game)
        game.apply(command)
        duplicate.apply(command)
    assert phases >= {"shop", "wave", "upgrade"}


def test_restore_after_every_tick_keeps_digest():
    game = create_complex_game(12)
    game.apply(StartWave())
    play_until(game, SkilledBot(0), lambda game: game.run.statistics.elapsed_ticks == 700)
    duplicate = Game(GAME_CATALOG, decode_run(encode_state(game.run)))
    for _ in range(70):
        game.apply(TickInput(1, 0.3))
        duplicate.apply(TickInput(1, 0.3))
        duplicate = Game(GAME_CATALOG, decode_run(encode_state(duplicate.run)))
    assert len(game.run.battle.shots) > 0
    assert compute_digest(duplicate.run) == compute_digest(game.run)


def test_digest_differs_by_seed_and_commands():
    rerolled = create_game(1)
    rerolled.apply(RerollOffers())
    assert (
        len({compute_digest(game.run) for game in (create_game(1), create_game(1), create_game(2), rerolled)})
        == 3
    )


@pytest.mark.slow
def test_digest_is_independent_of_instruction_set(tmp_path):
    mod_directory = write_short_wave_mod(tmp_path / "mod", range(1, 5), time_scale=0.25)

    def compute_subprocess_digest(**environment):
        command = [sys.executable, "-m", "game", "sim", "--seed", "3", "--waves", "4", "--json"]
        command += ["--mod", mod_directory]
        return json.loads(subprocess.check_output(command, env=os.environ | environment))["digest"]

    assert compute_subprocess_digest() == compute_subprocess_digest(
        NPY_DISABLE_CPU_FEATURES=" ".join(__cpu_dispatch__)
    )


def test_captured_checksums_ignore_later_ticks():
    game, bot = create_complex_game(10), SkilledBot(0)
    game.apply(StartWave())
    for _ in range(6):
        # A decoded copy has no cached data.
        expected = compute_pool_checksums(decode_run(encode_state(game.run)))
        captured = capture_pool_checksums(game.run)
        for _ in range(50):
            game.apply(bot.select_command(game))
        assert dict(captured) == expected != compute_pool_checksums(game.run)
    assert {"specs", "shots", "enemies"} <= expected.keys()
