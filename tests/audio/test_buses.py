import json
import shutil

import numpy as np
import pytest
from pytest import approx

from game.audio.commands import Ambience, BusGain, Music, Play, Reload, Snapshot
from game.audio.mix import load_bus_gains
from game.audio.mixer import Mixer
from game.audio.paths import MIX_FILE
from game.core.errors import UserError
from tests.audio.tones import OTHER_HZ, measure_level_db


def measure_sound_db(mixer, sound, hz=1000):
    mixer.render(0.6)
    mixer.apply(Play(sound))
    return measure_level_db(mixer.render(0.2), hz, at=0.1)[0]


@pytest.mark.parametrize(
    ("bus", "db"),
    {"base": -6, "layer": -6, "combat": -3, "spatial": -3, "ui": -3, "ambience": -9, "voice": 0}.items(),
)
def test_bus_applies_configured_gain(mixer, bus, db):
    assert measure_sound_db(mixer, bus) == approx(db, abs=0.2)


def test_bus_gain_affects_only_descendant_buses(mixer):
    mixer.apply(BusGain("master", -5))
    mixer.apply(BusGain("sfx", -10))
    assert [measure_sound_db(mixer, bus) for bus in ("combat", "spatial", "ui")] == approx(
        [-15, -15, -8], abs=0.2
    )


def test_muted_master_is_silent_from_first_block_and_after_reload(mixer):
    for command in Music("once"), Reload():
        mixer.apply(command)
        mixer.apply(BusGain("master", -np.inf))
        assert not mixer.render(0.1).any()


def test_gain_change_does_not_click(mixer):
    mixer.apply(Play("low"))
    before = mixer.render(0.1)
    mixer.apply(BusGain("master", -80))
    sample_deltas = np.abs(np.diff(np.concatenate((before, mixer.render(0.2))), axis=0))
    assert sample_deltas.max() < 1.5 * sample_deltas[: len(before) - 1].max()


@pytest.mark.parametrize("snapshot", ["paused", "underwater"])
def test_low_pass_attenuates_treble_except_on_ui_bus(mixer, snapshot):
    mixer.apply(Snapshot(snapshot))
    assert measure_sound_db(mixer, "high", 5000) < measure_sound_db(mixer, "low", 100) - 30
    assert measure_sound_db(mixer, "low", 100) > -16
    assert measure_sound_db(mixer, "high_ui", 5000) == approx(-3, abs=0.2)
    mixer.apply(Snapshot("default"))
    assert measure_sound_db(mixer, "high", 5000) == approx(-3, abs=0.2)


def test_snapshot_fades_in(mixer):
    mixer.apply(Music("other"))
    mixer.render(1.5)
    mixer.apply(Snapshot("underwater"))
    samples = mixer.render(0.6)
    levels = [
        measure_level_db(samples, OTHER_HZ, time_seconds, 0.02)[0]
        for time_seconds in (0.02, 0.1, 0.2, 0.3, 0.5)
    ]
    assert levels == sorted(levels, reverse=True)
    assert levels[0] > -8 and levels[-1] < -30


def test_snapshot_gain_adds_to_user_gain(mixer):
    mixer.apply(BusGain("bgm", -20))
    mixer.apply(Snapshot("boss"))
    mixer.render(1)
    assert measure_sound_db(mixer, "base") == approx(-18, abs=0.2)


def test_reload_applies_saved_gains_and_rejects_invalid_file(tones_directory, tmp_path):
    file = shutil.copyfile(MIX_FILE, tmp_path / "mix.json")
    mixer = Mixer(tones_directory, file)
    mix = json.loads(file.read_bytes())
    mix["buses"]["ui"]["db"] = -12
    file.write_text(json.dumps(mix))
    assert load_bus_gains(file) == load_bus_gains() | {"ui": -12}
    mixer.apply(Reload())
    assert measure_sound_db(mixer, "ui") == approx(-12, abs=0.2)
    file.write_text("{")
    with pytest.raises(UserError, match=r"mix\.json: line 1"):
        mixer.apply(Reload())
    assert measure_sound_db(mixer, "ui") == approx(-12, abs=0.2)


@pytest.mark.parametrize(
    "command",
    [
        Play("nothing"),
        Play("ui", (np.nan, 0)),
        Music("nothing"),
        Ambience("nothing"),
        Snapshot("nothing"),
        BusGain("nothing", 0),
        BusGain("ui", np.nan),
    ],
    ids=repr,
)
def test_invalid_command_is_rejected_without_side_effects(mixer, command):
    with pytest.raises(UserError):
        mixer.apply(command)
    assert measure_sound_db(mixer, "ui") == approx(-3, abs=0.2)
