"""Converts pydantic validation errors to field paths, messages and spelling suggestions."""

import json
import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

MAX_ERROR_COUNT = 100
"""The maximum number of errors per file. Each error costs a search for the closest name."""

EXPECTED_BY_ERROR_TYPE = {
    "int_type": "a whole number with no point",
    "float_type": "a number",
    "finite_number": "a finite number",
    "bool_type": "true or false",
    "string_type": "text in double quotes",
    **dict.fromkeys(("list_type", "tuple_type"), "a list in [ ]"),
    **dict.fromkeys(("dict_type", "model_type"), "an object in { }"),
}
"""The description of the expected value, by pydantic error type."""
PATTERN_DESCRIPTIONS = {
    "^[a-z][a-z0-9_]": "a name of a-z, 0-9 and _ that starts with a letter",
    "^#[0-9A-Fa-f]": "a colour like #E8486B",
}
"""The description of a regular expression, by its prefix."""

Location = tuple[int | str, ...]
Schema = dict[str, Any]


def describe_validation_errors(
    error: ValidationError, document: Any, schema: Schema
) -> list[tuple[str, str]]:
    """Return the field path and the message of each error in `error`."""
    details = [(detail, _suggest_correction(detail, schema)) for detail in error.errors()[:MAX_ERROR_COUNT]]
    # A misspelt key also causes a "missing" error for the correct key. Report only the first.
    misspelt_locations = {
        (*detail["loc"][:-1], suggestion)
        for detail, suggestion in details
        if detail["type"] == "extra_forbidden"
    }
    # Likewise, omit a "too_short" error that is caused only by an invalid item.
    parent_locations = {detail["loc"][:depth] for detail, _ in details for depth in range(len(detail["loc"]))}
    return [
        (
            _format_field_path(document, detail["loc"]),
            _format_message(detail) + (f" (did you mean '{suggestion}'?)" if suggestion else ""),
        )
        for detail, suggestion in details
        if not (detail["type"] == "missing" and detail["loc"] in misspelt_locations)
        and not (detail["type"] == "too_short" and detail["loc"] in parent_locations)
    ]


def _format_message(detail: ErrorDetails) -> str:
    if detail["type"] == "extra_forbidden":
        return "unknown field"
    if detail["type"] == "union_tag_not_found" and isinstance(detail["input"], dict):
        if key := _find_closest_name(_get_discriminator_key(detail), detail["input"].keys() - {"id"}):
            return f"unknown field '{key}' (did you mean '{_get_discriminator_key(detail)}'?)"
        return f"needs the field '{_get_discriminator_key(detail)}'"
    if detail["type"] == "union_tag_invalid":
        actual, choices = detail["input"][_get_discriminator_key(detail)], detail["ctx"]["expected_tags"]
        return f"its {_get_discriminator_key(detail)} should be one of {choices}, not {_format_value(actual)}"
    if detail["type"] == "string_pattern_mismatch" and (
        description := _describe_pattern(detail["ctx"]["pattern"])
    ):
        return f"should be {description}, not {_format_value(detail['input'])}"
    if detail["type"] in EXPECTED_BY_ERROR_TYPE:
        return f"should be {EXPECTED_BY_ERROR_TYPE[detail['type']]}, not {_format_value(detail['input'])}"
    return detail["msg"].removeprefix("Value error, ")


def _describe_pattern(pattern: str) -> str | None:
    return next(
        (description for prefix, description in PATTERN_DESCRIPTIONS.items() if pattern.startswith(prefix)),
        None,
    )


def _format_value(value: Any) -> str:
    if isinstance(value, dict | list | tuple):
        return "an object" if isinstance(value, dict) else "a list"
    return ("the text " if isinstance(value, str) else "") + json.dumps(value, ensure_ascii=False)[:60]


def _get_discriminator_key(detail: ErrorDetails) -> str:
    return detail["ctx"]["discriminator"].strip("'")


def _suggest_correction(detail: ErrorDetails, schema: Schema) -> str | None:
    match detail["type"]:
        case "extra_forbidden":
            return _find_closest_name(detail["loc"][-1], _list_field_names(schema, detail["loc"][:-1]))
        case "literal_error":
            return _find_closest_name(detail["input"], re.findall(r"'(\w+)'", detail["ctx"]["expected"]))
        case "union_tag_invalid":
            return _find_closest_name(
                detail["ctx"]["tag"], re.findall(r"'(\w+)'", detail["ctx"]["expected_tags"])
            )
    return None


def _find_closest_name(actual: object, known_names: Iterable[str]) -> str | None:
    return next(iter(get_close_matches(str(actual)[:64], [name[:64] for name in known_names], n=1)), None)


def _list_field_names(root: Schema, location: Location) -> list[str]:
    nodes = [root]
    for part in location:
        nodes = [
            child
            for node in nodes
            for variant in _iterate_variants(root, node)
            if (child := _get_child_schema(variant, part))
        ]
    return [
        name
        for node in nodes
        for variant in _iterate_variants(root, node)
        for name in variant.get("properties", ())
    ]


def _iterate_variants(root: Schema, node: Schema) -> Iterator[Schema]:
    """Yield `node` and its `anyOf` variants, with `$ref` references resolved."""
    if "$ref" in node:
        yield from _iterate_variants(root, root["$defs"][node["$ref"].rpartition("/")[2]])
    else:
        yield node
        for option in node.get("anyOf", ()):
            yield from _iterate_variants(root, option)


def _get_child_schema(node: Schema, part: int | str) -> Schema | None:
    if isinstance(part, int):
        item_schemas = node.get("prefixItems", [])
        return item_schemas[part] if part < len(item_schemas) else node.get("items")
    if variant_reference := node.get("discriminator", {}).get("mapping", {}).get(part):
        return {"$ref": variant_reference}
    fallback_schema = next(iter(node.get("patternProperties", {}).values()), node.get("additionalProperties"))
    child = node.get("properties", {}).get(part, fallback_schema)
    return child if isinstance(child, dict) else None


def _format_field_path(document: Any, location: Location) -> str:
    """Format pydantic's `location` as a field path such as `fireball.shot.damage`."""
    parts = list(location)
    if parts and isinstance(parts[0], int) and isinstance(record := document[parts[0]], dict):
        if parts[1:2] == [record.get("kind")]:
            del parts[1]
        if isinstance(record.get("id"), str):
            parts[0] = record["id"]
    segments = (f"[{part}]" if isinstance(part, int) else f".{part}" for part in parts if part != "[key]")
    return "".join(segments).removeprefix(".")
