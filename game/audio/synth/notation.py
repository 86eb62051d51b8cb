"""Parses music notation such as `D5 - . A4,C5 | r f * x`. docs/sound.md lists the symbols.

Time is in bars.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from game.audio.synth.harmony import Chord, find_pitch_above, parse_chord, parse_note

HOLD, REST = "-", "."
VELOCITY_BY_SUFFIX = {"!": 1.4, "?": 0.45}
UNPITCHED_NOTE = 69

ChordProgression = list[tuple[Fraction, Chord]]
"""The start time and chord of each chord change."""


class Note(NamedTuple):
    start: Fraction
    length: Fraction
    pitches: list[int]
    velocity: float


def count_bars(line: str) -> int:
    return line.count("|") + 1


def parse_progression(line: str) -> ChordProgression:
    return [(start, parse_chord(token)) for start, _, token in _tokenise_line(line, count_bars(line))]


def get_chord(progression: ChordProgression, time_in_bars: Fraction) -> Chord:
    return next(chord for start, chord in reversed(progression) if start <= time_in_bars)


def parse_line(line: str, bar_count: int, progression: ChordProgression, lowest_pitch: int) -> list[Note]:
    """Parse `line`, repeating it to fill `bar_count` bars.

    Chord-relative symbols resolve to pitches at or above `lowest_pitch`.
    """
    if bar_count % count_bars(line):
        raise ValueError(f"{count_bars(line)} bars do not fit evenly into the section's {bar_count}")
    notes: list[Note] = []
    for start, length, token in _tokenise_line(line, bar_count):
        if token == HOLD:
            if not notes:
                raise ValueError(f"a line cannot start with '{HOLD}'")
            notes[-1] = notes[-1]._replace(length=notes[-1].length + length)
        else:
            chord, names = get_chord(progression, start), token.rstrip("".join(VELOCITY_BY_SUFFIX)).split("+")
            pitches = [pitch for name in names for pitch in _resolve_pitches(name, chord, lowest_pitch)]
            notes.append(Note(start, length, pitches, VELOCITY_BY_SUFFIX.get(token[-1:], 1)))
    return [note for note in notes if note.pitches]


def _tokenise_line(line: str, bar_count: int) -> Iterator[tuple[Fraction, Fraction, str]]:
    """Yield the start, length and text of each token.

    Spaces divide a bar evenly, and commas subdivide each group.
    """
    source_bars = [bar.split() for bar in line.split("|")]
    for bar in range(bar_count):
        groups = source_bars[bar % len(source_bars)]
        if not groups:
            raise ValueError(f"bar {bar + 1} is empty")
        for group_index, group in enumerate(groups):
            tokens = group.split(",")
            length = Fraction(1, len(groups) * len(tokens))
            for index, token in enumerate(tokens):
                yield bar + Fraction(group_index, len(groups)) + index * length, length, token


def _resolve_pitches(name: str, chord: Chord, lowest_pitch: int) -> list[int]:
    voicing, bass = chord.compute_voicing(lowest_pitch), find_pitch_above(lowest_pitch, chord.bass)
    if len(name) == 1 and name in "123456789":
        octave, voice = divmod(int(name) - 1, len(voicing))
        return [voicing[voice] + 12 * octave]
    pitches_by_symbol = {
        REST: [],
        "x": [UNPITCHED_NOTE],
        "*": voicing,
        "r": [bass],
        "t": [find_pitch_above(bass, chord.pitch_classes[1])],
        "f": [find_pitch_above(bass, chord.pitch_classes[2])],
        "o": [bass + 12],
    }
    return pitches_by_symbol[name] if name in pitches_by_symbol else [parse_note(name)]
