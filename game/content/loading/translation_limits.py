"""Validates the lines of a .po file before polib, whose time is quadratic in the length of an entry."""

import re

MAX_KEY_LENGTH = 1000
MAX_TRANSLATION_LENGTH = 4000
MAX_PLACEHOLDERS = 32
MAX_TRANSLATION_LINES = 300_000
"""In the .po files of all mods together."""

STRING_LINE_PATTERN = re.compile(r'(?:(msg(?:id|str|ctxt))\S*\s+|(?="))(.*)')
QUOTED_TEXT_PATTERN = re.compile("[\"'\u201c].*[\"'\u201d]")


class TranslationError(Exception):
    def __init__(self, line_number: int, message: str) -> None:
        super().__init__(message)
        self.line_number = line_number


def sanitise_po_source(source: str) -> str:
    """Return `source` with its comments blanked, except flags. Raises `TranslationError`."""
    lines = [line.strip() for line in source.splitlines()]
    keyword, first_line_number, length, placeholder_count = "msgid", 1, 0, 0
    for index, line in enumerate(lines):
        is_obsolete = line.startswith("#~")
        if match := STRING_LINE_PATTERN.match(line.removeprefix("#~").lstrip()):
            # polib strips the first and last character without checking that they are quotes.
            if not is_obsolete and not QUOTED_TEXT_PATTERN.fullmatch(match[2]):
                raise TranslationError(index + 1, "the text must begin and end with a double quote")
            if match[1]:
                keyword, first_line_number, length, placeholder_count = match[1], index + 1, 0, 0
            length += len(match[2]) - 2
            placeholder_count += match[2].count("{")
            max_length = MAX_TRANSLATION_LENGTH if keyword == "msgstr" else MAX_KEY_LENGTH
            if length > max_length:
                message = f"{keyword} is longer than the limit of {max_length:,} characters"
                raise TranslationError(first_line_number, message)
            if placeholder_count > MAX_PLACEHOLDERS:
                message = f"{keyword} has more than the limit of {MAX_PLACEHOLDERS} placeholders"
                raise TranslationError(first_line_number, message)
        elif line.startswith("#") and not line.startswith("#,"):
            lines[index] = ""
    return "\n".join(lines)
