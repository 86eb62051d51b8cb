"""The lab's subcommands. Imports are deferred to minimise startup time."""

import json
import os
from functools import partial
from pathlib import Path

import click
lazy from rich.console import Console
lazy from rich.progress import MofNCompleteColumn, Progress

from game.app.cli import options
from game.app.cli.build_command import run_build_command
from game.app.cli.options import ModPaths
from game.core.errors import UserError
lazy from game.app.application import generate_seed
lazy from game.app.cli.file_kinds import require_file_kind
lazy from game.app.cli.inspection import format_report, inspect_path
lazy from game.app.cli.start_scenes import create_lab_factory
lazy from game.app.launch import LaunchOptions, launch_game
lazy from game.app.scenes.replay_scene import open_replay
lazy from game.app.services.mods import load_mods
lazy from game.campaign.game import RunConfig
lazy from game.campaign.persistence.snapshot import compute_digest
lazy from game.campaign.waves.setup import check_wave
lazy from game.content.loading.loader import load_catalog
lazy from game.gfx.images import prefetch_images
lazy from game.lab.replay.playback import ReplayPlayback
lazy from game.lab.sweep.report import write_report
lazy from game.lab.sweep.runner import Sweep
lazy from game.lab.sweep.trials import plan_trials
lazy from game.lab.sweep.workers import run_on_cluster, run_on_local_cores


@click.command("lab")
@options.build_option
@click.option("--preset", "name", metavar="NAME", help="glass_cannon, tank, proc_machine or a mod's.")
@options.language_override_option
@options.window_size_option
@options.mods_option
def run_lab_command(
    code: str | None, name: str | None, language: str | None, size: tuple[int, int] | None, mods: ModPaths
) -> None:
    """Open the lab, to try any build on dummies."""

    prefetch_images("atlas", "title")

    if code is not None and name is not None:
        raise click.UsageError("give either --build or --preset")
    launch_game(
        LaunchOptions(
            RunConfig(generate_seed()), mods, size, language, start_factory=create_lab_factory(code, name)
        )
    )


def watch_replay(file: Path, language: str | None, size: tuple[int, int] | None, mods: ModPaths) -> None:
    """Open the replay `file` in a window."""

    launch_game(
        LaunchOptions(
            RunConfig(generate_seed()), mods, size, language, start_factory=partial(open_replay, file)
        )
    )


@click.command("replay")
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option("--verify", is_flag=True, help="Play it without a window, and name what first differs.")
@options.language_override_option
@options.window_size_option
@options.mods_option
@options.json_option
def run_replay_command(
    file: Path,
    verify: bool,
    language: str | None,
    size: tuple[int, int] | None,
    mods: ModPaths,
    as_json: bool,
) -> None:
    """Watch a replay, or check it."""

    require_file_kind(file, "replay")
    if not verify:
        watch_replay(file, language, size, mods)
        return
    playback = ReplayPlayback.open_file(file, load_mods(mods, should_warn=True).catalog)
    if divergence := playback.find_divergence():
        if as_json:
            report = {
                "verified": False,
                "digest": compute_digest(playback.game.run),
                "tick": divergence.tick,
                "agreed_at": divergence.last_matching_tick,
                "wave": divergence.wave,
                "pools": divergence.pools,
            }
            click.echo(json.dumps(report))
        raise UserError(str(divergence))
    run = playback.game.run
    options.print_report(
        {"verified": True, "wave": run.wave, "ticks": playback.duration_ticks, "digest": compute_digest(run)},
        as_json,
    )


@click.command("inspect")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@options.mods_option
@options.json_option
def run_inspect_command(path: Path, mods: ModPaths, as_json: bool) -> None:
    """Print what a player's directory, a snapshot or a replay holds. It writes nothing."""

    report = inspect_path(path, mods)
    click.echo(json.dumps(report) if as_json else "\n".join(format_report(report)))


@click.command("sweep")
@click.option("--runs", type=click.IntRange(1, 1_000_000), default=40, show_default=True, help="In all.")
@click.option(
    "--out", type=options.DIRECTORY, default="sweep", show_default=True, help="A sweep there is resumed."
)
@click.option("--scheduler", metavar="ADDRESS", help="Of a dask.distributed cluster.")
@click.option("--bot", "bots", type=options.BOT_NAMES, multiple=True, default=["skilled"], show_default=True)
@click.option("--hero", "heroes", multiple=True, metavar="ID", help="May be repeated.  [default: all]")
@click.option("--difficulty", "levels", multiple=True, metavar="ID", help="May be repeated.  [default: all]")
@click.option("--waves", type=click.IntRange(min=1), help="To live through.  [default: the campaign]")
@click.option("--jobs", type=click.IntRange(1, 512), help="Processes.  [default: one a core]")
@click.option("--first-seed", type=options.SEED_RANGE, default=0, show_default=True)
@options.mods_option
@options.json_option
def run_sweep_command(
    runs: int,
    out: Path,
    scheduler: str | None,
    bots: tuple[str, ...],
    heroes: tuple[str, ...],
    levels: tuple[str, ...],
    waves: int | None,
    jobs: int | None,
    first_seed: int,
    mods: ModPaths,
    as_json: bool,
) -> None:
    """Let bots play many runs, and write CSV files and a report."""

    catalog = load_catalog(mods)
    check_wave(waves := waves or len(catalog.waves))
    hero_ids = [catalog.heroes[name].id for name in heroes or catalog.heroes.indices]
    difficulty_ids = [catalog.difficulties[name].id for name in levels or catalog.difficulties.indices]
    sweep_job = Sweep(
        catalog, mods, plan_trials(runs, first_seed, bots, hero_ids, difficulty_ids, waves), out
    )
    executor = (
        partial(run_on_cluster, scheduler=scheduler)
        if scheduler
        else partial(run_on_local_cores, worker_count=jobs or os.process_cpu_count() or 1)
    )
    resumed_count, console = len(sweep_job.results), Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(
        *columns, console=console, refresh_per_second=2, disable=not console.is_terminal
    ) as progress:
        progress_task = progress.add_task("Runs", total=runs, completed=resumed_count)
        sweep_job.run(executor, lambda: progress.advance(progress_task))
    report_path = write_report(catalog, results := sweep_job.results, out)
    metrics = {"runs": len(results), "resumed": resumed_count, "failed": len(sweep_job.failures)}
    options.print_report(
        metrics | {"wins": sum(result.is_victory for result in results), "report": str(report_path)}, as_json
    )
    if sweep_job.failures:
        trial, error = min(sweep_job.failures.items(), key=lambda failure: failure[0])
        reproduction_args = (
            f"--seed {trial.seed} --bot {trial.bot} --hero {trial.hero} "
            f"--difficulty {trial.difficulty} --waves {trial.waves}"
        )
        raise UserError(
            f"{len(sweep_job.failures)} of the runs failed, "
            f"such as `potato sim {reproduction_args}`: {error!r}"
        )


COMMANDS = run_lab_command, run_build_command, run_replay_command, run_inspect_command, run_sweep_command
