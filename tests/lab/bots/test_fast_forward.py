import pytest

from game.campaign.game import Game, RunConfig
from game.campaign.persistence.snapshot import compute_digest
from game.lab.bots.fast_forward import FastForward
from game.lab.bots.policies import NoviceBot, play_until
from game.lab.replay.playback import ReplayPlayback
from game.lab.replay.recording import ReplayRecorder
from tests.support import GAME_CATALOG


@pytest.mark.parametrize("wave", [3, 5, 20, 23])
def test_skipped_run_is_valid_and_counts_every_enemy(wave):
    game, bot = Game.start(GAME_CATALOG, RunConfig(wave)), NoviceBot(wave)
    run, fast_forward = game.run, FastForward(game, bot)
    fast_forward.skip_to_wave(wave)
    assert (run.wave, run.phase, run.pending_upgrade_count) == (wave, "shop", 0)
    assert sum(run.upgrades.values()) >= wave - 1
    run.god_mode = True
    play_until(game, bot, lambda _: run.phase == "wave")
    fast_forward.skip_ticks(600)
    play_until(game, bot, lambda _: run.phase_ticks > 660)
    fast_forward.win_wave()
    fast_forward.credit_skipped_damage()
    assert run.phase == "result"
    spawn_count = sum(group.count for played in GAME_CATALOG.waves[:wave] for group in played.spawn_groups)
    assert run.statistics.kill_count >= 0.9 * spawn_count
    assert sum(run.statistics.damage_by_card.values()) == pytest.approx(run.statistics.damage)
    # Loading a replay validates its first snapshot.
    assert compute_digest(ReplayPlayback(ReplayRecorder(game).to_bytes(), GAME_CATALOG).game.run) == (
        compute_digest(run)
    )
