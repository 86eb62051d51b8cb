"""Tests saving when the process is terminated by SIGKILL."""

import os
import random
import signal
import time
import warnings
from itertools import count

import pytest

from game.campaign.commands import BuyOffer, RerollOffers, ToggleOfferLock, Undo
from game.campaign.game import Game
from game.campaign.persistence.snapshot import compute_digest
from game.content.records.settings import Settings
from game.storage.save_directory import SaveDirectory
from game.storage.user_data import UserDataStore
from tests.storage.saves import (
    clone_game,
    create_game_with_gold,
    create_lost_run,
    get_notice_keys,
    reload_run,
)
from tests.support import GAME_CATALOG

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")

ACTIONS = BuyOffer(0), Undo(), ToggleOfferLock(1), ToggleOfferLock(1), RerollOffers()


def fork_child(child_function):
    """Run `child_function` in a forked process and return its pid.

    The child always ends by SIGKILL, which it sends itself if the function returns or raises.
    """
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child_pid = os.fork()
    if not child_pid:
        try:
            child_function()
        finally:
            kill_self()
    return child_pid


def kill_self():
    os.kill(os.getpid(), signal.SIGKILL)


def apply_action(game, step):
    game.apply(ACTIONS[step % len(ACTIONS)])
    # Make the state unique for each `step`.
    game.run.xp = step + 1


@pytest.mark.slow
def test_sigkill_during_save_loses_at_most_last_action(home_directory):
    rng, game, saved_count, partial_write_count = random.Random(7), create_game_with_gold(), 0, 0
    game.run.gold = 10**9
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        user_data.save_run(game.run, b"0")
        # Build the lazy `Settings` schema in the parent, or each child would build it again.
        user_data.save_settings(Settings(language="initial"))

    def play_and_save(pipe):
        user_data = UserDataStore(home_directory, GAME_CATALOG)
        for step in count(saved_count):
            apply_action(game, step)
            os.write(pipe, b".")
            user_data.save_run(game.run, b"%d" % (step + 1))
            user_data.save_settings(Settings(language=str(step)))
            user_data.flush()

    for _ in range(200):
        read_fd, write_fd = os.pipe()
        child_pid = fork_child(lambda pipe=write_fd: play_and_save(pipe))
        os.close(write_fd)
        with os.fdopen(read_fd, "rb") as pipe_reader:
            assert pipe_reader.read(2) == b".."
            time.sleep(rng.random() * 0.006)
            os.kill(child_pid, signal.SIGKILL)
            os.waitpid(child_pid, 0)
            applied_count = saved_count + 2 + len(pipe_reader.read())
        partial_write_count += any(home_directory.glob("*.tmp"))
        with UserDataStore(home_directory, GAME_CATALOG) as user_data:
            resumed_run = user_data.load_run()
            assert get_notice_keys(user_data) == []
        assert resumed_run.run.xp in (applied_count - 1, applied_count)
        for step in range(saved_count, resumed_run.run.xp):
            apply_action(game, step)
        saved_count = resumed_run.run.xp
        assert (compute_digest(resumed_run.run), resumed_run.replay) == (
            compute_digest(game.run),
            b"%d" % saved_count,
        )
    assert partial_write_count, "no kill landed in the middle of a write"


def test_run_resumed_after_sigkill_matches_uninterrupted_run(home_directory):
    uninterrupted = create_game_with_gold()

    def play_and_save(game):
        user_data = UserDataStore(home_directory, GAME_CATALOG)
        for command in (RerollOffers(), BuyOffer(0)):
            game.apply(command)
            user_data.save_run(game.run)
        user_data.flush()

    os.waitpid(fork_child(lambda: play_and_save(clone_game(uninterrupted))), 0)
    uninterrupted.apply(RerollOffers())
    uninterrupted.apply(BuyOffer(0))
    resumed_run = Game(GAME_CATALOG, reload_run(home_directory)[0])
    for _ in range(2):
        assert (resumed_run.run.gold, resumed_run.run.offers) == (
            uninterrupted.run.gold,
            uninterrupted.run.offers,
        )
        resumed_run.apply(RerollOffers())
        uninterrupted.apply(RerollOffers())


@pytest.mark.parametrize("write_count", range(6))
def test_run_counts_once_when_end_run_is_interrupted(home_directory, write_count):
    run = create_lost_run(1, 25)
    run.phase, run.statistics.kill_count = "shop", 7
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        user_data.begin_run(run, b"replay")

    def end_run_and_crash():
        user_data, write, write_counter = (
            UserDataStore(home_directory, GAME_CATALOG),
            SaveDirectory.write,
            count(),
        )
        SaveDirectory.write = lambda *arguments: (
            kill_self() if next(write_counter) == write_count else write(*arguments)
        )
        user_data.end_run(run, b"replay")
        user_data.flush()

    os.waitpid(fork_child(end_run_and_crash), 0)
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        user_data.abandon_run()
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        assert (
            len(user_data.profile.history),
            len(user_data.records),
            user_data.profile.totals["kills"],
        ) == (1, 1, 7)
        assert user_data.find_replay_path(user_data.records[0]).read_bytes() == b"replay"
        assert not user_data.has_saved_run
