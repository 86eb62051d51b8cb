import json
import re

import pytest

from game.content.loading.loader import load_catalog
from game.content.loading.reader import MAX_FILE_BYTES, ContentError
from game.content.translations import Translations
from game.core.paths import DATA_DIRECTORY, ROOT_DIRECTORY
from tests.support import GAME_CATALOG, write_mod

PEBBLE = next(
    card
    for card in json.loads((DATA_DIRECTORY / "cards" / "actions.json").read_bytes())
    if card["id"] == "pebble"
)
CIRCUIT_CORE = GAME_CATALOG.cores["taproot"].model_dump(mode="json")
TURRET = GAME_CATALOG.minions["turret"].model_dump(mode="json")
UNREACHABLE_TILE_MAP = [".#" + "." * 12, "#" + "." * 12 + "@", *["." * 14] * 12]
WAVE = {"wave_num": 1, "duration_sec": 9, "spawn_groups": [{"enemy_id": "bat_fast", "count": 2}]}


def collect_diagnostics(tmp_path, files):
    with pytest.raises(ContentError) as exception_info:
        load_catalog([write_mod(tmp_path, files)])
    return [
        str(diagnostic).removeprefix(str(tmp_path))[1:].replace("\\", "/")
        for diagnostic in exception_info.value.diagnostics
    ]


def test_mod_replaces_records_by_id_and_waves_by_name(tmp_path):
    files = {"cards.json": [PEBBLE | {"shot": {"damage": 99}}], "waves/wave_01.json": WAVE}
    catalog = load_catalog([write_mod(tmp_path, files)])
    assert (catalog.cards["pebble"].shot.damage, catalog.waves[0].duration_sec) == (99, 9)
    assert catalog.count_records() == GAME_CATALOG.count_records()


