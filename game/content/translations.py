"""Translations. Every string that a player sees is looked up here by its key."""

import re

PLACEHOLDER_PATTERN = re.compile(r"\{(\w+)\}")
DEFAULT_LANGUAGE = "en"


class Translations:
    def __init__(self, strings: dict[str, str]) -> None:
        self.strings = strings

    def __call__(self, key: str, **values: object) -> str:
        """Return the string for `key`, with each `{name}` replaced from `values`."""
        template = self.strings[key]
        if not values:
            return template
        # `str.format` would let a mod's text access attributes, and would raise on an unmatched brace.
        return PLACEHOLDER_PATTERN.sub(lambda match: str(values.get(match[1], match[0])), template)
