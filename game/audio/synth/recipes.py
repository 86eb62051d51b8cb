"""Data models of sounds, instruments and ambiences. docs/sound.md gives every unit and default."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from game.audio.schema import Decibels, Name, Seconds, StrictAudioModel, UnitFraction

Hertz = Annotated[float, Field(ge=10, le=20_000)]
Semitones = Annotated[float, Field(ge=-48, le=48)]
Ratio = Annotated[float, Field(ge=0.1, le=32)]
Duration = Annotated[float, Field(ge=0.001, le=10)]
type BoundedList[T] = Annotated[list[T], Field(min_length=1, max_length=64)]
type Curve[T] = Annotated[
    BoundedList[T], BeforeValidator(lambda value: value if isinstance(value, list) else [value])
]
"""One value, or several that are interpolated at even intervals."""

Waveform = Literal["sine", "triangle", "saw", "square", "pluck", "noise"]


class Modulator(StrictAudioModel):
    ratio: Ratio = 1
    index: Annotated[float, Field(ge=0, le=12)] = 1
    decay: Duration = 10


class LowFrequencyOscillator(StrictAudioModel):
    hz: Annotated[float, Field(gt=0, le=200)]
    depth: UnitFraction


class Scatter(StrictAudioModel):
    """Repeats a layer at random times and pitches, as for crackles, bubbles or birds."""

    count: Annotated[int, Field(ge=1, le=400)]
    seconds: Seconds = 0
    semitones: Annotated[float, Field(ge=0, le=24)] = 0


class Layer(StrictAudioModel):
    wave: Waveform = "sine"
    db: Decibels = 0
    at: Seconds = 0

    hz: Curve[Hertz] | None = None
    """None uses the pitch of the played note."""

    ratio: Ratio = 1
    bend: Curve[Semitones] = Field(default_factory=lambda: [0.0])
    glide: Duration | None = None
    """The duration of the curves, in seconds. None means the whole layer."""

    vibrato: LowFrequencyOscillator | None = None
    chorus: UnitFraction = 0
    fm: Modulator | None = None
    drive: Annotated[float, Field(ge=0, le=10)] = 0

    low_pass: Curve[Hertz] | None = None
    high_pass: Curve[Hertz] | None = None
    bands: list[Curve[Hertz]] = Field(default_factory=list)
    q: Annotated[float, Field(ge=0.3, le=40)] = 2

    attack: Duration = 0.002
    hold: Seconds = 0
    decay: Duration = 0.2
    sustain: UnitFraction = 0
    release: Duration | None = None
    """None lets a note decay fully, regardless of its notated length."""

    tremolo: LowFrequencyOscillator | None = None

    notes: BoundedList[Semitones] = Field(default_factory=lambda: [0.0])
    step: Annotated[float, Field(ge=0, le=2)] = 0
    scatter: Scatter | None = None


Instrument = BoundedList[Layer]


class Echo(StrictAudioModel):
    seconds: Annotated[float, Field(ge=0.001, le=2)]
    feedback: Annotated[float, Field(gt=0, le=0.8)] = 0.3


class Sound(StrictAudioModel):
    bus: Name
    layers: BoundedList[Layer]
    db: Decibels = 0
    clips: BoundedList[Semitones] = Field(default_factory=lambda: [0, -0.8, 0.8])
    """Transpositions in semitones, with one variant rendered for each."""

    vary_db: Annotated[float, Field(ge=0, le=12)] = 1.5
    vary_semitones: Annotated[float, Field(ge=0, le=12)] = 0.7
    echo: Echo | None = None
    room: UnitFraction = 0
    room_seconds: Duration = 0.6


class Soundscape(StrictAudioModel):
    """An ambience: continuous `beds`, and `events` at random times in the loop."""

    bus: Name
    beds: BoundedList[Layer]
    events: list[Layer] = Field(default_factory=list)
    seconds: Annotated[float, Field(ge=2, le=120)] = 24
    db: Decibels = 0
    room: UnitFraction = 0.3
    room_seconds: Duration = 2
