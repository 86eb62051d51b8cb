"""The `potato` command. Subcommands defer their imports to minimise startup time."""

import atexit
import gc
from pathlib import Path
from typing import Any

import click

from game.app.cli import content_commands, lab_commands, options
from game.app.cli.options import ModPaths
from game.app.cli.sim_command import run_sim_command
from game.app.cli.stress_command import run_stress_command
from game.app.cli.studio_commands import run_studio_command
from game.core.errors import UserError
from game.ui.screen_id import ScreenId
lazy from game.app.application import generate_seed
lazy from game.app.cli.file_kinds import require_file_kind
lazy from game.app.cli.start_scenes import create_run_factory
lazy from game.app.launch import LaunchOptions, launch_game
lazy from game.app.platform.offscreen import OffscreenTarget
lazy from game.app.screenshots import capture_screenshot, save_images, validate_output_path
lazy from game.campaign.game import RunConfig
lazy from game.content.loading.loader import load_catalog
lazy from game.gfx.images import prefetch_images

SHOT_EXCLUDED_SCREENS = ScreenId.GIVEN_UP, ScreenId.REPLAY_WAVES
"""These screens need an abandoned run or a replay file, for which `run_shot_command` has no option."""
SHOT_SCREEN_NAMES = [screen.value for screen in ScreenId if screen not in SHOT_EXCLUDED_SCREENS]


class _RootCommandGroup(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Parse `args`, defaulting to the `run_play_command` subcommand."""
        is_default_command = not args or (
            args[0].startswith("-") and args[0] not in ("-h", "--help", "--version")
        )
        return super().parse_args(ctx, ["play", *args] if is_default_command else args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(str(error)) from None


@click.group("potato", cls=_RootCommandGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="modular-tactical-potato")
def main() -> None:
    """Modular Tactical Potato. With no command, it plays."""
    # Skip the garbage collection at interpreter exit, which takes a tenth of a short command's time.
    atexit.register(gc.freeze)


@main.command("play")
@click.option("--seed", type=options.SEED_RANGE, help="Of the first run.  [default: random]")
@options.hero_option
@options.difficulty_option
@click.option(
    "--wave", type=click.IntRange(min=1), help="Start there, with the earlier waves' gold and picks."
)
@click.option("--bot", type=options.BOT_NAMES, help="Watch a bot play.")
@options.build_option
@click.option(
    "--snapshot",
    type=click.Path(exists=True, path_type=Path),
    metavar="FILE",
    help="Reopen one, as F5 or a crash wrote it.",
)
@options.language_override_option
@options.window_size_option
@options.mods_option
def run_play_command(
    seed: int | None,
    hero: str,
    difficulty: str,
    wave: int | None,
    bot: str | None,
    code: str | None,
    snapshot: Path | None,
    language: str | None,
    size: tuple[int, int] | None,
    mods: ModPaths,
) -> None:
    """Play in a window."""

    prefetch_images("atlas", "title")

    if snapshot and (wave or code is not None):
        raise click.UsageError("a snapshot has its own wave and build: leave out --wave and --build")
    if snapshot:
        require_file_kind(snapshot, "snapshot")
    setup = RunConfig(generate_seed() if seed is None else seed, hero, difficulty, wave or 1)
    start_factory = (
        create_run_factory(setup, code, snapshot) if bot or wave or snapshot or code is not None else None
    )
    launch_game(
        LaunchOptions(setup, mods, size, language, bot, start_factory, is_paused=bool(snapshot and not bot))
    )


@main.command("shot")
@click.argument("screen", type=click.Choice(SHOT_SCREEN_NAMES))
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path))
@options.seed_option
@options.wave_option
@options.hero_option
@options.language_option
@options.size_option
@click.option(
    "--seconds",
    type=click.FloatRange(0, 30),
    default=0,
    help="Make an animation this long (.gif, .webp or .png).",
)
@options.mods_option
def run_shot_command(
    screen: str,
    out: Path,
    seed: int,
    wave: int,
    hero: str,
    language: str,
    size: tuple[int, int],
    seconds: float,
    mods: ModPaths,
) -> None:
    """Draw a screen to a file, without a window."""

    prefetch_images("atlas", "title")

    validate_output_path(out, size, seconds)
    catalog = load_catalog(mods, language)
    save_images(
        capture_screenshot(
            OffscreenTarget(size),
            catalog,
            ScreenId(screen),
            RunConfig(seed, hero, wave=wave),
            seconds,
            mods,
            language,
        ),
        out,
    )


for command in (
    *content_commands.COMMANDS,
    *lab_commands.COMMANDS,
    run_sim_command,
    run_stress_command,
    run_studio_command,
):
    main.add_command(command)
