"""The golden replays pin the behaviour of the rules, on content that rebalancing cannot change."""

import inspect
import shutil
from dataclasses import fields
from functools import wraps
from typing import override

import pytest

from game.campaign.persistence.command_keys import COMMAND_TYPES
from game.campaign.persistence.snapshot import compute_digest
from game.campaign.rules_version import RULES_VERSION
from game.campaign.wave_loop import advance_battle
from game.content.fingerprint import compute_fingerprint
from game.core.pool import Pool
from game.lab.replay.playback import ReplayPlayback
from game.lab.replay.replay_file import open_replay_file
from game.sim.background import start_background_tasks
from game.sim.tick import SYSTEMS
from tests.golden.record import (
    CHECKPOINT_INTERVAL_TICKS,
    GOLDEN_DIRECTORY,
    SCENARIOS,
    load_frozen_catalog,
    read_rules_versions,
    record_replays,
)
from tests.support import GAME_CATALOG

REPLAY_PATHS = {name: GOLDEN_DIRECTORY / f"{name}.replay" for name in SCENARIOS}
DIGEST_INTERVAL_TICKS = 5
"""A digest costs about as much as a tick, so the other ticks compare only the pools' row counts."""
RECORD_COMMAND = "python -m tests.golden.record"


def get_row_counts(battle):
    values = {field.name: getattr(battle, field.name) for field in fields(battle)}
    return {name: len(value) for name, value in values.items() if isinstance(value, Pool)}


class Observations:
    """The results of playing every replay once."""

    def __init__(self):
        self.divergences = {}
        self.max_row_counts = {}
        self.unobserved_systems = set(SYSTEMS)

    def wrap_system(self, system):
        @wraps(system)
        def observe_system(battle, context):
            if system not in self.unobserved_systems:
                system(battle, context)
                return
            summarize_state = get_row_counts if battle.tick % DIGEST_INTERVAL_TICKS else compute_digest
            previous_summary = summarize_state(battle)
            system(battle, context)
            if summarize_state(battle) != previous_summary:
                self.unobserved_systems.remove(system)

        return observe_system

    def update_max_row_counts(self, battle):
        for name, row_count in get_row_counts(battle).items():
            self.max_row_counts[name] = max(self.max_row_counts.get(name, 0), row_count)


class ObservedPlayback(ReplayPlayback):
    def __init__(self, replay, observations):
        super().__init__(replay, GAME_CATALOG)
        self._observations = observations

    @override
    def step(self):
        events = super().step()
        if self.game.run.battle and self.tick % CHECKPOINT_INTERVAL_TICKS == 0:
            self._observations.update_max_row_counts(self.game.run.battle)
        return events


@pytest.fixture(scope="module")
def replays():
    return {name: open_replay_file(path) for name, path in REPLAY_PATHS.items()}


@pytest.fixture(scope="module")
def observations(replays):
    result, module = Observations(), inspect.getmodule(advance_battle)
    (attribute_name,) = (name for name, value in vars(module).items() if value is SYSTEMS)
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(module, attribute_name, tuple(map(result.wrap_system, SYSTEMS)))
        for name, replay in replays.items():
            result.divergences[name] = ObservedPlayback(replay, result).find_divergence()
    return result


@pytest.mark.parametrize("name", SCENARIOS)
def test_replay_has_current_rules_version(name):
    assert read_rules_versions(REPLAY_PATHS[name]) == {RULES_VERSION}, (
        f"{name}.replay was not recorded under RULES_VERSION {RULES_VERSION}: run `{RECORD_COMMAND}`"
    )


@pytest.mark.parametrize("name", SCENARIOS)
def test_replay_verifies(observations, name):
    divergence = observations.divergences[name]
    assert divergence is None, (
        f"{name}.replay: {divergence}. The same commands now lead to another state. If that is unintended, "
        f"fix the regression. Otherwise raise RULES_VERSION and run `{RECORD_COMMAND}` in the same commit."
    )


def test_replays_embed_frozen_catalog(replays):
    stored = {section.content_fingerprint for replay in replays.values() for section in replay.sections}
    assert stored == {compute_fingerprint(load_frozen_catalog())}


def test_replays_contain_every_command_type(replays):
    segments = (entry.decode_segment() for replay in replays.values() for entry in replay.segments)
    assert {key for segment in segments for _, key, _ in segment.command_runs} == set(COMMAND_TYPES)


def test_every_pool_has_rows_at_some_checkpoint(observations):
    assert observations.max_row_counts
    assert [name for name, row_count in observations.max_row_counts.items() if not row_count] == []


def test_every_system_changes_state_except_task_start(observations):
    assert observations.unobserved_systems == {start_background_tasks}


@pytest.mark.parametrize(("name", "thread_count"), [("shots", 2), ("merging", 8)])
def test_replay_verifies_in_small_blocks_on_threads(replays, use_small_blocks, name, thread_count):
    use_small_blocks(thread_count)
    assert ReplayPlayback(replays[name], GAME_CATALOG).find_divergence() is None


def test_recording_keeps_replays_of_current_rules_version(tmp_path):
    paths = [shutil.copy(path, tmp_path / path.name) for path in REPLAY_PATHS.values()]
    modification_times = [path.stat().st_mtime_ns for path in paths]
    assert record_replays(tmp_path) == paths
    assert [path.stat().st_mtime_ns for path in paths] == modification_times
