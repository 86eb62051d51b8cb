import json

import pytest

from game.app.studio.sources.json_text import set_json_value
from game.app.studio.sources.shader_text import parse_tunables, replace_tunable_values
from game.core.paths import SHADER_DIRECTORY

LOOKS_JSON = """[
  {"id": "a", "bloom": 0.50, "size": [1, 2]},
  {
    "id": "b, \\"}",
    "bloom": 1
  }
]
"""
SHADER_SOURCE = """#version 330 core
const float SQUASH = 0.06, BOB = .5;    // At a gait of 1.
// The lamp's colour.
const vec3 LAMP = vec3(0.4);
uniform vec2 u_drift = vec2(1.0, -2e-1);
const float TAU = 6.28, HALF = 0.5 * BOB;
/*
const float OLD = 1.0;
*/
void main() {
    const float INNER = 2.0;
}
"""


@pytest.mark.parametrize(
    ("key_path", "value", "old_text", "new_text"),
    [
        ((1, "bloom"), 0.25, '"bloom": 1', '"bloom": 0.25'),
        ((0, "size"), (3.0, 4.5), "[1, 2]", "[3, 4.5]"),
        ((0, "sockets", "hand"), (0, 1), "[1, 2]", '[1, 2], "sockets": {"hand": [0, 1]}'),
        ((1, "tint"), "#FF0000", '"bloom": 1', '"bloom": 1,\n    "tint": "#FF0000"'),
        ((0, "bloom"), None, ' "bloom": 0.50,', ""),
        ((2,), {"id": "c"}, "  }\n", '  },\n  {"id": "c"}\n'),
    ],
)
@pytest.mark.parametrize("line_ending", ["\n", "\r\n"])
def test_json_edit_changes_only_target_value(key_path, value, old_text, new_text, line_ending):
    expected = LOOKS_JSON.replace(old_text, new_text).replace("\n", line_ending)
    assert set_json_value(LOOKS_JSON.replace("\n", line_ending), key_path, value) == expected


def test_overlong_json_line_is_wrapped():
    text = set_json_value(LOOKS_JSON, (0, "sound"), "x" * 70)
    assert text.startswith('[\n  {\n    "id": "a",\n    "bloom": 0.50,\n    "size": [1, 2],\n    "sound"')
    assert json.loads(text)[1] == json.loads(LOOKS_JSON)[1]


def test_only_top_level_shader_literals_are_tunable():
    assert {name: tunable[:2] for name, tunable in parse_tunables(SHADER_SOURCE).items()} == {
        "SQUASH": ((0.06,), "At a gait of 1."),
        "BOB": ((0.5,), "At a gait of 1."),
        "LAMP": ((0.4, 0.4, 0.4), "The lamp's colour."),
        "u_drift": ((1, -0.2), ""),
    }


def test_shader_edit_preserves_comment_column():
    expected = SHADER_SOURCE.replace(".5;    //", "2.0;   //").replace("vec3(0.4)", "vec3(1.0, 0.5, 0.00001)")
    assert replace_tunable_values(SHADER_SOURCE, {"BOB": (2,), "LAMP": (1, 0.5, 1e-5)}) == expected


def test_built_in_shader_values_round_trip():
    for file in SHADER_DIRECTORY.iterdir():
        doubled_values = {
            name: tuple(2 * value for value in tunable.values)
            for name, tunable in parse_tunables(file.read_text()).items()
        }
        assert {
            name: tunable.values
            for name, tunable in parse_tunables(
                replace_tunable_values(file.read_text(), doubled_values)
            ).items()
        } == doubled_values
