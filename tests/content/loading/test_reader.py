import json
import os
import pickle
import re
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.content.catalog import TABLE_KINDS
from game.content.fingerprint import compute_fingerprint, export_rule_content
from game.content.loading import reader
from game.content.loading.embedded import import_catalog
from game.content.loading.loader import load_catalog
from game.content.loading.reader import ContentError, ContentReader
from game.content.loading.schemas import build_schemas
from game.core.paths import DATA_DIRECTORY
from tests.corruption import corrupt_bytes, corrupt_value
from tests.support import GAME_CATALOG, write_mod

PEBBLE = GAME_CATALOG.cards["pebble"].model_dump(mode="json")
BOSS = GAME_CATALOG.enemies["boss_spider"].model_dump(mode="json")
GROUP = {"enemy_id": "bat_fast", "count": 2}
WAVE = {"wave_num": 1, "duration_sec": 9, "spawn_groups": [GROUP]}
SAMPLE_FILES = {
    "cards.json": [PEBBLE],
    "enemies.json": [BOSS],
    "waves/wave_01.json": WAVE,
    "rules.json": json.loads((DATA_DIRECTORY / "rules.json").read_bytes()),
}
PO_BYTES = (
    '#, fuzzy\nmsgid "A"\nmsgid_plural "As"\nmsgstr[0] "é\\n"\n\n#~ msgid "B"\n#~ msgstr "b"\n'.encode()
)


def rename_key(record, old_key, new_key):
    return {new_key if key == old_key else key: value for key, value in record.items()}


