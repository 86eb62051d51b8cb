"""Replay playback with stepping, seeking and divergence detection."""

from bisect import bisect_right
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from game.campaign.commands import Command, CommandRejectedError
from game.campaign.game import Game
from game.campaign.persistence.archive import reject_corrupt_data
from game.campaign.persistence.command_keys import deserialize_command
from game.campaign.persistence.snapshot import (
    Checksums,
    compute_digest,
    compute_pool_checksums,
    decode_run,
    encode_state,
)
from game.campaign.persistence.snapshot_file import restore_validated_run
from game.campaign.rules_version import RULES_VERSION
from game.campaign.state import Run
from game.content.catalog import Catalog
from game.content.fingerprint import compute_fingerprint
from game.content.loading.embedded import import_catalog
from game.core.clock import TICKS_PER_SECOND
from game.core.errors import UserError
from game.core.schema import deserialize
from game.lab.replay.replay_file import Replay, open_replay_file, read_replay
from game.sim.state.events import Events
from game.sim.state.tick_context import TickInput

KEYFRAME_INTERVAL_TICKS = 10 * TICKS_PER_SECOND
MAX_KEYFRAME_CACHE_BYTES = 200_000_000
"""Size limit of the keyframes cached during playback. The oldest are evicted first."""


class Divergence(NamedTuple):
    tick: int
    """The tick of the first checkpoint that differs."""
    last_matching_tick: int
    wave: int
    pools: tuple[str, ...]
    """Keys of the differing checksums. Empty if a command was rejected."""

    def __str__(self) -> str:
        location_text = f"in {', '.join(self.pools)}" if self.pools else "where a command was refused"
        # A rejected command is detected immediately, but a state difference only at the next checkpoint.
        earliest_tick = self.last_matching_tick + 1 if self.pools else self.tick
        tick_text = (
            f"between ticks {earliest_tick} and {self.tick}"
            if earliest_tick < self.tick
            else f"at tick {self.tick}"
        )
        return f"the replay first differs {tick_text} (wave {self.wave}), {location_text}"


class _DecodedSegment(NamedTuple):
    commands: list[Command]
    checkpoints: dict[int, Checksums]


def is_playable_exactly(replay: Replay) -> bool:
    """Return whether every section of `replay` has the current `RULES_VERSION`."""
    return all(section.rules_version == RULES_VERSION for section in replay.sections)


