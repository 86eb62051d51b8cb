"""Parses the tunable constants of a shader and rewrites their values in the source."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from numpy import format_float_positional

NUMBER_PATTERN = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
DECLARATION_PATTERN = re.compile(
    r"^\ufeff?(?:const|uniform)\s+(float|vec[234])\s+([^;]*;)[ \t]*(?://(.*))?", re.M
)
"""Matches only unindented declarations, since indented ones are local to a function."""
LITERAL_VALUE_PATTERN = re.compile(
    rf"(\w+)\s*=\s*(?:({NUMBER_PATTERN})[fF]?|vec[234]\s*\(\s*((?:{NUMBER_PATTERN}[fF]?\s*,\s*)*{NUMBER_PATTERN})[fF]?\s*\))\s*[,;]"
)
COMMENT_PATTERN = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
MATH_CONSTANTS = "PI", "TAU"


class TunableConstant(NamedTuple):
    values: tuple[float, ...]
    comment: str
    start: int
    end: int
    """`start` and `end` are the offsets of the numeric literals in the source."""


def parse_tunables(source: str) -> dict[str, TunableConstant]:
    """Return the tunable constants of `source` by name.

    A name declared again under another `#if` gets an apostrophe suffix.
    """
    tunables_by_name: dict[str, TunableConstant] = {}
    comment_spans = [range(*comment.span()) for comment in COMMENT_PATTERN.finditer(source)]
    for declaration in DECLARATION_PATTERN.finditer(source):
        previous_line = source[: declaration.start()].splitlines()[-1:] or [""]
        comment = declaration[3] or (previous_line[0][2:] if previous_line[0].startswith("//") else "")
        component_count = 1 if declaration[1] == "float" else int(declaration[1][-1])
        for match in LITERAL_VALUE_PATTERN.finditer(source, *declaration.span(2)):
            name, group = match[1], 2 if match[2] else 3
            if name in MATH_CONSTANTS or any(match.start() in span for span in comment_spans):
                continue
            while name in tunables_by_name:
                name += "'"
            values = tuple(map(float, re.findall(NUMBER_PATTERN, match[group])))
            tunables_by_name[name] = TunableConstant(
                (values * component_count)[:component_count], comment.strip(), *match.span(group)
            )
    return tunables_by_name


def replace_tunable_values(source: str, changes: Mapping[str, Sequence[float]]) -> str:
    for name, tunable in reversed(parse_tunables(source).items()):
        if len(changes.get(name, ())) == len(tunable.values):
            formatted_values = ", ".join(
                format_float_positional(float(value), trim="0") for value in changes[name]
            )
            remainder = _realign_comment(
                source[tunable.end :], len(formatted_values) - (tunable.end - tunable.start)
            )
            source = source[: tunable.start] + formatted_values + remainder
    return source


def _realign_comment(remainder: str, length_delta: int) -> str:
    """Adjust the padding in `remainder` to keep a trailing comment in its column if possible."""
    if padding_match := re.match(r"[^\n/]*?( +)//", remainder):
        return (
            remainder[: padding_match.start(1)]
            + " " * max(len(padding_match[1]) - length_delta, 1)
            + remainder[padding_match.end(1) :]
        )
    return remainder
