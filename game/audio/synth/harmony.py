"""Note names and chord symbols. A pitch is a MIDI number: C4 is 60."""

import re
from typing import NamedTuple

CHORD_INTERVALS = {
    "": (0, 4, 7),
    "m": (0, 3, 7),
    "dim": (0, 3, 6),
    "aug": (0, 4, 8),
    "sus2": (0, 2, 7),
    "sus4": (0, 5, 7),
    "6": (0, 4, 7, 9),
    "m6": (0, 3, 7, 9),
    "7": (0, 4, 7, 10),
    "m7": (0, 3, 7, 10),
    "maj7": (0, 4, 7, 11),
    "m7b5": (0, 3, 6, 10),
    "dim7": (0, 3, 6, 9),
}
NOTE_PATTERN = re.compile(r"([A-G][#b]?)([0-8])")

_CHORD_PATTERN = re.compile(r"([A-G][#b]?)([a-z0-9]*)(?:/([A-G][#b]?))?")
_NATURAL_SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}


class Chord(NamedTuple):
    pitch_classes: tuple[int, ...]
    """Semitones above C of the root, third, fifth and an optional fourth tone."""

    bass: int

    def compute_voicing(self, lowest_pitch: int) -> list[int]:
        """Return the chord's pitches within the octave from `lowest_pitch`.

        A chord change then keeps common tones and moves the others by small intervals.
        """
        return sorted(find_pitch_above(lowest_pitch, pitch_class) for pitch_class in self.pitch_classes)


def find_pitch_above(lowest_pitch: int, pitch_class: int) -> int:
    """Return the first pitch of `pitch_class` at or above `lowest_pitch`."""
    return lowest_pitch + (pitch_class - lowest_pitch) % 12


def parse_note(text: str) -> int:
    if not (match := NOTE_PATTERN.fullmatch(text)):
        raise ValueError(f"'{text}' is not a note")
    return _parse_semitones(match[1]) + 12 * (int(match[2]) + 1)


def parse_chord(text: str) -> Chord:
    match = _CHORD_PATTERN.fullmatch(text)
    if not match or match[2] not in CHORD_INTERVALS:
        raise ValueError(f"'{text}' is not a chord")
    root = _parse_semitones(match[1])
    pitch_classes = tuple((root + interval) % 12 for interval in CHORD_INTERVALS[match[2]])
    return Chord(pitch_classes, _parse_semitones(match[3] or match[1]) % 12)


def _parse_semitones(name: str) -> int:
    return _NATURAL_SEMITONES[name[0]] + name.count("#") - name.count("b")
