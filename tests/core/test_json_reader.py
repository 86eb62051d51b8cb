import pytest
from pydantic import StrictInt

from game.audio.schema import load_json_model
from game.content.loading.reader import ContentReader
from game.core.errors import UserError


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        (b"[" * 30 + b"]" * 30, "nested too deeply"),
        (b"[" * 1_000_000, "nested too deeply"),
        (b'{"a": 1, "a": 2}', "the key 'a' is given twice"),
        (b'{"a": "x"}', "a: should be a whole number"),
        ("{}".encode("utf-16"), "not UTF-8"),
    ],
    ids=["depth_limit", "recursion_limit", "duplicate_key", "wrong_type", "utf_16"],
)
def test_content_and_audio_readers_report_same_error(tmp_path, content, expected_message):
    (path := tmp_path / "file.json").write_bytes(content)
    reader = ContentReader()
    assert reader.read_definition(path, dict[str, StrictInt]) is None
    with pytest.raises(UserError, match=expected_message) as exception_info:
        load_json_model(path, dict[str, StrictInt])
    assert [str(diagnostic) for diagnostic in reader.diagnostics] == [str(exception_info.value)]
