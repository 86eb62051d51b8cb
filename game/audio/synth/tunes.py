"""Renders a tune as one stereo stem per layer."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache

import numpy as np

from game.audio.synth.layers import CONCERT_A, AudioSegment, mix_segments, render_repeats
from game.audio.synth.mastering import (
    apply_echo,
    compute_normalising_gain,
    measure_loudness,
    render_reverb,
    trim_silence,
    wrap_into_loop,
)
from game.audio.synth.recipes import Instrument
from game.audio.synth.scores import Part, Tune
from game.audio.units import compute_pan_gains, db_to_amplitude, seconds_to_frames, semitones_to_ratio
from game.core.arrays import F64
from game.core.random import RandomStream

TUNE_DB = -17
"""The loudness of all layers together."""

TIMING_JITTER_SECONDS = 0.005
GAIN_JITTER_DB = 1.2
"""The maximum random delay and gain change of a note. Exact timing sounds mechanical."""

NOTE_VARIANT_COUNT = 2
"""The number of renderings of each note, chosen at random."""


def render_tune(name: str, tune: Tune, instruments: Mapping[str, Instrument]) -> list[F64]:
    stems = [_render_stem(name, tune, layer + 1, instruments) for layer in range(len(tune.buses))]
    if tune.loop:
        stems = [wrap_into_loop(stem, seconds_to_frames(tune.duration_seconds)) for stem in stems]
    else:
        stems = [trim_silence(stem) for stem in stems]
    gain = compute_normalising_gain(
        TUNE_DB + tune.db, mix_segments((0, stem) for stem in stems), window_seconds=0.4
    )
    return [stem * gain for stem in stems]


def render_part(tune: Tune, part: Part, instrument: Instrument, rng: RandomStream) -> F64:
    """Render `part`, normalised so that `db` is independent of its instrument and note count."""
    stereo = apply_echo(mix_segments(_render_notes(tune, part, instrument, rng)), part.echo)
    return stereo * (db_to_amplitude(part.db) / measure_loudness(stereo, window_seconds=0.4))


def _render_stem(name: str, tune: Tune, layer: int, instruments: Mapping[str, Instrument]) -> F64:
    dry, reverb_send = np.zeros((2, 0)), np.zeros(0)
    for index, part in enumerate(tune.parts):
        if part.layer == layer:
            stereo = render_part(tune, part, instruments[part.instrument], RandomStream(name, index))
            dry = mix_segments([(0, dry), (0, stereo)])
            reverb_send = mix_segments([(0, reverb_send), (0, part.room * stereo.mean(axis=0))])
    return mix_segments([(0, dry), (0, render_reverb(reverb_send, tune.room_seconds))])


def _render_notes(
    tune: Tune, part: Part, instrument: Instrument, rng: RandomStream
) -> Iterator[AudioSegment]:
    @cache
    def render_note(pitch: int, note_seconds: float, _variant_index: int) -> F64:
        hz = CONCERT_A * semitones_to_ratio(pitch - 69)
        return mix_segments(
            segment for layer in instrument for segment in render_repeats(layer, rng, hz, note_seconds)
        )

    has_release = any(layer.release for layer in instrument)
    for note in tune.iterate_notes(part):
        start, end = _bars_to_seconds(tune, note.start), _bars_to_seconds(tune, note.start + note.length)
        note_seconds = round((end - start) * part.gate, 3) if has_release else 0
        for voice, pitch in enumerate(note.pitches):
            delay_seconds = voice * part.strum + rng.next_float() * TIMING_JITTER_SECONDS
            gain = note.velocity * db_to_amplitude((2 * rng.next_float() - 1) * GAIN_JITTER_DB)
            # Pan by the circle of fifths, so that each pitch has a fixed position and a chord is spread out.
            pan = part.pan + part.spread * np.cos(pitch * 7 * np.pi / 6 + pitch // 12)
            samples = render_note(pitch, note_seconds, rng.choose_item(range(NOTE_VARIANT_COUNT)))
            yield (
                seconds_to_frames(start + delay_seconds),
                (gain * compute_pan_gains(np.clip(pan, -1, 1)))[:, None] * samples,
            )


def _bars_to_seconds(tune: Tune, bars: Fraction) -> float:
    beat, beat_fraction = divmod(float(bars * tune.beats), 1)
    return (beat + float(np.interp(beat_fraction, (0, 0.5, 1), (0, tune.swing, 1)))) * 60 / tune.bpm
