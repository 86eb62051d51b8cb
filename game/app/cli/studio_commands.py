"""The `potato studio` subcommand. Expensive imports are deferred until it runs."""

from pathlib import Path

import click

from game.app.cli import options
from game.app.platform.defaults import DEFAULT_WINDOW_SIZE
lazy from game.app.studio.launch import capture_studio_screenshot, open_studio

PANEL_NAMES = "shaders", "atlas", "effects", "clips", "buses"


@click.command("studio")
@click.option(
    "--panel", type=click.Choice(PANEL_NAMES), default=PANEL_NAMES[0], help="The panel to open with."
)
@click.option(
    "--shot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Open no window, and write a picture of the panel to this file.",
)
@options.window_size_option
@options.mods_option
def run_studio_command(
    panel: str, shot: Path | None, size: tuple[int, int] | None, mods: tuple[Path, ...]
) -> None:
    """Tune shaders, the atlas, effects, clips and sound over a live scene."""

    if shot:
        capture_studio_screenshot(panel, size or DEFAULT_WINDOW_SIZE, mods, shot)
    else:
        open_studio(panel, size, mods)
