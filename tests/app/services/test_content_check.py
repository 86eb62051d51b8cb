"""Tests for the validation that `potato check` performs in addition to the JSON content."""

import json
import sys

import pytest

from game.core.paths import SHADER_DIRECTORY
from game.gfx.shaders import PROGRAMS, ShaderLibrary
from tests.app.cli.test_cli import run_cli, run_cli_subprocess
from tests.support import write_mod

GROUND_SHADER = (SHADER_DIRECTORY / "ground.frag").read_text()


def test_every_shader_belongs_to_checked_program():
    files = {file.name for file in SHADER_DIRECTORY.iterdir()}
    shaders = ShaderLibrary(None, [SHADER_DIRECTORY])
    assert {file.name for pair in PROGRAMS for file in shaders.read_sources(*pair)[1]} == files


@pytest.mark.usefixtures("offscreen")
def test_valid_shaders_pass_check(tmp_path):
    result = run_cli_subprocess("check", "--mod", write_mod(tmp_path, {"shaders/ground.frag": GROUND_SHADER}))
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.usefixtures("offscreen")
def test_invalid_shaders_are_reported_once_with_line(tmp_path):
    shader_source = GROUND_SHADER.replace("#ifdef CONTRAST\n", "#ifdef CONTRAST\noops;\n")
    line = shader_source.splitlines().index("oops;") + 1
    files = {
        "shaders/ground.frag": shader_source,
        "shaders/atlas.glsl": "\n\nnonsense here",
        "cards.json": "{",
        "shaders/water.frag": "",
    }
    result = run_cli_subprocess("check", "--json", "--mod", write_mod(tmp_path, files))
    errors = [(error["file"], error["field"]) for error in json.loads(result.stdout)["errors"]]
    assert result.returncode == 1
    assert sorted(errors) == [
        (str(tmp_path / "cards.json"), "line 1, column 2"),
        (str(tmp_path / "shaders" / "atlas.glsl"), "line 3"),
        (str(tmp_path / "shaders" / "ground.frag"), f"line {line}"),
        (str(tmp_path / "shaders" / "water.frag"), "line 1"),
    ]


@pytest.mark.usefixtures("offscreen")
def test_conflict_with_game_shader_names_mod_file(tmp_path):
    source = (SHADER_DIRECTORY / "sprite.vert").read_text() + "float u_shot_size;"
    result = run_cli_subprocess(
        "check", "--json", "--mod", write_mod(tmp_path, {"shaders/sprite.vert": source})
    )
    (error,) = json.loads(result.stdout)["errors"]
    assert error["file"] == str(tmp_path / "shaders" / "sprite.vert")
    assert "instance_shot.glsl" in error["message"]
    assert "u_shot_size" in error["message"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Mesa supports an OpenGL version override")
def test_shader_check_warns_and_skips_without_opengl(tmp_path):
    mod = write_mod(tmp_path, {"shaders/ground.frag": GROUND_SHADER})
    result = run_cli_subprocess("check", "--mod", mod, MESA_GL_VERSION_OVERRIDE="2.1")
    assert result.returncode == 0
    assert "shaders: not checked: OpenGL 3.3 is not available" in result.stderr


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"assets/pictures/mud.svg": "mud"}, "mud.svg: not a readable SVG"),
        ({"assets/audio/sounds/a.json": {"pop": {"bus": "ui"}}}, "a.json: pop: give layers, a file, or both"),
        ({"assets/audio/sounds/a.json": "{"}, "a.json: line 1, column 2: not valid JSON"),
        (
            {f"assets/audio/sounds/{name}.json": {"pop": {"bus": "ui", "layers": [{}]}} for name in "ab"},
            "b.json: pop: this name is already used in a.json",
        ),
    ],
)
def test_invalid_image_or_sound_reports_one_error(tmp_path, files, message):
    result = run_cli("check", "--mod", write_mod(tmp_path, files))
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, message in line) == (1, True)


def test_unused_asset_files_produce_warnings(tmp_path):
    unused_files = ["assets/audio/sounds/hit.wav", "assets/audio/tunes/air.json", "assets/sprites/radish.PNG"]
    mod = write_mod(tmp_path, dict.fromkeys([*unused_files, "assets/LICENCE.txt"], ""))
    result = run_cli("check", "--json", "--mod", mod)
    assert result.exit_code == 0
    assert [warning["file"] for warning in json.loads(result.stdout)["warnings"]] == [
        str(mod / name) for name in unused_files
    ]


@pytest.mark.parametrize(
    ("card", "message"),
    [
        ("pebbel", "tank.build.wands[0].cards: unknown card 'pebbel' (did you mean 'pebble'?)"),
        ("pebble pebble", "tank.build: 'pebble pebble' should be one card"),
        ("set:r9:3", "tank.build: in 'set:r9:3', the register 'r9' should be r1 to r4"),
    ],
)
def test_invalid_preset_cards_are_reported(tmp_path, card, message):
    tank = {"id": "tank", "build": {"wands": [{"core": "sprout", "cards": [card]}]}}
    result = run_cli("check", "--mod", write_mod(tmp_path, {"presets.json": [tank]}))
    assert (result.exit_code, f"presets.json: {message}" in result.stderr) == (1, True)
