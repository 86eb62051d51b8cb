import json
import shutil

import numpy as np
import pytest
from pytest import approx

from game.audio.baking import bake_audio, plan_index
from game.audio.commands import Music, Play, Reload
from game.audio.index import load_index
from game.audio.mixer import Mixer
from game.audio.ogg import open_ogg
from game.audio.paths import AUDIO_SOURCE_DIRECTORY, MIX_FILE
from game.audio.synth.sources import load_sources
from game.audio.units import seconds_to_frames
from game.core.errors import UserError
from tests.audio.tones import find_peak_hz

BEEP = {"bus": "ui", "clips": [0], "vary_semitones": 0, "layers": [{"hz": 880}]}
PART = {"instrument": "organ", "play": {"A": "melody"}}
SECTION = {"chords": "Am", "melody": "A4 E5"}
TUNE = {"bpm": 240, "buses": ["base"], "form": ["A"], "sections": {"A": SECTION}, "parts": [PART]}
WIND = {"bus": "ambience", "seconds": 2, "beds": [{"wave": "noise", "low_pass": 500}]}
SOURCE_FILES = {
    "instruments.json": {"organ": [{"sustain": 1, "release": 0.05}]},
    "sounds/all.json": {"beep": BEEP},
    "tunes/air.json": TUNE,
    "ambiences/wind.json": WIND,
}


def write_file(file, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())


def read_file_contents(directory):
    return {file.relative_to(directory): file.read_bytes() for file in directory.rglob("*.*")}


def load_decoded_files(directory):
    """Return the file contents under `directory`, with Ogg files decoded to samples.

    libsndfile gives each Ogg file a random stream serial number, so their bytes cannot be compared.
    """
    return {
        file.relative_to(directory): open_ogg(file).read().tobytes()
        if file.suffix == ".ogg"
        else file.read_bytes()
        for file in directory.rglob("*.*")
    }


@pytest.fixture
def source_directory(tmp_path):
    for name, content in SOURCE_FILES.items():
        write_file(tmp_path / "sources" / name, content)
    shutil.copy(MIX_FILE, tmp_path / "sources")
    return tmp_path / "sources"


@pytest.fixture
def output_directory(source_directory, tmp_path):
    assert bake_audio(source_directory, tmp_path / "out") == 3
    return tmp_path / "out"


def test_baked_audio_plays_at_source_frequencies(output_directory):
    mixer = Mixer(output_directory)
    mixer.apply(Play("beep"))
    assert find_peak_hz(mixer.render(0.5)) == approx(880, abs=3)
    mixer.apply(Music("air"))
    half_second_blocks = mixer.render(3).reshape(-1, seconds_to_frames(0.5), 2)
    assert [find_peak_hz(half) for half in half_second_blocks] == approx([440, 659] * 3, abs=3)


def test_bake_of_equal_sources_gives_equal_samples(source_directory, output_directory, tmp_path):
    bake_audio(source_directory, tmp_path / "again")
    assert load_decoded_files(tmp_path / "again") == load_decoded_files(output_directory)


def test_bake_leaves_up_to_date_files_unchanged(source_directory, output_directory):
    expected = read_file_contents(output_directory)
    bake_audio(source_directory, output_directory)
    assert read_file_contents(output_directory) == expected


def test_bake_renders_only_changed_sources_and_reload_applies(
    source_directory, output_directory, monkeypatch
):
    mixer = Mixer(output_directory)
    monkeypatch.delattr("game.audio.baking.render_tune")
    write_file(source_directory / "sounds/all.json", {"beep": BEEP | {"layers": [{"hz": 1200}]}})
    (source_directory / "ambiences/wind.json").unlink()
    assert bake_audio(source_directory, output_directory) == 2
    assert not (output_directory / "ambiences/wind.ogg").exists()
    mixer.apply(Reload())
    mixer.apply(Play("beep"))
    assert find_peak_hz(mixer.render(0.3)) == approx(1200, abs=3)


def test_instrument_change_invalidates_tunes(source_directory, output_directory):
    write_file(source_directory / "instruments.json", {"organ": [{"wave": "saw"}]})
    assert plan_index(load_sources(source_directory)).tunes != load_index(output_directory).tunes


