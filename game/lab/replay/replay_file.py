"""The replay file: JSON lines, compressed separately so that a growing run compresses each line once.

The first line is a `FileHeader` and the last is a `ReplayFooter`. Between them, each `ReplaySection` is
followed by its segments. A run that continues after an update or a content change begins a new section.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field
from pydantic_core import to_json

from game.campaign.persistence.archive import (
    FileHeader,
    compress_bytes,
    decompress_bytes,
    prefix_errors,
    read_file,
    reject_corrupt_data,
)
from game.campaign.persistence.command_keys import START_WAVE_KEY, TICK_KEY
from game.campaign.persistence.migrations import migrate_run_v1
from game.campaign.persistence.snapshot import Checksums
from game.content.fingerprint import RuleContent
from game.core.schema import JsonObject, check_json_size, deserialize, parse_json, serialize, stored_as

FORMAT_NAME = "potato-replay"
VERSION = 2
MAX_STEP_COUNT = 5_000_000
"""Commands in one replay: 23 hours of battle."""
MAX_LINE_COUNT = 200_000
MAX_KEYFRAME_COUNT = 5_000
MAX_TOTAL_VALUES = 30_000_000

type CommandRun = tuple[Annotated[int, Field(ge=1, le=MAX_STEP_COUNT)], str, JsonObject]
"""A repeat count, a command's key, and its fields."""


@dataclass(frozen=True, slots=True)
class ReplaySection:
    """The rules version and content of the following segments. The first segment has a keyframe."""

    rules_version: Annotated[int, stored_as("rules_version")]
    content_fingerprint: Annotated[str, stored_as("fingerprint")]
    content: Annotated[RuleContent, stored_as("content")] = field(default_factory=dict)
    """Only the content kinds that differ from the previous section."""
    names: Annotated[dict[str, str], stored_as("names")] = field(default_factory=dict)
    """Translations for a viewer that lacks the mods. Keys stored in earlier sections are omitted."""


@dataclass(frozen=True, slots=True)
class ReplaySegment:
    command_runs: Annotated[list[CommandRun], stored_as("moves")]
    checkpoints: Annotated[dict[int, Checksums], stored_as("checkpoints")] = field(default_factory=dict)
    """Keyed by the number of commands since the start of the replay."""
    keyframe: Annotated[JsonObject | None, stored_as("keyframe")] = None
    """The serialized run at the segment's start, or None if it continues the previous segment."""


@dataclass(frozen=True, slots=True)
class ReplayFooter:
    step_count: Annotated[int, Field(ge=0, le=MAX_STEP_COUNT), stored_as("steps")]
    checksums: Annotated[Checksums, stored_as("sums")]
    digest: Annotated[str, stored_as("digest")]
    final_run: Annotated[JsonObject | None, stored_as("run")] = None
    """The serialized run without its battle, for the last wave's metrics. Version 1 has none."""


class SegmentEntry(NamedTuple):
    """A segment stays encoded until it is played, since decoded commands take ten times the memory."""

    line: bytes
    section_index: int
    first_step: int
    step_count: int
    tick_flags: bytes
    """For each step, 1 if its command is a tick and otherwise 0."""
    has_keyframe: bool
    starts_wave: bool

    def decode_segment(self) -> ReplaySegment:
        segment: ReplaySegment = deserialize(ReplaySegment, parse_json(self.line))
        return segment


class Replay(NamedTuple):
    sections: list[ReplaySection]
    segments: list[SegmentEntry]
    footer: ReplayFooter

    def merge_content(self, section_index: int) -> tuple[RuleContent, dict[str, str]]:
        """Return the whole content and the names of a section."""
        sections = self.sections[: section_index + 1]
        content = {kind: records for section in sections for kind, records in section.content.items()}
        return content, {key: text for section in sections for key, text in section.names.items()}

    def iterate_lines(self, segment_count: int) -> Iterator[bytes]:
        """Yield the lines of the first `segment_count` segments and of their sections."""
        section_index = -1
        for entry in self.segments[:segment_count]:
            if entry.section_index != section_index:
                yield encode_line(self.sections[section_index := entry.section_index])
            yield entry.line + b"\n"


