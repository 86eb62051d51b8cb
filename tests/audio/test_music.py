import numpy as np
from pytest import approx

from game.audio.commands import Ambience, Layers, Music, Reload
from game.audio.mixer import Mixer
from game.audio.units import seconds_to_frames
from tests.audio.tones import LAYER_HZ, OTHER_HZ, PEAK_AMPLITUDE, PULSE_SECONDS, find_onsets, measure_level_db

FULL_DB = -6


def apply_and_render(mixer, seconds, *commands):
    for command in commands:
        mixer.apply(command)
    return mixer.render(seconds)


def measure_attenuation_db(samples, hz, time_seconds):
    return FULL_DB - measure_level_db(samples, hz, time_seconds, seconds=0.02)[0]


def test_crossfade_takes_0_8_s_out_and_1_5_s_in(mixer):
    apply_and_render(mixer, 2, Music("layered"))
    samples = apply_and_render(mixer, 2, Music("other"))
    old_hz, new_hz = LAYER_HZ[0], OTHER_HZ
    assert [measure_attenuation_db(samples, old_hz, time_seconds) for time_seconds in (0.02, 0.4)] == approx(
        [0, 3], abs=0.3
    )
    assert (
        measure_attenuation_db(samples, old_hz, 0.75) < 25
        and measure_attenuation_db(samples, old_hz, 0.82) > 60
    )
    assert measure_attenuation_db(samples, new_hz, 0.02) > 25
    assert [
        measure_attenuation_db(samples, new_hz, time_seconds) for time_seconds in (0.5, 0.75, 1.52)
    ] == approx([6, 3, 0], abs=0.3)


def test_music_none_fades_to_silence(mixer):
    apply_and_render(mixer, 2, Music("other"))
    assert apply_and_render(mixer, 0.85, Music(None)).any()
    assert not mixer.render(0.1).any()


def test_repeated_command_or_reload_does_not_restart_tune(mixer, tones_directory):
    segments = [
        apply_and_render(mixer, 0.5, Music("pulses")),
        apply_and_render(mixer, 0.5, Music("pulses"), Reload()),
    ]
    assert np.array_equal(
        np.concatenate(segments), apply_and_render(Mixer(tones_directory), 1, Music("pulses"))
    )


def test_non_looping_tune_starts_at_full_volume_and_ends(mixer):
    assert measure_attenuation_db(apply_and_render(mixer, 0.55, Music("once")), OTHER_HZ, 0.03) == approx(
        0, abs=0.3
    )
    assert not mixer.render(1).any()


def test_layers_fade_in_and_out_in_two_seconds(mixer):
    first_hz, second_hz, third_hz = LAYER_HZ
    assert measure_attenuation_db(apply_and_render(mixer, 2, Music("layered")), second_hz, 1.9) > 60
    fade_in_samples = apply_and_render(mixer, 2.1, Layers(2))
    assert measure_attenuation_db(fade_in_samples, second_hz, 0.02) > 25
    assert [
        measure_attenuation_db(fade_in_samples, second_hz, time_seconds) for time_seconds in (1, 2.02)
    ] == approx([3, 0], abs=0.3)
    assert measure_attenuation_db(fade_in_samples, third_hz, 2.02) > 60
    fade_out_samples = apply_and_render(mixer, 2.1, Layers(0))
    assert measure_attenuation_db(fade_out_samples, second_hz, 1) == approx(3, abs=0.3)
    assert measure_attenuation_db(fade_out_samples, second_hz, 2.03) > 60
    assert measure_attenuation_db(fade_out_samples, first_hz, 2.03) == approx(0, abs=0.3)


def test_late_layers_stay_in_sync_across_loops(mixer):
    """Each layer contains the same 2 ms pulse, so only synchronised layers sum to triple amplitude."""
    apply_and_render(mixer, 1.23, Music("pulses"))
    apply_and_render(mixer, 2.2, Layers(3))
    samples = mixer.render(3)
    assert samples.max() == approx(3 * PEAK_AMPLITUDE * 10 ** (FULL_DB / 20), rel=0.02)
    assert set(np.diff(find_onsets(samples))) == {seconds_to_frames(PULSE_SECONDS)}


def test_ambience_mixes_with_music(mixer):
    samples = apply_and_render(mixer, 2.3, Music("other"), Ambience("hum"))
    assert measure_level_db(samples, 1000, at=2.2) == approx(-9, abs=0.2)
    assert measure_level_db(samples, OTHER_HZ, at=2.2) == approx(FULL_DB, abs=0.2)
