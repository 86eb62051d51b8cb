import numpy as np
import pytest
import soundfile

from game.audio.commands import ModSounds, Play, Reload
from game.audio.units import seconds_to_frames
from game.core.errors import UserError
from tests.audio.tones import find_peak_hz
from tests.support import write_mod

NO_VARIATION = {"bus": "voice", "clips": [0], "vary_db": 0, "vary_semitones": 0}


def load_mod_sounds(mixer, directory, **sounds):
    sound_records = {name: NO_VARIATION | sound for name, sound in sounds.items()}
    mixer.apply(ModSounds((write_mod(directory, {"mine.json": sound_records}) / "mine.json",)))


def render_sound(mixer, name):
    mixer.apply(Play(name))
    return mixer.render(1)


def write_tone_file(file, sample_rate=44_100, channel_count=1, seconds=0.3, peak=0.5):
    tone = peak * np.sin(2 * np.pi * 700 * np.arange(round(sample_rate * seconds)) / sample_rate)
    soundfile.write(file, np.tile(tone[:, None], channel_count), sample_rate)


@pytest.mark.parametrize(
    ("name", "sample_rate", "channel_count"),
    [
        ("a.wav", 8_000, 1),
        ("a b.WAV", 96_000, 2),
        ("é.ogg", 44_100, 2),
        ("a.flac", 22_050, 1),
        ("a.mp3", 48_000, 1),
    ],
)
def test_recording_preserves_pitch_and_length(mixer, tmp_path, name, sample_rate, channel_count):
    write_tone_file(tmp_path / name, sample_rate, channel_count)
    load_mod_sounds(mixer, tmp_path, quack={"file": name})
    samples = render_sound(mixer, "quack")
    assert find_peak_hz(samples) == pytest.approx(700, abs=2)
    assert (np.abs(samples[:, 0]) > 0.02).nonzero()[0][-1] == pytest.approx(seconds_to_frames(0.3), rel=0.1)


def test_recording_is_normalised_and_transposed_like_recipe(mixer, tmp_path):
    write_tone_file(tmp_path / "faint.wav", peak=0.01)
    recipe = {"layers": [{"hz": 700, "hold": 0.3, "decay": 0.001}]}
    load_mod_sounds(
        mixer, tmp_path, faint={"file": "faint.wav"}, made=recipe, high={"file": "faint.wav", "clips": [12]}
    )
    assert render_sound(mixer, "faint").std() == pytest.approx(render_sound(mixer, "made").std(), rel=0.1)
    assert find_peak_hz(render_sound(mixer, "high")) == pytest.approx(1400, abs=2)


def test_mod_sound_overrides_built_sound_until_unloaded(mixer, tmp_path):
    load_mod_sounds(mixer, tmp_path, voice={"layers": [{"hz": 300}]})
    mixer.apply(Reload())
    assert find_peak_hz(render_sound(mixer, "voice")) == pytest.approx(300, abs=2)
    mixer.apply(ModSounds(()))
    assert find_peak_hz(render_sound(mixer, "voice")) == 1000


@pytest.mark.parametrize(
    ("name", "expected_error"),
    [
        ("Good.wav", "unknown file 'Good.wav' (did you mean 'good.wav'?)"),
        ("../good.wav", "it must be in the same folder"),
        ("long.wav", "longer than the limit of 10 s"),
        ("silent.wav", "holds no sound"),
        ("text.wav", "cannot be read as WAV, OGG, FLAC or MP3"),
    ],
)
def test_invalid_recording_is_reported_and_previous_sounds_remain(mixer, tmp_path, name, expected_error):
    write_tone_file(tmp_path / "good.wav")
    write_tone_file(tmp_path / "long.wav", seconds=10.1)
    write_tone_file(tmp_path / "silent.wav", peak=0)
    (tmp_path / "text.wav").write_text("quack")
    load_mod_sounds(mixer, tmp_path, quack={"file": "good.wav"})
    with pytest.raises(UserError, match=r"mine\.json: quack\.file: ") as exception_info:
        load_mod_sounds(mixer, tmp_path, quack={"file": name})
    assert expected_error in str(exception_info.value)
    assert find_peak_hz(render_sound(mixer, "quack")) == pytest.approx(700, abs=2)
