import json

import pytest

from game.app.studio.sources.field_reference import FieldReference
from game.audio.mix import load_mix
from game.content.loading.loader import load_catalog


def get_bloom_field(studio_harness, look="boss"):
    return FieldReference(studio_harness.edit_buffer, "looks", look) / "bloom"


def test_edits_apply_immediately_and_save_to_source_file(studio_harness):
    edit_buffer, file = studio_harness.edit_buffer, studio_harness.mod_directory / "looks.json"
    original_text, saved_value = file.read_text(), get_bloom_field(studio_harness).saved_value
    get_bloom_field(studio_harness).set_value(2.75)
    FieldReference(edit_buffer, "effects", "hit", ("bursts", 0, "count")).set_value(7)
    FieldReference(edit_buffer, "rigs", "coin", ("sockets", "head")).set_value((0.1, -0.2))
    FieldReference(edit_buffer, "mix", "snapshots", ("default", "db", "ui")).set_value(-4.5)
    FieldReference(edit_buffer, "bloom.frag", "THRESHOLD").set_value((0.125,))
    assert studio_harness.app_context.resources.catalog.looks["boss"].bloom == 2.75
    assert file.read_text() == original_text

    assert edit_buffer.save_edits()
    assert not edit_buffer.unsaved_files
    assert file.read_text().replace("2.75", f"{saved_value:g}") == original_text
    catalog = load_catalog([studio_harness.mod_directory])
    assert catalog.effects["hit"].bursts[0].count == 7
    assert catalog.get_socket("coin", "head") == (0.1, -0.2)
    assert load_mix(studio_harness.mix_file).snapshots["default"].db == {"ui": -4.5}
    assert "THRESHOLD = 0.125;" in (studio_harness.mod_directory / "shaders" / "bloom.frag").read_text()
    assert not list(studio_harness.mod_directory.rglob(".*"))


def test_invalid_value_is_rejected(studio_harness):
    binding = next(
        candidate
        for candidate in studio_harness.app_context.resources.catalog.bindings
        if any(value < 1 for value in candidate.params.values())
    )
    param = min(binding.params, key=binding.params.get)
    for kind, name, key_path, value in [
        ("looks", "boss", ("bloom",), 99),
        ("clips", "slash_1", ("events", 0, "at"), 0.99),
        ("effects", binding.effect, ("params", param, "min"), 1),
        ("mix", "buses", ("ui", "db"), 100),
        ("bloom.frag", "THRESHOLD", (), (float("inf"),)),
    ]:
        assert not FieldReference(studio_harness.edit_buffer, kind, name, key_path).set_value(value)
        assert studio_harness.edit_buffer.notice.is_error
    assert not studio_harness.edit_buffer.unsaved_files


def test_unknown_sprite_name_is_not_saved(studio_harness):
    FieldReference(studio_harness.edit_buffer, "effects", "hit", ("bursts", 0, "sprite")).set_value(
        "never_packed"
    )
    assert not studio_harness.edit_buffer.save_edits()
    assert "never_packed" not in (studio_harness.mod_directory / "effects.json").read_text()


def test_undo_restores_entire_drag_or_revert(studio_harness):
    saved_value = get_bloom_field(studio_harness).saved_value
    for value in (2, 3):
        get_bloom_field(studio_harness).set_value(value)
    studio_harness.edit_buffer.revert_edits()
    assert studio_harness.app_context.resources.catalog.looks["boss"].bloom == saved_value
    studio_harness.edit_buffer.undo_edit()
    assert studio_harness.app_context.resources.catalog.looks["boss"].bloom == 3
    studio_harness.edit_buffer.undo_edit()
    assert not studio_harness.edit_buffer.unsaved_files


def test_external_edit_to_other_record_is_preserved(studio_harness):
    get_bloom_field(studio_harness).set_value(3)
    studio_harness.edit_file_externally("looks.json", "[", '[\n  {"id": "new"},')
    assert studio_harness.edit_buffer.save_edits()
    looks = load_catalog([studio_harness.mod_directory]).looks
    assert looks["boss"].bloom == 3
    assert "new" in looks.indices


@pytest.mark.parametrize("should_keep_local", [True, False])
def test_external_edit_to_same_record_requires_resolution(studio_harness, should_keep_local):
    get_bloom_field(studio_harness).set_value(3)
    file = studio_harness.mod_directory / "looks.json"
    external_text = json.dumps([look | {"bloom": 2, "wobble": 9} for look in json.loads(file.read_text())])
    file.write_text(external_text)
    assert not studio_harness.edit_buffer.save_edits()
    assert file.read_text() == external_text
    studio_harness.open_tab("effects")
    studio_harness.edit_buffer.resolve_conflicts(
        studio_harness.edit_buffer.unsaved_files[0], should_keep_local
    )
    assert studio_harness.edit_buffer.save_edits()
    boss = load_catalog([studio_harness.mod_directory]).looks["boss"]
    assert (boss.bloom, boss.wobble) == (3 if should_keep_local else 2, 9)
    assert studio_harness.app_context.resources.catalog.looks["boss"] == boss


def test_externally_corrupted_file_blocks_save_and_keeps_edit(studio_harness):
    get_bloom_field(studio_harness).set_value(3)
    file = studio_harness.edit_file_externally("looks.json", "[", "[,")
    studio_harness.app_context.assets.reload_files([file])
    assert not studio_harness.edit_buffer.save_edits()
    assert file.read_text().startswith("[,")
    studio_harness.app_context.assets.reload_files(
        [studio_harness.edit_file_externally("looks.json", "[,", "[")]
    )
    assert studio_harness.app_context.resources.catalog.looks["boss"].bloom == 3
    assert studio_harness.edit_buffer.save_edits()


def test_close_is_deferred_until_changes_are_saved(studio_harness):
    get_bloom_field(studio_harness).set_value(2.75)
    studio_harness.studio.request_close()
    studio_harness.open_tab("effects")
    assert not studio_harness.studio.is_finished
    assert [
        "2.75" in backup_file.read_text() for backup_file in studio_harness.edit_buffer.write_recovery_files()
    ] == [True]
    studio_harness.edit_buffer.save_edits()
    studio_harness.run_frames()
    assert studio_harness.studio.is_finished
