"""Writes a built-audio directory of pure tones, whose levels can be measured in the mixer output."""

import numpy as np

from game.audio.baking import write_track
from game.audio.index import CLIP_PADDING_FRAMES, INDEX_FILE, AudioIndex, BuiltSound, BuiltTrack
from game.audio.ogg import create_vorbis_encoding, write_ogg
from game.audio.units import SAMPLE_RATE, seconds_to_frames

PEAK_AMPLITUDE = 0.1
BEST_QUALITY = create_vorbis_encoding(1)
BUSES = "base", "layer", "combat", "spatial", "ui", "ambience", "voice"
POLYPHONY_HZ = {f"crowd_{index}": 500 + 100 * index for index in range(40)}
CLIP_HZ = 500, 1000, 2000
LAYER_HZ = 400, 1000, 2000
OTHER_HZ = 3000
PULSE_SECONDS = 0.3137
"""A loop length that is not an integer number of blocks."""


def generate_sine(hz, seconds):
    return PEAK_AMPLITUDE * np.sin(2 * np.pi * hz / SAMPLE_RATE * np.arange(seconds_to_frames(seconds)))


def write_test_tones(directory):
    sounds = {
        **{bus: _write_sound(directory, bus, [1000], bus=bus) for bus in BUSES},
        **{name: _write_sound(directory, name, [hz], seconds=0.3) for name, hz in POLYPHONY_HZ.items()},
        "low": _write_sound(directory, "low", [100]),
        "high": _write_sound(directory, "high", [5000]),
        "high_ui": _write_sound(directory, "high_ui", [5000], bus="ui"),
        "blip": _write_sound(directory, "blip", [1000], seconds=0.005),
        "blip_voice": _write_sound(directory, "blip_voice", [1000], seconds=0.005, bus="voice"),
        "clips": _write_sound(directory, "clips", CLIP_HZ, seconds=0.1),
        "varied": _write_sound(directory, "varied", [2000], seconds=0.15, vary_db=3, vary_semitones=2),
    }
    pulse = np.pad(np.hanning(97) * PEAK_AMPLITUDE, (4000, seconds_to_frames(PULSE_SECONDS) - 4097))
    tunes = {
        "layered": _write_track(directory, "layered", [generate_sine(hz, 1) for hz in LAYER_HZ]),
        "other": _write_track(directory, "other", [generate_sine(OTHER_HZ, 1)]),
        "once": _write_track(directory, "once", [generate_sine(OTHER_HZ, 0.5)], loop=False),
        "pulses": _write_track(directory, "pulses", [pulse] * 3),
    }
    ambiences = {"hum": _write_track(directory, "hum", [generate_sine(1000, 1)], buses=["ambience"])}
    (directory / INDEX_FILE).write_text(
        AudioIndex(sounds=sounds, tunes=tunes, ambiences=ambiences).model_dump_json()
    )


def measure_level_db(samples, hz, at=0.05, seconds=0.1):
    """Return the left and right level of `hz` in dB, in a window of `seconds` centred on `at`.

    0 dB is the amplitude of a stored tone.
    """
    segment = samples[seconds_to_frames(at - seconds / 2) :][: seconds_to_frames(seconds)]
    window = np.hanning(len(segment))
    probe = window * np.exp(-2j * np.pi * hz / SAMPLE_RATE * np.arange(len(segment)))
    return 20 * np.log10(2 * np.abs(probe @ segment) / window.sum() / PEAK_AMPLITUDE + 1e-9)


def find_peak_hz(samples):
    return np.abs(np.fft.rfft(samples[:, 0], SAMPLE_RATE)).argmax()


def find_onsets(samples):
    """Return the frame indices at which a loud sample follows 2 ms of near silence."""
    loud_frames = np.flatnonzero(np.abs(samples[:, 0]) > PEAK_AMPLITUDE / 10)
    return loud_frames[np.diff(loud_frames, prepend=-SAMPLE_RATE) > seconds_to_frames(0.002)]


def _write_sound(directory, name, clip_hz, seconds=0.5, bus="spatial", vary_db=0, vary_semitones=0):
    file = f"sounds/{name}.ogg"
    write_ogg(
        directory / file,
        np.concatenate([np.pad(generate_sine(hz, seconds), (0, CLIP_PADDING_FRAMES)) for hz in clip_hz]),
        BEST_QUALITY,
        name,
    )
    return BuiltSound(
        fingerprint=name,
        files=[file],
        clips=len(clip_hz),
        bus=bus,
        db=0,
        vary_db=vary_db,
        vary_semitones=vary_semitones,
    )


def _write_track(directory, name, stems, loop=True, buses=("base", "layer", "layer")):
    files = [f"tracks/{name}.{index}.ogg" for index in range(len(stems))]
    track = BuiltTrack(fingerprint=name, files=files, buses=list(buses[: len(stems)]), loop=loop)
    write_track(track, [np.array([stem, stem]) for stem in stems], directory, BEST_QUALITY)
    return track
