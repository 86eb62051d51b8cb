from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

from game.audio.commands import Play
from game.audio.mixer import Mixer
from game.audio.units import BLOCK_FRAMES, seconds_to_frames
from tests.audio.tones import CLIP_HZ, POLYPHONY_HZ, find_onsets, find_peak_hz, measure_level_db

BUS_DB = -3


def play_and_render(mixer, *play_commands, seconds=0.2):
    for command in play_commands:
        mixer.apply(command)
    return mixer.render(seconds)


def detect_polyphony_sounds(samples):
    return {name for name, hz in POLYPHONY_HZ.items() if measure_level_db(samples, hz, at=0.1)[0] > -50}


@pytest.mark.parametrize(("distance_px", "db"), [(0, 0), (200, -3), (400, -6), (800, -18), (1200, -40)])
def test_distance_attenuates_sound(mixer, distance_px, db):
    samples = play_and_render(mixer, Play("spatial", (0, distance_px)))
    assert measure_level_db(samples, 1000, at=0.1) - BUS_DB == approx([db, db], abs=0.2)


def test_out_of_range_sound_uses_no_voice_or_cooldown(mixer):
    assert not play_and_render(mixer, Play("spatial", (900, 900)), seconds=0.01).any()
    assert mixer.active_voice_count == 0
    assert play_and_render(mixer, Play("spatial")).any()


def test_panning_follows_x_at_constant_power(mixer):
    positions = (-400, 0), (-240, 320), (0, 400), (240, -320), (400, 0)
    levels = np.array(
        [
            measure_level_db(play_and_render(mixer, Play("spatial", position), seconds=0.6), 1000, 0.1)
            for position in positions
        ]
    )
    balance_db = levels[:, 1] - levels[:, 0]
    assert (np.diff(balance_db) > 1).all()
    assert balance_db == approx(-balance_db[::-1], abs=0.1)
    assert 10 * np.log10((10 ** (levels / 10)).mean(axis=1)) - BUS_DB == approx(-6, abs=0.2)


def test_play_command_applies_gain_and_pitch(mixer):
    samples = play_and_render(mixer, Play("spatial", gain_db=-7, pitch=1.5))
    assert measure_level_db(samples, 1500, at=0.1) - BUS_DB == approx(-7, abs=0.2)


def test_voice_limit_keeps_loudest_32_sounds(mixer):
    samples = play_and_render(
        mixer, *(Play(name, gain_db=-20 + index / 4) for index, name in enumerate(POLYPHONY_HZ))
    )
    assert detect_polyphony_sounds(samples) == set(list(POLYPHONY_HZ)[8:])
    assert mixer.active_voice_count == 32
    mixer.render(0.2)
    assert mixer.active_voice_count == 0


def test_quiet_ui_sound_steals_voice_from_loud_sounds(mixer):
    play_and_render(mixer, *(Play(name, gain_db=-12) for name in POLYPHONY_HZ), seconds=0.02)
    samples = play_and_render(mixer, Play("high_ui", gain_db=-30))
    assert measure_level_db(samples, 5000, at=0.1) - BUS_DB == approx(-30, abs=0.5)
    assert len(detect_polyphony_sounds(samples)) == 31


@pytest.mark.parametrize(
    ("sound", "interval_frames"), [("blip", seconds_to_frames(0.1)), ("blip_voice", BLOCK_FRAMES)]
)
def test_retrigger_interval_is_100_ms_except_on_voice_bus(mixer, sound, interval_frames):
    samples = np.concatenate([play_and_render(mixer, Play(sound), seconds=0.01) for _ in range(50)])
    onset_frames = find_onsets(samples)
    assert len(onset_frames) == len(samples) // interval_frames
    assert np.diff(onset_frames) == approx(interval_frames, abs=2)


def test_simultaneous_duplicates_play_only_nearest(mixer):
    samples = play_and_render(mixer, *(Play("spatial", (0, y)) for y in (800, 400, 1000, 400)))
    assert measure_level_db(samples, 1000, at=0.1) - BUS_DB == approx(-6, abs=0.2)


def test_clip_selection_uses_all_clips_without_repeats(mixer):
    frequencies = [find_peak_hz(play_and_render(mixer, Play("clips"))) for _ in range(20)]
    assert set(frequencies) == set(CLIP_HZ)
    assert all(previous != other for previous, other in pairwise(frequencies))


def test_pitch_and_volume_vary_within_ranges(mixer):
    renders = [play_and_render(mixer, Play("varied")) for _ in range(40)]
    semitones = 12 * np.log2([find_peak_hz(samples) / 2000 for samples in renders])
    db = (
        np.array([measure_level_db(samples, find_peak_hz(samples), at=0.06)[0] for samples in renders])
        - BUS_DB
    )
    assert -2.05 < semitones.min() < -1 and 1 < semitones.max() < 2.05
    assert -3.2 < db.min() < -1.5 and 1.5 < db.max() < 3.2


def test_seed_determines_variation(tones_directory):
    first, repeated, other = (
        play_and_render(Mixer(tones_directory, seed=seed), Play("varied")) for seed in (1, 1, 2)
    )
    assert np.array_equal(first, repeated)
    assert not np.array_equal(first, other)
