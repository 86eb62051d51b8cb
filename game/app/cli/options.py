"""Options and output formatting shared by several commands."""

import json
import re
from pathlib import Path
from typing import Any

import click

from game.app.platform.defaults import DEFAULT_WINDOW_SIZE
lazy from game.app.cli.file_kinds import reject_game_file

ModPaths = tuple[Path, ...]
MIN_SIDE_PX, MAX_SIDE_PX = 64, 8192


class SizeParamType(click.ParamType):  # type: ignore[type-arg]
    name = "WxH"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[int, int]:
        match = re.fullmatch(r"([0-9]{1,5})[xX]([0-9]{1,5})", value)
        if not match or not all(MIN_SIDE_PX <= int(side) <= MAX_SIDE_PX for side in match.groups()):
            self.fail(
                f"'{value}' is not a size like 1280x720, with sides from {MIN_SIDE_PX} to {MAX_SIDE_PX}"
            )
        return int(match[1]), int(match[2])


class NonGameFileParamType(click.ParamType):  # type: ignore[type-arg]
    """Wraps a parameter type, and rejects the game's own files with a more specific error."""

    def __init__(self, expected_kind: str, inner_type: Any) -> None:
        self._expected_kind, self._inner_type, self.name = expected_kind, inner_type, inner_type.name

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if Path(value).is_file():
            reject_game_file(Path(value), self._expected_kind)
        return self._inner_type.convert(value, param, ctx)


BUILD_CODE = NonGameFileParamType("build code", click.STRING)
BOT_NAMES = click.Choice(["idle", "novice", "skilled", "no_cards", "actions_only", "stationary"])
DIRECTORY = click.Path(file_okay=False, path_type=Path)
SEED_RANGE = click.IntRange(0, 2**63 - 1)

mods_option = click.option(
    "--mod",
    "mods",
    multiple=True,
    type=NonGameFileParamType("mod's folder", click.Path(exists=True, file_okay=False, path_type=Path)),
    help="A folder shaped like data/, laid over the game's. May be repeated.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone.")
seed_option = click.option("--seed", type=SEED_RANGE, default=0, show_default=True)
hero_option = click.option("--hero", default="potato", show_default=True, metavar="ID")
difficulty_option = click.option(
    "--difficulty",
    default="normal",
    show_default=True,
    metavar="ID",
    help="easy, normal, hard or steel_soul.",
)
wave_option = click.option("--wave", type=click.IntRange(min=1), default=1, show_default=True)
language_option = click.option("--lang", "language", default="en", show_default=True, metavar="L")
language_override_option = click.option(
    "--lang", "language", metavar="L", help="en, zh_CN, zh_TW or ja.  [default: as in the settings]"
)
build_option = click.option(
    "--build", "code", type=BUILD_CODE, metavar="CODE", help="Start with the build in this code."
)
size_option = click.option(
    "--size", type=SizeParamType(), default="{}x{}".format(*DEFAULT_WINDOW_SIZE), show_default=True
)
window_size_option = click.option(
    "--size",
    type=SizeParamType(),
    help="[default: {}x{}, or less to fit the screen]".format(*DEFAULT_WINDOW_SIZE),
)


def print_report(metrics: dict[str, Any], as_json: bool, name_width: int = 21) -> None:
    if as_json:
        click.echo(json.dumps(metrics))
        return
    for name, value in metrics.items():
        if isinstance(value, dict):
            click.echo(name)
            print_report(
                {f"  {nested_name}": nested_value for nested_name, nested_value in value.items()},
                as_json,
                name_width,
            )
        else:
            click.echo(f"{name:<{name_width}} {value}")
