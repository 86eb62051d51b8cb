"""Data models of a tune: sections of chords and melody, and the parts that play them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Self

from pydantic import Field, model_validator

from game.audio.schema import Decibels, Name, StrictAudioModel, UnitFraction
from game.audio.synth.harmony import NOTE_PATTERN, parse_note
from game.audio.synth.notation import Note, count_bars, parse_line, parse_progression
from game.audio.synth.recipes import BoundedList, Duration, Echo

MELODY = "melody"
"""A placeholder in a part's line that refers to the section's melody."""

MAX_TUNE_SECONDS = 300


class Section(StrictAudioModel):
    chords: str
    melody: str = "."

    @property
    def bar_count(self) -> int:
        return count_bars(self.chords)

    def parse_notes(self, line: str, lowest_pitch: int) -> list[Note]:
        notation = self.melody if line == MELODY else line
        return parse_line(notation, self.bar_count, parse_progression(self.chords), lowest_pitch)


class Part(StrictAudioModel):
    instrument: Name
    play: Annotated[dict[str, str], Field(min_length=1)]
    """Notation lines, keyed by the space-separated names of the sections that play them."""

    layer: Annotated[int, Field(ge=1)] = 1
    db: Decibels = 0
    lowest: Annotated[str, Field(pattern=f"^{NOTE_PATTERN.pattern}$")] = "G3"
    transpose: Annotated[int, Field(ge=-36, le=36)] = 0
    gate: Annotated[float, Field(gt=0, le=1)] = 0.9
    strum: Annotated[float, Field(ge=0, le=0.2)] = 0
    pan: Annotated[float, Field(ge=-1, le=1)] = 0
    spread: UnitFraction = 0
    room: UnitFraction = 0.25
    echo: Echo | None = None

    def get_lines_by_section(self) -> dict[str, str]:
        return {section: line for sections, line in self.play.items() for section in sections.split()}


class Tune(StrictAudioModel):
    bpm: Annotated[float, Field(ge=30, le=300)]
    buses: BoundedList[Name]
    """One bus per layer."""

    form: BoundedList[str]
    sections: dict[str, Section]
    parts: BoundedList[Part]
    beats: Annotated[int, Field(ge=1, le=12)] = 4
    swing: Annotated[float, Field(ge=0.5, le=0.75)] = 0.5
    loop: bool = True
    db: Decibels = 0
    room_seconds: Duration = 1.4

    @property
    def duration_seconds(self) -> float:
        return sum(self.sections[name].bar_count for name in self.form) * self.beats * 60 / self.bpm

    def iterate_notes(self, part: Part) -> Iterator[Note]:
        """Yield every note of `part`, with times measured from the start of the tune."""
        first_bar, lines = 0, part.get_lines_by_section()
        for name in self.form:
            section = self.sections[name]
            for note in section.parse_notes(lines.get(name, "."), parse_note(part.lowest)):
                pitches = [pitch + part.transpose for pitch in note.pitches]
                yield note._replace(start=first_bar + note.start, pitches=pitches)
            first_bar += section.bar_count

    @model_validator(mode="after")
    def _validate_tune(self) -> Self:
        for name, section in self.sections.items():
            with _prefix_errors(f"sections.{name}.chords"):
                parse_progression(section.chords)
            with _prefix_errors(f"sections.{name}.melody"):
                section.parse_notes(MELODY, lowest_pitch=0)
        with _prefix_errors("form"):
            for name in self.form:
                self._get_section(name)
            if self.duration_seconds > MAX_TUNE_SECONDS:
                raise ValueError(
                    f"the tune lasts {self.duration_seconds:.0f} s, and the limit is {MAX_TUNE_SECONDS}"
                )
        for index, part in enumerate(self.parts):
            self._check_part(part, f"parts[{index}]")
        if unused_layers := set(range(1, len(self.buses) + 1)) - {part.layer for part in self.parts}:
            raise ValueError(f"buses: no part plays in layer {min(unused_layers)}")
        return self

    def _check_part(self, part: Part, field_path: str) -> None:
        if part.layer > len(self.buses):
            raise ValueError(f"{field_path}.layer: `buses` has no bus for layer {part.layer}")
        for name, line in part.get_lines_by_section().items():
            with _prefix_errors(f"{field_path}.play.{name}"):
                self._get_section(name).parse_notes(line, lowest_pitch=0)
        if not any(self.iterate_notes(part)):
            raise ValueError(f"{field_path}.play: the part has no notes")

    def _get_section(self, name: str) -> Section:
        if name not in self.sections:
            raise ValueError(f"unknown section '{name}'")
        return self.sections[name]


@contextmanager
def _prefix_errors(field_path: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{field_path}: {error}") from None