def test_corrupt_built_file_is_reported_and_rebaked(source_directory, output_directory):
    expected = load_decoded_files(output_directory)
    (output_directory / "sounds/beep.ogg").write_bytes(b"not a sound")
    with pytest.raises(UserError, match=r"beep\.ogg: not a readable OGG"):
        Mixer(output_directory)
    bake_audio(source_directory, output_directory)
    assert load_decoded_files(output_directory) == expected


def test_unwritable_output_directory_is_reported(source_directory, tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(UserError, match=r"taken.*cannot be written"):
        bake_audio(source_directory, tmp_path / "taken")


def test_clip_does_not_bleed_into_next_clip(source_directory, tmp_path):
    thud = {"bus": "voice", "clips": [0, 0, 0], "layers": [{"hz": 150, "attack": 0.001, "decay": 0.05}]}
    write_file(source_directory / "sounds/all.json", {"thud": thud})
    bake_audio(source_directory, tmp_path / "out")
    mixer = Mixer(tmp_path / "out")
    for _ in range(6):
        mixer.apply(Play("thud"))
        assert np.abs(mixer.render(0.2)[seconds_to_frames(0.08) :]).max() < 1e-3


def test_bom_and_crlf_do_not_change_bake_plan(tmp_path):
    copy_directory = shutil.copytree(AUDIO_SOURCE_DIRECTORY, tmp_path / "copy")
    for file in copy_directory.rglob("*.json"):
        file.write_text(file.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert plan_index(load_sources(copy_directory)) == plan_index(load_sources(AUDIO_SOURCE_DIRECTORY))


@pytest.mark.parametrize(
    ("name", "content", "expected_error"),
    [
        ("sounds/all.json", {"beep": BEEP | {"db": "loud"}}, "beep.db: "),
        (
            "sounds/all.json",
            {"beep": BEEP | {"layers": [{"hertz": 1}]}},
            "beep.layers[0].hertz: unknown field",
        ),
        (
            "sounds/all.json",
            {"beep": BEEP | {"layers": [{"decai": 1}]}},
            "beep.layers[0].decai: unknown field (did you mean 'decay'?)",
        ),
        ("sounds/all.json", b'{"beep": {},}', "line 1, column 12: not valid JSON: a trailing comma"),
        ("sounds/all.json", {"beep": BEEP | {"layers": [{"decay": 0}]}}, "beep.layers[0].decay: "),
        (
            "sounds/all.json",
            {"beep": BEEP | {"bus": "uii"}},
            "beep.bus: unknown bus 'uii' (did you mean 'ui'?)",
        ),
        ("sounds/all.json", b'{"beep": {}, "beep": {}}', "the key 'beep' is given twice"),
        ("sounds/all.json", b'{\n"beep": }', "line 2, column 9: not valid JSON"),
        ("sounds/all.json", "{}".encode("utf-16"), "not UTF-8"),
        ("sounds/more.json", {"beep": BEEP}, "beep: another file"),
        ("instruments.json", {"organ": [{"wave": "sin"}]}, "organ[0].wave: "),
        ("tunes/air.json", TUNE | {"form": ["B"]}, "form: unknown section 'B'"),
        ("tunes/air.json", TUNE | {"sections": {"A": {"chords": "Hm"}}}, "sections.A.chords: 'Hm' is not"),
        ("tunes/air.json", TUNE | {"parts": [PART | {"play": {"A": "A4 Q"}}]}, "parts[0].play.A: 'Q' is not"),
        ("tunes/air.json", TUNE | {"parts": [PART | {"instrument": "harp"}]}, "parts[0].instrument: unknown"),
        ("tunes/air.json", TUNE | {"parts": [PART | {"layer": 2}]}, "parts[0].layer: "),
        ("ambiences/wind.json", WIND | {"beds": []}, "beds: "),
        (
            "mix.json",
            MIX_FILE.read_bytes().replace(b'"parent": "bgm"', b'"parent": "base"'),
            "buses.base.parent: ",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_invalid_source_reports_file_and_field_on_one_line(
    source_directory, tmp_path, name, content, expected_error
):
    write_file(source_directory / name, content)
    with pytest.raises(UserError) as exception_info:
        bake_audio(source_directory, tmp_path / "out")
    assert str(exception_info.value).startswith(f"{source_directory / name}: {expected_error}")
    assert "\n" not in str(exception_info.value)
    assert not (tmp_path / "out").exists()
