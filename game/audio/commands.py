"""The commands that the mixer accepts."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Play:
    sound: str
    at: tuple[float, float] | None = None
    """The offset from the listener, in pixels. None plays centred, at full volume."""

    gain_db: float = 0
    pitch: float = 1
    """The playback speed factor: 2 is one octave higher."""


@dataclass(frozen=True, slots=True)
class Music:
    """Cross-fade to `tune`, or to silence if it is None. The current tune is not restarted."""

    tune: str | None


@dataclass(frozen=True, slots=True)
class Layers:
    """Set the number of audible layers of the current and later tunes. The first is always audible."""

    count: int


@dataclass(frozen=True, slots=True)
class Ambience:
    name: str | None


@dataclass(frozen=True, slots=True)
class Snapshot:
    name: str


@dataclass(frozen=True, slots=True)
class BusGain:
    """Override the gain of `bus` from mix.json, until the next `Reload`."""

    bus: str
    db: float


@dataclass(frozen=True, slots=True)
class Reload:
    """Read the built files and mix.json again."""


@dataclass(frozen=True, slots=True)
class ModSounds:
    """Override the built sounds with those in the JSON `files`, replacing any earlier mod sounds."""

    files: tuple[Path, ...]


Command = Play | Music | Layers | Ambience | Snapshot | BusGain | Reload | ModSounds
