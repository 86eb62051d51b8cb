"""The console interpreter, without UI: parsing, completion, history and help."""

from collections import deque
from collections.abc import Sequence
from itertools import takewhile
from typing import Any, Literal, NamedTuple

from game.campaign.commands import Cheat, CommandRejectedError
from game.core.errors import UserError
from game.lab.console.arguments import REQUIRED, ConsoleSyntaxError, create_name_argument, match_option
from game.lab.console.commands import (
    CONSOLE_COMMANDS,
    AppRequest,
    ClipboardRequest,
    ConsoleCommand,
    ConsoleHost,
    SpeedRequest,
)
from game.lab.sandbox.room import LabRoom

MAX_LINE_LENGTH = 5000
MAX_LOG_LINES, MAX_HISTORY_LINES = 200, 100


class LogLine(NamedTuple):
    text: str
    kind: Literal["typed", "reply", "error"]


class Completion(NamedTuple):
    line: str
    """The input line, with its last token extended to the common prefix of `options`."""
    options: list[str]


class Console:
    def __init__(self, host: ConsoleHost, history: Sequence[str] = ()) -> None:
        self.host = host
        self.log: deque[LogLine] = deque(maxlen=MAX_LOG_LINES)
        self.history = deque(history, maxlen=MAX_HISTORY_LINES)
        self._history_index, self._unsubmitted_line = len(self.history), ""
        self._text, self._is_in_lab = host.game.catalog.text, isinstance(host, LabRoom)
        self._commands = {
            command_name: command
            for command_name, command in CONSOLE_COMMANDS.items()
            if command.requires_lab in (None, self._is_in_lab)
        }
        self._commands["help"] = ConsoleCommand(
            self._format_help,
            (create_name_argument("COMMAND", lambda _: self._commands).make_optional(),),
            None,
        )
        self.log.append(
            LogLine(self._text("CONSOLE_WELCOME" if self._is_in_lab else "CONSOLE_WARNING"), "reply")
        )

    def submit_line(self, line: str) -> AppRequest | None:
        """Execute `line`, and append it and its reply to `log`. The leading slash is optional."""
        if not (line := " ".join(line[:MAX_LINE_LENGTH].split())):
            return None
        if not self.history or self.history[-1] != line:
            self.history.append(line)
        self._history_index, self._unsubmitted_line = len(self.history), ""
        self.log.append(LogLine(line, "typed"))
        try:
            return self._handle_result(self._execute_command(*line.removeprefix("/").split(" ")))
        except ConsoleSyntaxError as syntax_error:
            error_message = self._text(syntax_error.key, **syntax_error.values)
        except CommandRejectedError as rejection:
            error_message = self._text(rejection.key)
        except UserError as error:
            error_message = str(error)
        self.log.append(LogLine(error_message, "error"))
        return None

    def complete_line(self, line: str) -> Completion:
        """Complete the last token of `line` by prefix match, falling back to substring match."""
        *previous_tokens, last_token = line.lstrip().removeprefix("/").split(" ")
        previous_tokens, choices = [token for token in previous_tokens if token], list[str]()
        if not previous_tokens:
            choices += self._commands
        elif (command := self._commands.get(previous_tokens[0].lower())) and command.arguments:
            argument = command.arguments[min(len(previous_tokens), len(command.arguments)) - 1]
            if argument.is_variadic or len(previous_tokens) <= len(command.arguments):
                choices += argument.get_completions(self.host.game)
        prefix_matches = sorted({choice for choice in choices if choice.startswith(last_token.lower())})
        options = prefix_matches or sorted({choice for choice in choices if last_token.lower() in choice})
        last_token = (
            options[0] + " " if len(options) == 1 else _find_common_prefix(prefix_matches) or last_token
        )
        return Completion("/" + " ".join((*previous_tokens, last_token)), options)

    def get_usage_hint(self, line: str) -> str:
        """Return the usage string of the command in `line`, or an empty string if it is unknown."""
        command_name = line.strip().removeprefix("/").partition(" ")[0].lower()
        return self._format_usage(command_name) if command_name in self._commands else ""

    def recall_previous(self, line: str) -> str:
        """Return the previous history entry. The unsubmitted `line` is stored for `recall_next`."""
        if self._history_index == len(self.history):
            self._unsubmitted_line = line
        return self._move_history_index(-1)

    def recall_next(self, line: str) -> str:
        return line if self._history_index == len(self.history) else self._move_history_index(1)

    def _move_history_index(self, offset: int) -> str:
        self._history_index = max(self._history_index + offset, 0)
        return [*self.history, self._unsubmitted_line][self._history_index]

    def _execute_command(self, command_name: str, *tokens: str) -> Any:
        if command_name.lower() in CONSOLE_COMMANDS.keys() - self._commands.keys():
            raise ConsoleSyntaxError("REFUSED_IN_LAB" if self._is_in_lab else "CONSOLE_LAB_ONLY")
        command, game = (
            self._commands[command_name := match_option(command_name, self._commands)],
            self.host.game,
        )
        remaining_tokens, values = list(tokens), list[Any]()
        for argument in command.arguments:
            if not remaining_tokens:
                values.append(argument.default)
            elif argument.is_variadic:
                values.append(tuple(argument.parse_token(game, token) for token in remaining_tokens))
                remaining_tokens = []
            else:
                values.append(argument.parse_token(game, remaining_tokens.pop(0)))
        if remaining_tokens or any(value is REQUIRED for value in values):
            raise ConsoleSyntaxError("CONSOLE_USAGE", usage=self._format_usage(command_name))
        return command.handler(self.host, *values)

    def _handle_result(self, result: Any) -> AppRequest | None:
        if isinstance(result, Cheat):
            self.host.apply(result)
        reply = result if isinstance(result, str) else self._text("CONSOLE_DONE")
        if isinstance(result, ClipboardRequest):
            reply = self._text("CONSOLE_COPIED", code=result.text)
        self.log += (LogLine(line, "reply") for line in reply.splitlines())
        return result if isinstance(result, SpeedRequest | ClipboardRequest) else None

    def _format_usage(self, command_name: str) -> str:
        return " ".join((f"/{command_name}", *map(str, self._commands[command_name].arguments)))

    def _format_help(self, _host: ConsoleHost, command_name: str | None) -> str:
        return "\n".join(
            f"{self._format_usage(listed_name)}: {self._text(f'CONSOLE_HELP_{listed_name.upper()}')}"
            for listed_name in ([command_name] if command_name else self._commands)
        )


def _find_common_prefix(strings: Sequence[str]) -> str:
    common_columns = takewhile(lambda characters: len(set(characters)) == 1, zip(*strings, strict=False))
    return "".join(characters[0] for characters in common_columns)
