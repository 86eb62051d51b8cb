import json
import subprocess
import sys
from dataclasses import fields

import pytest

from game.content.catalog import ALL_KINDS, COSMETIC_KIND_KEYS, TABLE_KINDS, Catalog
from game.content.fingerprint import MANIFEST_PATH, build_manifest, export_rule_content
from game.content.loading.embedded import import_catalog
from tests.support import GAME_CATALOG, write_mod

# Imports the catalog with one field added and one renamed. No other module is changed.
EDITED_CATALOG_SCRIPT = """
import json, sys
from importlib.util import find_spec, module_from_spec
from pathlib import Path

from game.content.records.record import Record

class Trinket(Record):
    power: int

spec = find_spec("game.content.catalog")
source = Path(spec.origin).read_text(encoding="utf-8")
new_field = 'added: Annotated[Table[Trinket], ContentKind("trinkets", "trinket", list[Trinket], is_optional=True)]'
source = source.replace("    text: Translations", f"    text: Translations\\n    {new_field}")
source = source.replace("    props: Annotated", "    renamed: Annotated")
module = sys.modules[spec.name] = module_from_spec(spec)
module.Trinket = Trinket
exec(source, vars(module))

from game.content.fingerprint import build_manifest, export_rule_content
from game.content.loading.embedded import import_catalog
from game.content.loading.loader import load_catalog
from game.content.loading.schemas import build_schemas

catalog = load_catalog([Path(sys.argv[1])])
content = export_rule_content(catalog)
older_content = {key: records for key, records in content.items() if key != "trinkets"}
print(json.dumps({
    "content": content,
    "manifest": build_manifest(catalog),
    "schema_keys": list(build_schemas()),
    "renamed_count": len(catalog.renamed),
    "imported_counts": [len(import_catalog(each, {}, catalog).added) for each in (content, older_content)],
}))
"""  # noqa: E501
TRINKETS = [{"id": "ring", "power": 3}]


@pytest.fixture(scope="module")
def edited_catalog_report(tmp_path_factory):
    mod_directory = write_mod(tmp_path_factory.mktemp("mod"), {"trinkets.json": TRINKETS})
    command = [sys.executable, "-c", EDITED_CATALOG_SCRIPT, mod_directory]
    return json.loads(subprocess.check_output(command, cwd=MANIFEST_PATH.parents[2]))


def test_added_field_is_loaded_and_exported_under_its_key(edited_catalog_report):
    assert edited_catalog_report["content"]["trinkets"] == TRINKETS
    assert "trinkets/ring" in edited_catalog_report["manifest"]
    assert edited_catalog_report["schema_keys"] == [*ALL_KINDS, "trinkets"]


def test_kind_missing_from_embedded_content_is_empty(edited_catalog_report):
    assert edited_catalog_report["imported_counts"] == [1, 0]


def test_renamed_field_changes_no_stored_key(edited_catalog_report):
    assert edited_catalog_report["renamed_count"] == len(GAME_CATALOG.props) > 0
    assert edited_catalog_report["content"] == export_rule_content(GAME_CATALOG) | {"trinkets": TRINKETS}
    assert edited_catalog_report["manifest"].items() > build_manifest(GAME_CATALOG).items()


def test_each_field_except_text_declares_distinct_kind():
    assert len(ALL_KINDS) == len(fields(Catalog)) - 1
    assert len({kind.kind_name for kind in ALL_KINDS.values()}) == len(ALL_KINDS)
    assert ALL_KINDS.keys() - TABLE_KINDS.keys() == {"waves", "rules"}


def test_manifest_matches_built_file_in_order():
    assert list(build_manifest(GAME_CATALOG).items()) == list(json.loads(MANIFEST_PATH.read_bytes()).items())


def test_cosmetic_kinds_come_from_installed_catalog():
    content = export_rule_content(GAME_CATALOG)
    imported = import_catalog(content, {}, GAME_CATALOG)
    assert {
        "effects",
        "scenes",
        "presets",
        "achievements",
        "bindings",
        "feedback",
        "looks",
        "rigs",
    } <= COSMETIC_KIND_KEYS
    assert COSMETIC_KIND_KEYS.isdisjoint(content)
    assert all(
        imported.get_table(key).records == GAME_CATALOG.get_table(key).records for key in COSMETIC_KIND_KEYS
    )
