"""The `stress` command's options, and their validation."""

import json
import os
import re
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from game.app.cli import options
from game.app.cli.options import ModPaths
from game.core.errors import UserError
from game.core.parallel import MAX_THREAD_COUNT, set_thread_count
from game.lab.profiling.load import MAX_BULLET_COUNT, MAX_ENEMY_COUNT, Load
lazy from game.app.cli import stress_output
lazy from game.app.stress_runner import StressRunner
lazy from game.campaign.builds.codes import decode_build
lazy from game.campaign.game import RunConfig
lazy from game.campaign.persistence.archive import write_file
lazy from game.content.loading.loader import load_catalog
lazy from game.content.records.settings import Quality
lazy from game.lab.profiling.comparison import compare_reports, read_report
lazy from game.lab.profiling.scaling import find_max_load, plot_scaling_curve
lazy from game.lab.profiling.trace import build_trace
lazy from game.lab.stress import STRESS_CONTENT
lazy from game.lab.timing import Measurement, Report

WAVE_SCENE = "wave"
BULLET_RANGE, ENEMY_RANGE = click.IntRange(0, MAX_BULLET_COUNT), click.IntRange(1, MAX_ENEMY_COUNT)
PLOT_SUFFIXES = ".png", ".svg", ".pdf"
OUTPUT_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)
WAVE_OPTIONS = "--build", "--wave", "--difficulty", "--seed"
LOAD_OPTIONS = "--bullets", "--enemies", "--counts", "--find-fps"
CONFLICTING_OPTIONS = {
    "--counts": ("--bullets", "--enemies", "--find-fps", "--trace"),
    "--find-fps": ("--trace",),
    "--no-render": ("--quality",),
}


class CountsParamType(click.ParamType):  # type: ignore[type-arg]
    name = "B:E,B:E,..."

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> list[tuple[int, int]]:
        counts = []
        for pair in value.split(","):
            if not (match := re.fullmatch(r"\s*([0-9]{1,12}):([0-9]{1,12})\s*", pair)):
                self.fail(f"'{pair}' is not BULLETS:ENEMIES, as in 10000:1000,100000:10000")
            counts.append((BULLET_RANGE(match[1], param, ctx), ENEMY_RANGE(match[2], param, ctx)))
        return counts


@click.command("stress")
@click.argument("scene")
@click.option("--bullets", type=BULLET_RANGE, default=100_000, show_default=True)
@click.option("--enemies", type=ENEMY_RANGE, default=10_000, show_default=True)
@click.option(
    "--build", "code", type=options.BUILD_CODE, metavar="CODE", help="For `wave`: the hero's build."
)
@click.option("--wave", type=click.IntRange(min=1), help="For `wave`: its number.")
@options.difficulty_option
@options.seed_option
@click.option(
    "--ticks",
    type=click.IntRange(1, 1_000_000),
    help="Timed after the warm-up; in a wave, its busiest.  [default: 120; a window runs on; a whole wave]",
)
@click.option(
    "--threads",
    type=click.IntRange(1, MAX_THREAD_COUNT),
    help="For the tick's kernels.  [default: sized to the machine]",
)
@click.option(
    "--quality",
    type=click.Choice(["lowest", "low", "medium", "high", "auto"]),
    default="medium",
    show_default=True,
)
@options.size_option
@click.option("--headless", is_flag=True, help="Draw offscreen.")
@click.option("--no-render", is_flag=True, help="Run the rules alone.")
@click.option(
    "--counts", type=CountsParamType(), help="Time each load offscreen, and plot the scaling curve."
)
@click.option(
    "--plot",
    type=OUTPUT_FILE,
    help="The curve's picture: .png, .svg or .pdf.  [default: beside --out, or stress-SCENE.png]",
)
@click.option(
    "--find-fps",
    type=click.IntRange(1, 1000),
    metavar="N",
    help="Scale --bullets and --enemies to the largest load whose 99th percentile frame holds N FPS.",
)
@click.option("--out", type=OUTPUT_FILE, help="Save the result as JSON.")
@click.option(
    "--compare",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Show the change against a saved result.",
)
@click.option("--trace", type=OUTPUT_FILE, help="Write a Chrome trace, which Perfetto opens.")
@options.language_option
@options.mods_option
@options.json_option
def run_stress_command(
    scene: str,
    bullets: int,
    enemies: int,
    code: str | None,
    wave: int | None,
    difficulty: str,
    seed: int,
    ticks: int | None,
    threads: int | None,
    quality: Quality,
    size: tuple[int, int],
    headless: bool,
    no_render: bool,
    counts: list[tuple[int, int]] | None,
    plot: Path | None,
    find_fps: int | None,
    out: Path | None,
    compare: Path | None,
    trace: Path | None,
    language: str,
    mods: ModPaths,
    as_json: bool,
) -> None:
    """Time a scene: horde, pileup, homing, triggers, statuses, barrage, particles or sprites.

    The scene `wave` is a real wave, with --build, --wave and an invulnerable hero.
    """
    _check_option_combination(scene)
    if counts and not plot:
        plot = out.with_name(f"{out.stem}.png") if out else Path(f"stress-{scene}.png")
    saved_report = read_report(compare) if compare else None
    catalog = load_catalog(mods if scene == WAVE_SCENE else [STRESS_CONTENT, *mods], language)
    if scene != WAVE_SCENE:
        catalog.scenes.index(scene)
    _check_output_paths(out, trace, plot, compare)
    if threads:
        set_thread_count(threads)
    is_offscreen = headless or counts or find_fps
    runner = StressRunner(
        catalog,
        "none" if no_render else "offscreen" if is_offscreen else "window",
        size,
        quality,
        ticks,
        mods,
        language,
    )

    measurement = Measurement(has_trace=bool(trace))
    if code is not None and wave:
        config = RunConfig(seed, difficulty=difficulty, wave=wave, build=decode_build(catalog, code))
        config.validate_fields(catalog)
        report = runner.time_wave(config, measurement)
    elif counts:
        report = _measure_curve(runner, scene, counts, stress_output.LoadTable(as_json)) | {"plot": str(plot)}
    elif find_fps:
        report = _search_load(
            runner, scene, Load(bullets, enemies), find_fps, stress_output.LoadTable(as_json)
        )
    else:
        report = runner.time_scene(scene, Load(bullets, enemies), measurement)

    comparison = {"comparison": compare_reports(saved_report, report)} if saved_report else {}
    # A closed pipe must not lose the files, nor a full disk the printed result.
    try:
        stress_output.print_result(report | comparison, as_json)
    finally:
        if out:
            write_file(out, json.dumps(report, indent=2).encode() + b"\n")
        if trace:
            write_file(
                trace, json.dumps(build_trace(list(measurement.trace_frames), f"stress {scene}")).encode()
            )
        if plot:
            title = (
                f"{scene}: {report['environment'].get('renderer', 'not drawn')}, threads: {report['threads']}"
            )
            write_file(plot, plot_scaling_curve(report["points"], title, plot.suffix[1:].lower()))