class ReplayPlayback:
    """Plays a replay. Ticks count from its start, and a seek may replace `game` with a new object.

    Playback uses the replay's own content, and takes only cosmetics and translations from `catalog`.
    """

    def __init__(self, replay: Replay | bytes, catalog: Catalog) -> None:
        self._replay = replay = read_replay(replay) if isinstance(replay, bytes) else replay
        if not is_playable_exactly(replay):
            raise UserError(
                "this replay was recorded under other rules, so it cannot be played tick by tick: "
                "`potato replay` without --verify lists its waves"
            )
        self._installed_catalog, segments = catalog, replay.segments
        self._get_catalog = lru_cache(maxsize=4)(self._import_catalog)
        self._get_segment = lru_cache(maxsize=2)(self._decode_segment)
        self._first_steps = [entry.first_step for entry in segments]
        self._recorded_keyframes = {
            entry.first_step: index for index, entry in enumerate(segments) if entry.has_keyframe
        }
        self._cached_keyframes: dict[int, bytes] = {}
        """Both kinds of keyframe are keyed by the number of commands before them."""
        self._section_starts = {
            entry.first_step
            for previous, entry in pairwise(segments)
            if entry.section_index != previous.section_index
        }
        tick_flags = np.frombuffer(b"\0" + b"".join(entry.tick_flags for entry in segments), np.uint8)
        self._tick_by_step = tick_flags.cumsum(dtype=np.int32)
        self.duration_ticks = int(self._tick_by_step[-1])
        wave_segments = [entry for entry in segments if entry.starts_wave]
        self.wave_start_ticks = [int(self._tick_by_step[entry.first_step]) for entry in wave_segments]
        """The start tick of each wave, for timeline markers."""
        with reject_corrupt_data("replay"):
            self.wave_numbers = [
                int((entry.decode_segment().keyframe or {})["wave"]) for entry in wave_segments
            ]
        """The wave number for each entry of `wave_start_ticks`."""
        self.divergence: Divergence | None = None
        """The first divergence detected. Playback may continue past it."""
        self._restore_keyframe(0)

    @classmethod
    def open_file(cls, path: Path, catalog: Catalog) -> Self:
        return cls(open_replay_file(path), catalog)

    @property
    def tick(self) -> int:
        return int(self._tick_by_step[self._step_index])

    @property
    def is_finished(self) -> bool:
        return self._step_index == self._replay.footer.step_count

    def step(self) -> Events:
        """Apply the next command: a tick, or a command between ticks. Raises `UserError` if corrupt."""
        if self.is_finished:
            return Events()
        index = self._find_segment(self._step_index)
        segment, events = self._get_segment(index), Events()
        command = segment.commands[self._step_index - self._first_steps[index]]
        self._step_index += 1
        try:
            events = self.game.apply(command)
        except CommandRejectedError:
            self._record_divergence(())
        self._compare_checksums(segment.checkpoints.get(self._step_index))
        if self._step_index in self._section_starts:
            self._restore_keyframe(self._step_index)
        elif self._step_index in self._recorded_keyframes:
            self._compare_keyframe()
        if self.is_finished:
            self._compare_checksums(self._replay.footer.checksums)
        if isinstance(command, TickInput) and self.tick % KEYFRAME_INTERVAL_TICKS == 0:
            self._cached_keyframes[self._step_index] = encode_state(self.game.run)
            while sum(map(len, self._cached_keyframes.values())) > MAX_KEYFRAME_CACHE_BYTES:
                del self._cached_keyframes[next(iter(self._cached_keyframes))]
        return events

    def seek(self, tick: int, max_steps: int | None = None) -> bool:
        """Seek to `tick`, and return whether it was reached.

        With `max_steps`, call this once per frame until it returns True.
        """
        tick = min(max(tick, 0), self.duration_ticks)
        # Select the last step before the next tick, so that seeking to a wave's start skips its shop.
        target_step = int(self._tick_by_step.searchsorted(tick, side="right")) - 1
        keyframe_step = max(
            step for step in (*self._recorded_keyframes, *self._cached_keyframes) if step <= target_step
        )
        if not keyframe_step <= self._step_index <= target_step:
            self._restore_keyframe(keyframe_step)
        for _ in range(
            target_step - self._step_index
            if max_steps is None
            else min(target_step - self._step_index, max_steps)
        ):
            self.step()
        return self._step_index == target_step

    def find_divergence(self) -> Divergence | None:
        """Play the replay from the start, and return the first divergence, or None."""
        self.divergence = None
        self._restore_keyframe(0)
        while not (self.is_finished or self.divergence):
            self.step()
        if compute_digest(self.game.run) != self._replay.footer.digest:
            self._record_divergence(("run",))
        return self.divergence

    def _find_segment(self, step: int) -> int:
        """Return the index of the segment containing `step`. Of equal starts, only the last has commands."""
        return bisect_right(self._first_steps, step) - 1

    def _decode_segment(self, index: int) -> _DecodedSegment:
        with reject_corrupt_data("replay"):
            segment, commands = self._replay.segments[index].decode_segment(), []
            for count, key, values in segment.command_runs:
                commands += [deserialize_command(key, values)] * count
        return _DecodedSegment(commands, segment.checkpoints)

    def _import_catalog(self, section_index: int) -> Catalog:
        if self._replay.sections[section_index].content_fingerprint == compute_fingerprint(
            self._installed_catalog
        ):
            return self._installed_catalog
        with reject_corrupt_data("replay"):
            return import_catalog(*self._replay.merge_content(section_index), self._installed_catalog)

    def _restore_keyframe(self, step: int) -> None:
        catalog = self._get_catalog(self._replay.segments[self._find_segment(step)].section_index)
        if cached_keyframe := self._cached_keyframes.get(step):
            run = decode_run(cached_keyframe)
        else:
            run = restore_validated_run(
                self._replay.segments[self._recorded_keyframes[step]].decode_segment().keyframe,
                catalog,
                "replay",
            )
        self.game, self._step_index = Game(catalog, run), step
        self._last_matching_tick = self.tick

    def _compare_checksums(self, expected: Checksums | None) -> None:
        if not self.divergence and expected is not None:
            actual = compute_pool_checksums(self.game.run)
            if differing_keys := tuple(
                key for key in actual | expected if actual.get(key) != expected.get(key)
            ):
                self._record_divergence(differing_keys)
            self._last_matching_tick = self.tick

    def _compare_keyframe(self) -> None:
        """Compare the state with the recorded keyframe, so seeking cannot show an unverified run."""
        with reject_corrupt_data("replay"):
            keyframe = (
                self._replay.segments[self._recorded_keyframes[self._step_index]].decode_segment().keyframe
            )
            expected = compute_digest(deserialize(Run, keyframe))
        if compute_digest(self.game.run) != expected:
            self._record_divergence(("run",))

    def _record_divergence(self, pools: tuple[str, ...]) -> None:
        self.divergence = self.divergence or Divergence(
            self.tick, self._last_matching_tick, self.game.run.wave, pools
        )
