import os

import pytest

from game.app.studio.sources.editable_file import EditableJsonFile, EditableShaderFile
from game.app.studio.sources.unsaved_overrides import validate_with_overrides


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize(
    ("draft_class", "source", "edits"),
    [
        (EditableJsonFile, '[\r\n  {"id": "a", "bloom": 1.5}\r\n]\r\n', {"a": {("bloom",): 2.5}}),
        (EditableJsonFile, '{"a": {"db": 1.5}}', {"a": {("db",): 2.5}}),
        (EditableShaderFile, "const float A = 1.5;\r\n", {"A": {(): (2.5,)}}),
    ],
)
def test_draft_write_preserves_bom_and_line_endings(tmp_path, encoding, draft_class, source, edits):
    (path := tmp_path / "source").write_bytes(source.encode(encoding))
    draft = draft_class(path)
    draft.edits = edits
    draft.write_to_disk()
    assert path.read_bytes() == source.replace("1.5", "2.5").encode(encoding)
    assert list(tmp_path.iterdir()) == [path]


def test_unsaved_text_with_bom_passes_validation(tmp_path):
    (path := tmp_path / "looks.json").write_bytes('[{"id": "a"}]'.encode("utf-8-sig"))
    assert validate_with_overrides([tmp_path], {path: EditableJsonFile(path).build_edited_text()}) == ()


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and POSIX file modes")
def test_draft_write_preserves_symbolic_link_and_file_mode(tmp_path):
    (target := tmp_path / "target.json").write_text('{"a": {"db": 1}}')
    target.chmod(0o640)
    (link := tmp_path / "link.json").symlink_to(target)
    draft = EditableJsonFile(link)
    draft.edits = {"a": {("db",): 2}}
    draft.write_to_disk()
    assert link.is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == ('{"a": {"db": 2}}', 0o640)