def _measure_curve(
    runner: StressRunner, scene_id: str, counts: list[tuple[int, int]], table: stress_output.LoadTable
) -> Report:
    points = []
    for pair in counts:
        points.append(runner.time_scene(scene_id, Load(*pair), Measurement()))
        table.print_row(points[-1])
    return {key: points[0][key] for key in ("scene", "threads", "environment")} | {"points": points}


def _search_load(
    runner: StressRunner, scene_id: str, initial_load: Load, fps: int, table: stress_output.LoadTable
) -> Report:
    """Return the report of the largest load that holds `fps`, or of the smallest one tried if none does."""
    budget_ms, p99_key = 1000 / fps, "tick_p99_ms" if runner.target == "none" else "frame_p99_ms"
    reports: dict[Load, Report] = {}

    def measure_p99_ms(load: Load) -> float:
        if load not in reports:
            reports[load] = runner.time_scene(scene_id, load, Measurement(budget_ms=budget_ms))
            table.print_row(reports[load], "holds" if reports[load][p99_key] <= budget_ms else "misses")
        return float(reports[load][p99_key])

    max_load = find_max_load(initial_load, budget_ms, measure_p99_ms)
    max_bullets, max_enemies = max_load or (0, 0)
    return reports[max_load or min(reports)] | {
        "target_fps": fps,
        "max_bullets": max_bullets,
        "max_enemies": max_enemies,
        "trials": [
            {"counts": list(load), p99_key: report[p99_key], "holds": report[p99_key] <= budget_ms}
            for load, report in reports.items()
        ],
    }


def _check_option_combination(scene_id: str) -> None:
    context = click.get_current_context()
    given_options = {
        parameter.opts[0]
        for parameter in context.command.params
        if context.get_parameter_source(parameter.name or "") is ParameterSource.COMMANDLINE
    }
    for option in LOAD_OPTIONS if scene_id == WAVE_SCENE else WAVE_OPTIONS:
        if option in given_options:
            reason = "does not apply to" if scene_id == WAVE_SCENE else "applies only to"
            raise click.UsageError(f"{option} {reason} `stress wave`")
    if scene_id == WAVE_SCENE and not given_options >= {"--build", "--wave"}:
        raise click.UsageError("`stress wave` needs --build CODE and --wave N; `build encode` makes a code")
    for option, conflicting_options in CONFLICTING_OPTIONS.items():
        for other_option in conflicting_options:
            if given_options >= {option, other_option}:
                raise click.UsageError(f"{option} cannot be combined with {other_option}")
    if "--plot" in given_options and "--counts" not in given_options:
        raise click.UsageError("--plot needs --counts")


def _check_output_paths(
    out: Path | None, trace: Path | None, plot: Path | None, compare: Path | None
) -> None:
    if plot and plot.suffix.lower() not in PLOT_SUFFIXES:
        raise UserError(f"{plot}: the name must end in one of {', '.join(PLOT_SUFFIXES)}")
    output_paths = [path for path in (out, trace, plot) if path]
    for path in output_paths:
        if not path.parent.is_dir():
            raise UserError(f"{path}: there is no directory {path.parent}")
        if not os.access(path.parent, os.W_OK) or (path.exists() and not path.is_file()):
            raise UserError(f"{path} is not a regular file in a writable directory")
    # `out` may replace `compare`, which updates the saved result.
    distinct_paths = [path.resolve() for path in output_paths]
    if compare and not (out and out.resolve() == compare.resolve()):
        distinct_paths.append(compare.resolve())
    if len(set(distinct_paths)) < len(distinct_paths):
        raise UserError("--out, --trace, --plot and --compare must name different files")