def get_single_diagnostic(mod_directory):
    with pytest.raises(ContentError) as exception_info:
        load_catalog([mod_directory])
    (diagnostic,) = pickle.loads(pickle.dumps(exception_info.value)).diagnostics
    return f"{diagnostic.file.name}: {diagnostic.field}: {diagnostic.message}"


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("cards.json", [PEBBLE | {"shot": {"damage": 1, "sped": 1}}], "shot.sped: unknown field .*'speed'"),
        ("cards.json", [rename_key(PEBBLE, "element", "elemnt")], "pebble.elemnt: unknown field .*'element'"),
        ("cards.json", [rename_key(PEBBLE, "kind", "knid")], "pebble: unknown field 'knid' .*'kind'"),
        ("cards.json", [PEBBLE | {"kind": "acton"}], "did you mean 'action'"),
        ("enemies.json", [BOSS | {"resistances": {"fier": 1}}], "resistances.fier: .*did you mean 'fire'"),
        ("enemies.json", [BOSS | {"attacks": [{"shot": 1}]}], r"attacks\[0\].shot: unknown field .*'shots'"),
        (
            "waves/wave_01.json",
            WAVE | {"spawn_groups": [rename_key(GROUP, "count", "cuont")]},
            "mean 'count'",
        ),
        ("cards.json", "[\n\n  // none yet\n]", "line 3, column 3: .*comments are not allowed"),
        ("cards.json", '[{"id": "a", /* b */\n}]', "line 1, .*comments are not allowed"),
        ("cards.json", '[\r\n{"id": "a"},\r\n\r\n]', "line 2, column 12: .*trailing comma"),
        ("cards.json", "\n", "the file is empty"),
        ("cards.json", "```json\n[]\n```", "line 1, column 1: .*remove the ``` lines"),
        ("cards.json", "[{\u201cid\u201d: 1}]", "line 1, column 3: .*quotes must be straight and double"),
        (
            "cards.json",
            [PEBBLE | {"kind": "ACTION"}],
            "its kind should be one of 'action', .*not the text \"ACTION\"",
        ),
        ("cards.json", [PEBBLE | {"delay_sec": "0.1"}], 'delay_sec: should be a number, not the text "0.1"'),
        (
            "cards.json",
            [PEBBLE | {"charges": 2.0}],
            "charges: should be a whole number with no point, not 2.0",
        ),
        (
            "cards.json",
            [PEBBLE | {"element": "Fire "}],
            'element: should be a name of a-z.*not the text "Fire "',
        ),
        (
            "enemies.json",
            [BOSS | {"colour": "red"}],
            'colour: should be a colour like #E8486B, not the text "red"',
        ),
        ("cards.json", "[" * 30 + "]" * 30, "nested too deeply: the limit is 24"),
        ("cards.json", [0] * 5001, "limit of 5,000 items"),
        ("cards.json", json.dumps([[0] * 5000] * 41), "limit of 200,000 values"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_typo_gives_one_diagnostic_with_suggestion(tmp_path, name, content, expected):
    assert re.match(
        f"{Path(name).name}: .*{expected}", get_single_diagnostic(write_mod(tmp_path, {name: content}))
    )


def test_file_count_above_limit_is_rejected(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "MAX_FILES", 100)
    assert "at most 100 files" in get_single_diagnostic(
        write_mod(tmp_path, {f"cards/{n}.json": [] for n in range(150)})
    )


@pytest.mark.skipif(os.name == "nt", reason="links need privileges")
@pytest.mark.parametrize(("link", "target"), [("cards.json", "other/a.json"), ("cards", "other")])
def test_symlink_leaving_mod_is_rejected_but_linked_mod_loads(tmp_path, link, target):
    write_mod(tmp_path, {"other/a.json": [], "mod/.parts/a.json": []})
    (tmp_path / "mod" / "cores.json").symlink_to(".parts/a.json")
    (tmp_path / "shortcut").symlink_to("mod")
    load_catalog([tmp_path / "shortcut"])
    (tmp_path / "mod" / link).symlink_to(tmp_path / target)
    assert "leads outside" in get_single_diagnostic(tmp_path / "shortcut")


def test_path_traversal_in_name_is_rejected(tmp_path):
    write_mod(tmp_path, {"secret.json": [], "mod/cards.json": [PEBBLE | {"sprite": "../secret"}]})
    assert "unknown sprite" in get_single_diagnostic(tmp_path / "mod")
    assert (
        ContentReader([tmp_path / "mod"]).read_definition(tmp_path / "mod" / ".." / "secret.json", list)
        is None
    )


def test_each_kind_has_schema_and_schema_key_is_accepted(tmp_path):
    schemas_by_kind = build_schemas()
    assert schemas_by_kind.keys() == {*TABLE_KINDS, "waves", "rules"}
    assert schemas_by_kind["waves"]["additionalProperties"] is False
    assert {"$schema", "spawn_groups"} <= schemas_by_kind["waves"]["properties"].keys()
    files_with_schema = {
        name: SAMPLE_FILES[name] | {"$schema": "../x.json"} for name in ("waves/wave_01.json", "rules.json")
    }
    assert load_catalog([write_mod(tmp_path, files_with_schema)]).waves[0].duration_sec == 9


@settings(max_examples=40)
@given(st.data(), st.sampled_from(list(SAMPLE_FILES)))
def test_corrupt_mod_raises_only_user_errors(data, name):
    content = data.draw(
        corrupt_value(SAMPLE_FILES[name]) | corrupt_bytes(json.dumps(SAMPLE_FILES[name]).encode())
    )
    with TemporaryDirectory() as directory:
        mod_directory = write_mod(Path(directory), {name: content})
        try:
            catalog = load_catalog([mod_directory])
        except ContentError as error:
            # A boss that loses its rank is reported in the game's own wave file.
            for diagnostic in error.diagnostics:
                assert diagnostic.file == mod_directory / name or diagnostic.file.is_relative_to(
                    DATA_DIRECTORY
                )
                assert diagnostic.message
            assert str(error).startswith(str(error.diagnostics[0].file))
        else:
            # This validates every record and reference again.
            assert compute_fingerprint(
                import_catalog(export_rule_content(catalog), {}, GAME_CATALOG)
            ) == compute_fingerprint(catalog)


@given(corrupt_bytes(PO_BYTES))
def test_corrupt_translation_is_parsed_or_reported(content):
    with TemporaryDirectory() as mod_directory:
        reader = ContentReader()
        strings = reader.read_translations(write_mod(Path(mod_directory), {"en.po": content}) / "en.po")
    assert (strings is None) == bool(reader.diagnostics)
