"""The argument types of console commands, with their parsers and completions."""

from collections.abc import Callable, Collection, Sequence
from difflib import get_close_matches
from math import isfinite
from typing import Any, NamedTuple

from game.campaign.game import Game
from game.core.errors import UserError
from game.wands.deck import EMPTY_SLOT_TOKEN, parse_card

REQUIRED: Any = object()


class ConsoleSyntaxError(Exception):
    """Invalid console input, described by a translation key and its values."""

    def __init__(self, key: str, **values: object) -> None:
        super().__init__(key)
        self.key, self.values = key, values


class ConsoleArgument(NamedTuple):
    label: str
    parse_token: Callable[[Game, str], Any]
    get_completions: Callable[[Game], Collection[str]] = lambda _: ()
    default: Any = REQUIRED
    is_variadic: bool = False
    """Whether the argument consumes all remaining tokens."""

    def __str__(self) -> str:
        label = self.label + "..." * self.is_variadic
        return label if self.default is REQUIRED else f"[{label}]"

    def make_optional(self, default: Any = None) -> ConsoleArgument:
        return self._replace(default=default)


def match_option(token: str, options: Collection[str]) -> str:
    if (name := token.lower()) in options:
        return name
    if close_matches := get_close_matches(name, list(options), n=1):
        raise ConsoleSyntaxError("CONSOLE_UNKNOWN_CLOSE", word=token, close=close_matches[0])
    raise ConsoleSyntaxError("CONSOLE_UNKNOWN", word=token)


def create_name_argument(label: str, get_options: Callable[[Game], Collection[str]]) -> ConsoleArgument:
    return ConsoleArgument(label, lambda game, token: match_option(token, get_options(game)), get_options)


def create_choice_argument(choices: Sequence[str]) -> ConsoleArgument:
    return create_name_argument("|".join(choices), lambda _: choices)


def parse_number(token: str, minimum: float, maximum: float, is_integer: bool = False) -> Any:
    try:
        value = int(token) if is_integer else float(token)
        if minimum <= value <= maximum and isfinite(value):
            return value
    except ValueError:
        pass
    key = "CONSOLE_NOT_WHOLE" if is_integer else "CONSOLE_NOT_NUMBER"
    raise ConsoleSyntaxError(key, word=token, least=f"{minimum:.10g}", most=f"{maximum:.10g}")


def create_number_argument(
    label: str, minimum: float, maximum: float, is_integer: bool = False
) -> ConsoleArgument:
    return ConsoleArgument(label, lambda _, token: parse_number(token, minimum, maximum, is_integer))


def _parse_card_token(game: Game, token: str) -> str:
    if token != EMPTY_SLOT_TOKEN:
        match_option(token.partition("@")[0].partition(":")[0], game.catalog.cards.indices)
    try:
        return str(parse_card(game.catalog, token.lower()) or EMPTY_SLOT_TOKEN)
    except UserError:
        raise ConsoleSyntaxError("CONSOLE_BAD_CARD", word=token) from None


CARD_ARGUMENT = ConsoleArgument("CARD", _parse_card_token, lambda game: game.catalog.cards.indices)
TOGGLE_ARGUMENT = ConsoleArgument(
    "on|off", lambda _, token: match_option(token, ("on", "off")) == "on", lambda _: ("on", "off"), None
)
"""If omitted, the command toggles the current state."""
