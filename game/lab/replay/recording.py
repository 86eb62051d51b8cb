"""Records every command of a run as it is played."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Self

from game.campaign.commands import Command, CommandRejectedError, StartWave
from game.campaign.game import Game
from game.campaign.persistence.archive import FileHeader, compress_bytes, reject_corrupt_data
from game.campaign.persistence.command_keys import serialize_command
from game.campaign.persistence.snapshot import (
    Checksums,
    capture_pool_checksums,
    compute_digest,
    compute_pool_checksums,
)
from game.campaign.persistence.snapshot_file import restore_validated_run
from game.campaign.rules_version import RULES_VERSION
from game.content.fingerprint import RuleContent, compute_fingerprint, export_rule_content
from game.content.loading.embedded import export_translations
from game.core.clock import TICKS_PER_SECOND
from game.core.errors import UserError
from game.core.schema import JsonObject, serialize
from game.lab.replay.replay_file import (
    FORMAT_NAME,
    VERSION,
    ReplayFooter,
    ReplaySection,
    ReplaySegment,
    compress_line,
    read_replay,
)
from game.sim.state.events import Events
from game.sim.state.tick_context import TickInput

MAX_SEGMENT_ENTRIES = 200
"""Limit on commands plus checkpoints. `to_bytes` compresses the open segment at each save."""
CHECKSUMS_PER_TICK = 1
"""A checkpoint copies the state, and the following ticks hash it, so that no frame pays for all of it."""


class ReplayRecorder:
    """Wraps `Game.apply`. Recording may start at any point of a run, and must include every later change."""

    def __init__(self, game: Game, checkpoint_interval_ticks: int = TICKS_PER_SECOND) -> None:
        """Record a checkpoint every `checkpoint_interval_ticks`, and after each non-tick command."""
        self.game, self._checkpoint_interval_ticks = game, checkpoint_interval_ticks
        self._compressed_chunks = [compress_line(FileHeader(FORMAT_NAME, VERSION))]
        self._step_count = 0
        self._content: RuleContent = {}
        self._names: dict[str, str] = {}
        """`_content` and `_names` accumulate the data of the sections written so far."""
        self._pending_section: ReplaySection | None = None
        self._last_command: Command | None = None
        self._last_checkpoint: Checksums = {}
        self._pending_checksums: Iterator[tuple[str, int]] = iter(())
        """The checksums that `_last_checkpoint` still lacks."""
        self._begin_section()

    @classmethod
    def resume_recording(cls, data: bytes, game: Game) -> Self:
        """Continue the recording in `data`. A changed run, rules version or content starts a new section.

        Raises `UserError` if the replay is corrupt or belongs to another run.
        """
        replay, recorder = read_replay(data), cls(game)
        with reject_corrupt_data("replay"):
            keyframes = {
                index: keyframe
                for index, entry in enumerate(replay.segments)
                if entry.has_keyframe and (keyframe := entry.decode_segment().keyframe)
            }
        last_keyframe, section = keyframes[max(keyframes)], replay.sections[-1]
        if last_keyframe.get("seed") != game.run.seed:
            raise UserError("this replay does not lead to the saved run")
        recorder._compressed_chunks.append(
            compress_bytes(b"".join(replay.iterate_lines(len(replay.segments))))
        )
        recorder._step_count = replay.footer.step_count
        recorder._content, recorder._names = replay.merge_content(len(replay.sections) - 1)
        environment = section.rules_version, section.content_fingerprint, replay.footer.digest
        if environment == (RULES_VERSION, compute_fingerprint(game.catalog), compute_digest(game.run)):
            recorder._wave_start, recorder._pending_section = last_keyframe, None
            recorder._open_segment(None)
        else:
            recorder._begin_section()
        return recorder

    def switch_game(self, game: Game) -> None:
        """Continue recording with `game`, whose run has been adapted to different content."""
        self._close_segment()
        self.game = game
        self._begin_section()

    def apply(self, command: Command) -> Events:
        run = self.game.run
        if isinstance(command, StartWave) and run.phase == "shop":
            self._close_segment()
            self._wave_start = serialize(run)
            self._open_segment(self._wave_start)
        try:
            events = self.game.apply(command)
        except CommandRejectedError:
            raise
        except Exception:
            # Record the command that raised, so that the replay reproduces the bug.
            self._record_command(command)
            raise
        self._record_command(command)
        if (
            not isinstance(command, TickInput)
            or run.statistics.elapsed_ticks % self._checkpoint_interval_ticks == 0
        ):
            self._advance_checkpoint()
            self._last_checkpoint = self._checkpoints[self._step_count] = {}
            self._pending_checksums = capture_pool_checksums(run)
        else:
            self._advance_checkpoint(CHECKSUMS_PER_TICK)
        if len(self._commands) + len(self._checkpoints) >= MAX_SEGMENT_ENTRIES:
            self._close_segment()
            self._open_segment(None)
        return events

    def restore_wave_start(self) -> Game:
        """Return a copy of the game as it left its last shop, or as it was at the start of the section."""
        return Game(self.game.catalog, restore_validated_run(self._wave_start, self.game.catalog, "replay"))

    def to_bytes(self) -> bytes:
        """Return a complete replay file. Recording continues afterwards."""
        run = self.game.run
        final_run = serialize(replace(run, battle=None, history=[]))
        ending = ReplayFooter(self._step_count, compute_pool_checksums(run), compute_digest(run), final_run)
        self._write_pending_section()
        return b"".join(
            (*self._compressed_chunks, compress_line(self._build_segment()), compress_line(ending))
        )

    def _begin_section(self) -> None:
        catalog = self.game.catalog
        content = export_rule_content(catalog)
        self._pending_section = ReplaySection(
            RULES_VERSION,
            compute_fingerprint(catalog),
            {
                kind: content.get(kind, [])
                for kind in content | self._content
                if content.get(kind, []) != self._content.get(kind, [])
            },
            {key: text for key, text in export_translations(catalog).items() if key not in self._names},
        )
        self._wave_start = serialize(self.game.run)
        self._open_segment(self._wave_start)

    def _write_pending_section(self) -> None:
        """Compress the pending section.

        This takes milliseconds, so it is deferred: resuming may discard it.
        """
        if section := self._pending_section:
            self._compressed_chunks.append(compress_line(section))
            self._content, self._names = self._content | section.content, self._names | section.names
            self._pending_section = None

    def _record_command(self, command: Command) -> None:
        self._step_count += 1
        last_command = self._last_command
        # Compare by `repr` too, because 0.0 equals -0.0 but serializes differently.
        if command is last_command or (command == last_command and repr(command) == repr(last_command)):
            self._repeat_counts[-1] += 1
        else:
            # Serializing a whole segment when it closes would stall that frame for milliseconds.
            self._commands.append(serialize_command(command))
            self._repeat_counts.append(1)
        self._last_command = command

    def _advance_checkpoint(self, max_count: int | None = None) -> None:
        """Compute up to `max_count` pending checksums of the last checkpoint, or all of them."""
        self._last_checkpoint.update(islice(self._pending_checksums, max_count))

    def _open_segment(self, keyframe: JsonObject | None) -> None:
        self._keyframe = keyframe
        self._last_command = None
        self._commands: list[tuple[str, JsonObject]] = []
        self._repeat_counts: list[int] = []
        self._checkpoints: dict[int, Checksums] = {}

    def _close_segment(self) -> None:
        self._write_pending_section()
        self._compressed_chunks.append(compress_line(self._build_segment()))

    def _build_segment(self) -> ReplaySegment:
        self._advance_checkpoint()
        command_runs = [
            (count, *command) for count, command in zip(self._repeat_counts, self._commands, strict=True)
        ]
        return ReplaySegment(command_runs, self._checkpoints, self._keyframe)
