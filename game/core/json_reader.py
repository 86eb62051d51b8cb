"""JSON parsing, size limits and error messages, shared by the content and audio loaders."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import cache
from json import JSONDecodeError
from typing import Any

lazy from pydantic import TypeAdapter, ValidationError

lazy from game.core.validation_errors import describe_validation_errors

MAX_LISTED_NAMES = 12
MAX_DEPTH = 24
MAX_ITEMS = 5000
"""The maximum number of items in one list or object."""
MAX_VALUES = 200_000
"""The maximum number of values in one file."""
DEPTH_LIMIT_MESSAGE = f"nested too deeply: the limit is {MAX_DEPTH} levels"
READ_ERRORS = OSError, ValueError, RecursionError
"""The exceptions that reading a text file and parsing it as JSON can raise."""

SCHEMA_KEY = "$schema"
"""The key of the schema reference, which editors use and the game ignores."""


class InvalidJsonError(Exception):
    def __init__(self, diagnostics: list[tuple[str, str]]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics
        """The location (a field path, a line and column, or "") and the message of each error."""


def decode_json(content: bytes) -> Any:
    """Parse UTF-8 `content`. Raises one of `READ_ERRORS` for bad syntax, a duplicate key or excess size."""
    value = json.loads(content.decode("utf-8-sig"), object_pairs_hook=reject_duplicate_keys)
    _check_size_limits(value)
    return value


def validate_json(content: bytes, schema: Any, transform: Callable[[Any], Any] | None = None) -> Any:
    """Parse `content`, apply `transform`, and validate the result as `schema`. Raises `InvalidJsonError`."""
    try:
        value = decode_json(content)
        if isinstance(value, dict) and isinstance(value.get(SCHEMA_KEY), str):
            del value[SCHEMA_KEY]
        if transform:
            value = transform(value)
        # Strict models accept an array for a tuple only in JSON mode.
        return _get_adapter(schema).validate_json(json.dumps(value))
    except ValidationError as error:
        raise InvalidJsonError(describe_validation_errors(error, value, _get_json_schema(schema))) from None
    except READ_ERRORS as error:
        raise InvalidJsonError([describe_read_error(error)]) from None


def format_unknown_name(kind_name: str, name: str, known_names: Iterable[str]) -> str:
    names, message = sorted(known_names), f"unknown {kind_name} '{name}'"
    if close_matches := get_close_matches(name, names, n=1):
        return f"{message} (did you mean '{close_matches[0]}'?)"
    return f"{message} (choose from {', '.join(names)})" if 0 < len(names) <= MAX_LISTED_NAMES else message


def reject_duplicate_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """An `object_pairs_hook` that raises `ValueError` for a duplicate key.

    By default, `json` silently keeps the last value.
    """
    record = dict(pairs)
    if len(record) < len(pairs):
        key, _ = Counter(key for key, _ in pairs).most_common(1)[0]
        id_suffix = f" in '{record['id']}'" if "id" in record else ""
        raise ValueError(f"the key '{key}' is given twice{id_suffix}")
    return record


def describe_read_error(error: Exception) -> tuple[str, str]:
    """Return the location of `error` (empty if unknown) and its message."""
    match error:
        case JSONDecodeError():
            return _describe_syntax_error(error)
        case UnicodeDecodeError():
            return "", "not UTF-8 text: save it again as UTF-8"
        case OSError():
            return "", f"cannot be read: {error.strerror}"
        case RecursionError():
            return "", DEPTH_LIMIT_MESSAGE
    return "", str(error)


def _describe_syntax_error(error: JSONDecodeError) -> tuple[str, str]:
    source, position, message = error.doc, error.pos, error.msg
    if not source.strip():
        message = "the file is empty"
    elif source.startswith(("//", "/*", "#"), position):
        message = "comments are not allowed"
    elif source.startswith("```", position):
        message = "remove the ``` lines round it"
    elif source.startswith(("'", "\u2018", "\u201c", "\u201d"), position):
        message = 'quotes must be straight and double: "'
    elif message.startswith("Illegal trailing comma"):
        message = "a trailing comma is not allowed"
    return f"line {error.lineno}, column {error.colno}", f"not valid JSON: {message}"


@cache
def _get_adapter(schema: Any) -> TypeAdapter[Any]:
    return TypeAdapter(schema)


@cache
def _get_json_schema(schema: Any) -> dict[str, Any]:
    return _get_adapter(schema).json_schema()


def _check_size_limits(root_value: Any) -> None:
    level_values, value_count = [root_value], 0
    for _ in range(MAX_DEPTH + 1):
        containers = [
            item.values() if isinstance(item, dict) else item
            for item in level_values
            if isinstance(item, dict | list)
        ]
        if not containers:
            return
        if max(map(len, containers)) > MAX_ITEMS:
            raise ValueError(f"a list or an object has more than the limit of {MAX_ITEMS:,} items")
        level_values = [value for container in containers for value in container]
        if (value_count := value_count + len(level_values)) > MAX_VALUES:
            raise ValueError(f"holds more than the limit of {MAX_VALUES:,} values")
    raise ValueError(DEPTH_LIMIT_MESSAGE)