def test_files_with_bom_and_crlf_load(tmp_path):
    def encode_with_bom_and_crlf(text):
        return text.replace("\n", "\r\n").encode("utf-8-sig")

    files = {
        "waves/wave_01.json": encode_with_bom_and_crlf(json.dumps(WAVE, indent=2)),
        "locale/en.po": encode_with_bom_and_crlf('msgid "MENU_QUIT"\nmsgstr "Tschüss"\n'),
        "cards/._resource_fork.json": b"\x00\x05",
    }
    catalog = load_catalog([write_mod(tmp_path / "mödé", files)])
    assert (catalog.waves[0].duration_sec, catalog.text("MENU_QUIT")) == (9, "Tschüss")


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("cards.json", [PEBBLE | {"shot": {"damage": -1}}], "pebble.shot.damage: Input should be greater"),
        (
            "cards.json",
            [PEBBLE | {"shot": {"damage": "5"}}],
            "pebble.shot.damage: should be a number, not the text",
        ),
        (
            "cards.json",
            [PEBBLE | {"shot": {"damage": float("nan")}}],
            "pebble.shot.damage: should be a finite number, not",
        ),
        ("cards.json", [PEBBLE | {"dealy_sec": 1}], "pebble.dealy_sec: unknown field"),
        (
            "cards.json",
            [PEBBLE | {"element": "fier"}],
            "pebble.element: unknown element 'fier' (did you mean 'fire'?)",
        ),
        ("cards.json", [PEBBLE | {"sprite": "card_peble"}], "pebble.sprite: unknown sprite"),
        ("cards.json", [PEBBLE | {"id": "rock"}], "rock.id: needs a name: add SPELL_ROCK_NAME"),
        ("cards.json", [PEBBLE, PEBBLE], "pebble.id: this id is already used"),
        ("cards.json", [{"id": "rock"}], "rock: needs the field 'kind'"),
        ("cards.json", [7], "[0]: should be an object in { }, not 7"),
        ("cards.json", PEBBLE, "should be a list in [ ], not an object"),
        ("cards.json", '[{"id": "a", "id": "b"}]', "the key 'id' is given twice"),
        ("cards.json", '[\n{"id": "a",}\n]', "line 2, column"),
        ("cards.json", "", "line 1, column 1: not valid JSON"),
        ("cards.json", "[]".encode("utf-16"), "not UTF-8"),
        ("cards.json", "[" * 100_000, "nested too deeply"),
        ("cards.json", " " * (MAX_FILE_BYTES + 1), "larger than the limit"),
        ("cards.json.txt", [], "an editor has added .txt to its name: rename it to cards.json"),
        ("data/cards.json", [], "a mod has no data folder"),
        ("card.json", [], "unknown kind of content 'card' (did you mean 'cards'?)"),
        ("waves/wave_01.json", WAVE | {"wave_num": 2}, "wave_num: must be 1"),
        ("waves/wave_01.json", WAVE | {"clear_condition": "kill_boss"}, "clear_condition: kill_boss needs"),
        ("waves/wave_22.json", WAVE, "expected wave_21.json"),
        ("waves/wave_1.json", WAVE, "expected wave_01.json"),
        (
            "waves/wave_01.json",
            WAVE | {"spawn_groups": [{"enemy_id": "bat", "count": 2}]},
            "spawn_groups[0].enemy_id: unknown enemy 'bat'",
        ),
        (
            "cores.json",
            [CIRCUIT_CORE | {"edges": [[0, 1], [1, 2], [2, 0]]}],
            "taproot: the edges form a cycle",
        ),
        ("cores.json", [CIRCUIT_CORE | {"edges": [[0, 99]]}], "taproot: edges and marks must name slots"),
        ("minions.json", [TURRET | {"cast": "pea_turret"}], "turret.cast: unknown card that does not summon"),
        (
            "arenas.json",
            [{"id": "glade", "map": UNREACHABLE_TILE_MAP}],
            "glade.map: row 0, column 0 is sealed off",
        ),
        (
            "arenas.json",
            [{"id": "glade", "map": [*UNREACHABLE_TILE_MAP, "..."]}],
            "glade.map: row 14 has 3 tiles",
        ),
        ("locale/en.po", 'msgid "A"\nwhat\n', "Syntax error in po file"),
        (
            "locale/en.po",
            'msgid "A"\nmsgstr Angry\n',
            "line 2: the text must begin and end with a double quote",
        ),
        ("locale/en.po", 'msgid "A"\r\nmsgstr "An"\r\n"gry\r\n', "line 3: the text must begin and end"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_invalid_file_error_names_file_and_field(tmp_path, name, content, expected):
    (diagnostic,) = collect_diagnostics(tmp_path, {name: content})
    assert diagnostic.startswith(f"{name}: {expected}")


def test_duplicate_id_across_mod_directories_is_rejected(tmp_path):
    (diagnostic,) = collect_diagnostics(tmp_path, {"cards.json": [PEBBLE], "cards/more.json": [PEBBLE]})
    assert "already used in cards.json" in diagnostic


def test_all_invalid_files_are_reported_together(tmp_path):
    assert (
        len(collect_diagnostics(tmp_path, {"cards.json": "{", "enemies.json": "{", "rules.json": "{"})) == 3
    )


def test_every_text_key_in_source_has_translation():
    # The studio is a development tool and is not translated.
    files = (file for file in (ROOT_DIRECTORY / "game").rglob("*.py") if "studio" not in file.parts)
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    keys = {
        key
        for key in re.findall(r'"([A-Z]+(?:_[A-Z]+)+)"', source)
        if not key.startswith(("SDL_", "GL_", "WAYLAND_", "POTATO_", "OPENBLAS_"))
    }
    assert len(keys) > 80
    assert keys - GAME_CATALOG.text.strings.keys() == set()


def test_translation_placeholder_cannot_access_attributes():
    assert Translations({"A": "{x.__class__} {x} {y} {"})("A", x=1) == "{x.__class__} 1 {y} {"
