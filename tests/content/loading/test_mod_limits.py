import json
from pathlib import Path

import pytest

from game.content.columns import AFFIX_CAPACITY, STATUS_CAPACITY
from game.content.loading import reader
from game.content.loading.loader import load_catalog
from game.content.loading.reader import ContentError
from game.content.records.enemies import MAX_MOD_AFFIXES
from game.content.records.statuses import MAX_MOD_STATUSES
from tests.support import write_mod

GAME_CATALOG = load_catalog()
RULES_0_2_1 = json.loads((Path(__file__).parent / "fixtures" / "rules_0_2_1.json").read_bytes())


def test_game_records_plus_allowance_fit_engine_capacity():
    assert len(GAME_CATALOG.statuses) + MAX_MOD_STATUSES <= STATUS_CAPACITY
    assert len(GAME_CATALOG.affixes) + MAX_MOD_AFFIXES <= AFFIX_CAPACITY


def test_allowances_cover_version_0_2_1():
    assert MAX_MOD_STATUSES >= 21
    assert MAX_MOD_AFFIXES >= 4
    assert reader.MAX_FILES >= 2000
    assert reader.MAX_TOTAL_BYTES >= 32_000_000


@pytest.mark.parametrize(
    ("kind", "allowance"), [("statuses", MAX_MOD_STATUSES), ("affixes", MAX_MOD_AFFIXES)]
)
def test_allowance_counts_only_new_ids(tmp_path, kind, allowance):
    table = getattr(GAME_CATALOG, kind)
    replaced = [record.model_dump(mode="json") for record in table]
    added = [replaced[0] | {"id": f"new_{index}"} for index in range(allowance + 1)]
    keys = (f"{table.records[0].KEY_PREFIX}_{record['id'].upper()}_NAME" for record in added)
    strings = "".join(f'msgid "{key}"\nmsgstr "New"\n' for key in keys)
    write_mod(tmp_path, {f"{kind}.json": replaced + added[:-1], "locale/en.po": strings})
    assert len(getattr(load_catalog([tmp_path]), kind)) == len(table) + allowance
    with pytest.raises(ContentError, match=f"new_{allowance}: .* at most {allowance} {kind}"):
        load_catalog([write_mod(tmp_path, {f"{kind}.json": added})])


@pytest.mark.parametrize(("limit_name", "limit"), [("MAX_FILES", 2), ("MAX_TOTAL_BYTES", 4)])
def test_game_files_do_not_count_towards_totals(tmp_path, monkeypatch, limit_name, limit):
    monkeypatch.setattr(reader, limit_name, limit)
    load_catalog([write_mod(tmp_path, {"cards/a.json": [], "cards/b.json": []})])
    with pytest.raises(ContentError, match=rf"c\.json: .* at most {limit} "):
        load_catalog([write_mod(tmp_path, {"cards/c.json": []})])


def test_whole_rules_file_of_version_0_2_1_keeps_its_values(tmp_path):
    rules = load_catalog([write_mod(tmp_path, {"rules.json": RULES_0_2_1})]).rules
    loaded = rules.model_dump(mode="json")
    for section, fields in RULES_0_2_1.items():
        for name, value in fields.items():
            assert isinstance(value, dict) or loaded[section][name] == value


def test_omitted_rules_are_inherited_and_curves_are_replaced_whole(tmp_path):
    first = write_mod(tmp_path / "a", {"rules.json": {"shop": {"starting_gold": 99}}})
    second = write_mod(tmp_path / "b", {"rules.json": {"waves": {"gold": {"base": 5}}}})
    rules = load_catalog([first, second]).rules
    assert (rules.shop.starting_gold, rules.waves.gold.evaluate_at(10)) == (99, 5)
    assert rules.battle == GAME_CATALOG.rules.battle


def test_unknown_reference_in_rules_names_source_file(tmp_path):
    first = write_mod(tmp_path / "a", {"rules.json": {"endless": {"arena": "nowhere"}}})
    with pytest.raises(ContentError) as exception_info:
        load_catalog([first, write_mod(tmp_path / "b", {"rules.json": {}})])
    assert [diagnostic.file for diagnostic in exception_info.value.diagnostics] == [first / "rules.json"]


OVERSIZED_TRANSLATIONS = {
    "long_line": (f'msgid "A"\nmsgstr "{"x" * 4001}"', "line 2: msgstr is longer than the limit of 4,000"),
    "many_lines": ('msgid "A"\nmsgstr ""\n' + '"x"\n' * 4001, "line 2: msgstr is longer than the limit"),
    "obsolete": ('#~ msgid "A"\n#~ msgstr ""\n' + '#~ "x"\n' * 4001, "line 2: msgstr is longer"),
    "long_key": (f'msgid "{"A" * 1001}"\nmsgstr "x"', "line 1: msgid is longer than the limit of 1,000"),
    "placeholders": (f'msgid "A"\nmsgstr "{"{a}" * 33}"', "limit of 32 placeholders"),
    "many_entries": ('msgid "A"\nmsgstr "x"\n' * 150_001, "at most 300,000 lines"),
}


@pytest.mark.parametrize("case", OVERSIZED_TRANSLATIONS)
def test_oversized_translation_is_rejected(tmp_path, case):
    source, expected = OVERSIZED_TRANSLATIONS[case]
    with pytest.raises(ContentError, match=rf"en\.po: .*{expected}"):
        load_catalog([write_mod(tmp_path, {"locale/en.po": source})])


def test_translation_at_limit_loads_among_comments(tmp_path):
    source = (
        "# comment\n" * 5000 + f'#, fuzzy\n#~ msgid "B"\n#~ msgstr "b"\n\nmsgid "A"\nmsgstr "{"x" * 4000}"'
    )
    assert load_catalog([write_mod(tmp_path, {"locale/en.po": source})]).text("A") == "x" * 4000
