"""Replaces one value in JSON text and preserves all other characters."""

import json
import re
from typing import Any, NamedTuple

KeyPath = tuple[str | int, ...]
"""Object keys and list indices, from the root to the value."""

MAX_LINE_LENGTH = 110
SEPARATOR_PATTERN = re.compile(r"[\s,:]*")
ROOT_PREFIX_PATTERN = re.compile(r"[^\[{]*")
_DECODER = json.JSONDecoder()


class _MemberSpan(NamedTuple):
    start: int
    """The offset of the member's key, or of its value in a list."""
    value_start: int
    end: int


def set_json_value(text: str, key_path: KeyPath, value: Any) -> str:
    """Return `text` with `value` at `key_path`. A `value` of None removes the field.

    A missing member is appended to its object or list.
    """
    start, inline_start = ROOT_PREFIX_PATTERN.match(text).end(), None  # type: ignore[union-attr]
    for depth, path_key in enumerate(key_path):
        members, end = _parse_members(text, start)
        if inline_start is None and "\n" not in text[start:end]:
            inline_start = start
        if path_key not in members:
            if value is None:
                return text
            for key in reversed(key_path[depth + 1 :]):
                value = {key: value}
            entry = (
                _format_value(value)
                if isinstance(path_key, int)
                else f"{json.dumps(path_key)}: {_format_value(value)}"
            )
            updated_text = _append_member(text, start, end, list(members.values()), entry)
            break
        start = members[path_key].value_start
    else:
        member = members[path_key]
        if value is None:
            return _remove_member(text, list(members.values()), member)
        updated_text = text[: member.value_start] + _format_value(value) + text[member.end :]
    # Expand a single-line container if the edit makes its line exceed `MAX_LINE_LENGTH`.
    if inline_start is not None and len(_get_line(text, inline_start)) <= MAX_LINE_LENGTH < len(
        _get_line(updated_text, inline_start)
    ):
        return _expand_to_multiline(updated_text, inline_start)
    return updated_text


def _format_value(value: Any) -> str:
    if isinstance(value, dict):
        return (
            "{" + ", ".join(f"{json.dumps(key)}: {_format_value(item)}" for key, item in value.items()) + "}"
        )
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_format_value, value)) + "]"
    is_integer = isinstance(value, float) and value.is_integer()
    return json.dumps(int(value) if is_integer else value, ensure_ascii=False, allow_nan=False)


def _skip_separators(text: str, offset: int) -> int:
    return SEPARATOR_PATTERN.match(text, offset).end()  # type: ignore[union-attr]


def _parse_members(text: str, start: int) -> tuple[dict[str | int, _MemberSpan], int]:
    """Return the members of the object or list at `start`, and the offset of its closing bracket."""
    members: dict[str | int, _MemberSpan] = {}
    offset = _skip_separators(text, start + 1)
    while text[offset] not in "]}":
        key, key_end = _DECODER.raw_decode(text, offset) if text[start] == "{" else (len(members), offset)
        value_start = _skip_separators(text, key_end)
        members[key] = _MemberSpan(offset, value_start, _DECODER.raw_decode(text, value_start)[1])
        offset = _skip_separators(text, members[key].end)
    return members, offset


def _append_member(text: str, start: int, end: int, members: list[_MemberSpan], entry: str) -> str:
    if not members:
        if text[start] == "[":
            entry = f"{_build_line_break(text, start)}  {entry}{_build_line_break(text, start)}"
        return text[: start + 1] + entry + text[end:]
    last_member = members[-1]
    separator = _build_line_break(text, last_member.start) if "\n" in text[start : members[0].start] else " "
    return f"{text[: last_member.end]},{separator}{entry}{text[last_member.end :]}"


def _remove_member(text: str, members: list[_MemberSpan], member: _MemberSpan) -> str:
    if index := members.index(member):
        return text[: members[index - 1].end] + text[member.end :]
    return text[: member.start] + text[_skip_separators(text, member.end) :]


def _expand_to_multiline(text: str, start: int) -> str:
    members, end = _parse_members(text, start)
    line_break = _build_line_break(text, start)
    body = ",".join(f"{line_break}  {text[member.start : member.end]}" for member in members.values())
    return text[: start + 1] + body + line_break + text[end:]


def _get_line(text: str, offset: int) -> str:
    return text[text.rfind("\n", 0, offset) + 1 :].partition("\n")[0].rstrip()


def _build_line_break(text: str, offset: int) -> str:
    """Return a newline followed by the indentation of the line that contains `offset`."""
    line = _get_line(text, offset)
    return ("\r\n" if "\r\n" in text else "\n") + line[: len(line) - len(line.lstrip())]