def encode_line(record: FileHeader | ReplaySection | ReplaySegment | ReplayFooter) -> bytes:
    return to_json(serialize(record)) + b"\n"


def compress_line(record: FileHeader | ReplaySection | ReplaySegment | ReplayFooter) -> bytes:
    return compress_bytes(encode_line(record))


def open_replay_file(path: Path) -> Replay:
    with prefix_errors(path):
        return read_replay(read_file(path))


def read_replay(data: bytes) -> Replay:
    """Parse a replay of any released version. Raises `UserError`."""
    with reject_corrupt_data("replay"):
        text = decompress_bytes(data).strip()
        header_document = parse_json(text if text.startswith((b"{\n", b"{\r")) else text[: text.index(b"\n")])
        file_header: FileHeader = deserialize(
            FileHeader, {key: header_document.get(key) for key in ("format", "version")}
        )
    file_header.check_format("replay", VERSION)
    with reject_corrupt_data("replay"):
        check_json_size(text, MAX_TOTAL_VALUES)
        if text.count(b"\n") > MAX_LINE_COUNT:
            raise ValueError(f"it has more than the limit of {MAX_LINE_COUNT:,} lines")
        _, *lines, last_line = text.split(b"\n")
        footer: ReplayFooter = deserialize(ReplayFooter, parse_json(last_line))
        if file_header.version == 1:
            return _index_lines(_migrate_lines_v1(lines, header_document["content"]), footer)
        return _index_lines(iter(lines), footer)


def _index_lines(lines: Iterator[bytes], footer: ReplayFooter) -> Replay:
    replay, step_count, keyframe_count = Replay([], [], footer), 0, 0
    needs_keyframe = False
    for line in lines:
        if "moves" not in (document := parse_json(line)):
            if needs_keyframe:
                raise ValueError("a section has no segment")
            replay.sections.append(deserialize(ReplaySection, document))
            needs_keyframe = True
            continue
        segment: ReplaySegment = deserialize(ReplaySegment, document)
        has_keyframe, command_runs = segment.keyframe is not None, segment.command_runs
        first_step, step_count = step_count, step_count + sum(count for count, _, _ in command_runs)
        if not replay.sections or (needs_keyframe and not has_keyframe) or step_count > footer.step_count:
            raise ValueError("a part of it is missing")
        if (keyframe_count := keyframe_count + has_keyframe) > MAX_KEYFRAME_COUNT:
            raise ValueError(f"it has more than the limit of {MAX_KEYFRAME_COUNT:,} keyframes")
        replay.segments.append(
            SegmentEntry(
                line=line,
                section_index=len(replay.sections) - 1,
                first_step=first_step,
                step_count=step_count - first_step,
                tick_flags=b"".join(bytes([key == TICK_KEY]) * count for count, key, _ in command_runs),
                has_keyframe=has_keyframe,
                starts_wave=has_keyframe and bool(command_runs) and command_runs[0][1] == START_WAVE_KEY,
            )
        )
        needs_keyframe = False
    if not replay.segments or needs_keyframe or step_count != footer.step_count:
        raise ValueError("a part of it is missing")
    return replay


def _migrate_lines_v1(lines: list[bytes], content_fingerprint: str) -> Iterator[bytes]:
    """Yield version 2 lines with only keyframes and timing, because rules version 1 cannot be played."""
    yield encode_line(ReplaySection(1, content_fingerprint))
    for line in lines:
        segment = parse_json(line)
        keyframe: Any = segment["keyframe"] and migrate_run_v1(parse_json(segment["keyframe"].encode()))
        yield to_json({
            "moves": [(count, key, {}) for count, key, _ in segment["moves"]],
            "keyframe": keyframe,
        })  # fmt: skip
