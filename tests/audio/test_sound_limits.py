import json
from threading import Event

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from game.audio import limits
from game.audio.commands import Play
from game.audio.mix import load_bus_gains
from game.audio.mixer_process import _ModSoundLoader
from game.audio.mod_sounds import ModSound, ModSoundError, load_mod_sounds
from game.audio.paths import AUDIO_SOURCE_DIRECTORY
from game.audio.synth.sounds import Recording, render_sound
from game.audio.units import SAMPLE_RATE
from tests.support import write_mod


def read_sounds(directory, sound, count=1):
    sounds = {f"sound_{index}": {"bus": "ui"} | sound for index in range(count)}
    return load_mod_sounds([write_mod(directory, {"a.json": sounds}) / "a.json"], ["ui"])


@pytest.mark.parametrize(
    ("sound", "count", "expected"),
    [
        (
            {"layers": [{"decay": 10, "notes": [0] * 32, "scatter": {"count": 400}}]},
            1,
            "notes, layers.*1,500",
        ),
        ({"layers": [{"decay": 10}] * 64}, 1, "notes, layers.*1,500"),
        ({"layers": [{"decay": 10}] * 2, "clips": [0] * 64}, 1, "notes, layers.*1,500"),
        ({"layers": [{"decay": 1, "bands": [900] * 4000}]}, 1, "notes, layers.*1,500"),
        ({"layers": [{"notes": [0] * 64, "step": 2}]}, 1, "one clip lasts 127 s, and the limit is 90"),
        ({"layers": [{"decay": 10}]}, 100, "clips of all mods last .* the limit is 1,000"),
        ({"layers": [{}] * 64}, 100, "sounds of all mods need .* the limit is 4,000"),
        ({"layers": [{}]}, 2001, "limit of 2,000 sounds"),
        ({"file": "a.wav", "clips": [-48]}, 1, "one clip lasts 160 s"),
        ({"file": "a.wav"}, 100, "of all mods .* the limit is"),
    ],
)
def test_oversized_sounds_are_rejected(tmp_path, sound, count, expected):
    soundfile.write(tmp_path / "a.wav", np.full(80_000, 0.5), 8000)
    with pytest.raises(ModSoundError, match=rf"a\.json: .*{expected}"):
        read_sounds(tmp_path, sound, count)


@pytest.mark.parametrize("limit_name", ["MAX_RECORDING_SAMPLES", "MAX_TOTAL_RECORDING_SAMPLES"])
def test_recording_samples_count_every_channel(tmp_path, monkeypatch, limit_name):
    monkeypatch.setattr(limits, limit_name, 900)
    soundfile.write(tmp_path / "a.wav", np.full((500, 2), 0.5), 8000)
    with pytest.raises(ModSoundError, match="1,000 samples, and the limit is 900"):
        read_sounds(tmp_path, {"file": "a.wav"})


def test_mod_limits_allow_twice_built_in_sounds(tmp_path):
    sounds = {
        f"{prefix}_{name}": sound
        for file in (AUDIO_SOURCE_DIRECTORY / "sounds").glob("*.json")
        for name, sound in json.loads(file.read_bytes()).items()
        for prefix in "ab"
    }
    file = write_mod(tmp_path, {"a.json": sounds}) / "a.json"
    assert load_mod_sounds([file], load_bus_gains()).keys() == sounds.keys()


SECONDS = st.floats(0.01, 0.4)
LAYERS = st.fixed_dictionaries(
    {"notes": st.just([0, 3])},
    optional=dict.fromkeys(("at", "attack", "hold", "decay", "release", "sustain", "step"), SECONDS)
    | {"scatter": st.fixed_dictionaries({"count": st.just(2), "seconds": SECONDS})},
)


@settings(max_examples=25)
@given(LAYERS, st.none() | st.fixed_dictionaries({"seconds": SECONDS}), st.sampled_from([0, 0.5]))
def test_estimated_length_bounds_rendered_length(layer, echo, room):
    sound = ModSound.model_validate(
        {"bus": "ui", "layers": [layer], "clips": [0], "echo": echo, "room": room}
    )
    padding_seconds = 0.1
    assert (
        len(render_sound("a", sound)) / SAMPLE_RATE
        <= limits.estimate_cost(sound).clip_seconds + padding_seconds
    )


@given(st.integers(1, 5000), st.sampled_from([8000, 44_100, 96_000]), st.floats(0.5, 2))
def test_resampled_recording_has_expected_length(frame_count, rate, speed):
    samples = Recording(np.ones(frame_count, np.float32), rate).resample_to_mixer_rate(speed)
    assert len(samples) == pytest.approx(frame_count * SAMPLE_RATE / rate / speed, rel=2e-4, abs=2)
    assert np.isfinite(samples).all()


def test_mixer_plays_while_mod_sounds_render(mixer, tmp_path, monkeypatch):
    render_gate, original_render = Event(), mixer.render_mod_sounds
    monkeypatch.setattr(
        mixer, "render_mod_sounds", lambda files: render_gate.wait(30) and original_render(files)
    )
    write_mod(tmp_path, {"a.json": {"quack": {"bus": "voice", "layers": [{}]}}})
    loader = _ModSoundLoader(mixer)
    loader.start_rendering((tmp_path / "a.json",))
    loader.poll_result()
    mixer.apply(Play("voice"))
    assert mixer.render(0.1).any()
    render_gate.set()
    loader._pending.result(30)
    loader.poll_result()
    mixer.apply(Play("quack"))
    assert mixer.render(0.1).any()
