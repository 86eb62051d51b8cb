"""`potato sim`, in which a bot plays a run without a window."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from time import perf_counter

import click

from game.app.cli import options
from game.app.cli.options import ModPaths
from game.core.clock import TICKS_PER_SECOND
lazy from game.campaign.builds.codes import decode_build
lazy from game.campaign.game import Game, RunConfig
lazy from game.campaign.persistence.archive import write_file
lazy from game.campaign.persistence.snapshot import compute_digest
lazy from game.content.loading.loader import load_catalog
lazy from game.lab.bots.policies import BOTS, play_waves, start_wave_without_shopping
lazy from game.lab.replay.recording import ReplayRecorder
lazy from game.lab.run_metrics import RunMetrics, WaveMetrics

WAVE_COLUMNS = (
    ("wave", "wave", "d"),
    ("encounter", "encounter", "s"),
    ("seconds", "seconds", ".1f"),
    ("alive", "alive_median", ",.0f"),
    ("on screen", "on_screen_median", ",.0f"),
    ("kills", "kills", ",d"),
    ("kills/s", "kills_per_second", ",.1f"),
    ("health lost", "health_lost", ",.1f"),
    ("shield lost", "shield_lost", ",.1f"),
    ("gold", "gold", ",d"),
)
"""The heading, the field of `WaveMetrics` and the format of each column of the text output."""


@click.command("sim")
@options.seed_option
@click.option("--bot", type=options.BOT_NAMES, default="skilled", show_default=True)
@options.hero_option
@options.difficulty_option
@options.build_option
@click.option(
    "--wave",
    type=click.IntRange(min=1),
    default=1,
    show_default=True,
    help="Start there, with --build or else with the earlier waves' gold and picks.",
)
@click.option(
    "--waves", type=click.IntRange(min=1), help="Stop after this many. Past the campaign's, they are endless."
)
@click.option("--record", type=click.Path(dir_okay=False, path_type=Path), help="Write the replay there.")
@click.option(
    "--check-every",
    type=click.IntRange(min=1),
    default=TICKS_PER_SECOND,
    show_default=True,
    metavar="TICKS",
    help="Between the replay's checksums. With 1, `replay --verify` names the very tick that differs.",
)
@options.mods_option
@options.json_option
def run_sim_command(
    seed: int,
    bot: str,
    hero: str,
    difficulty: str,
    code: str | None,
    wave: int,
    waves: int | None,
    record: Path | None,
    check_every: int,
    mods: ModPaths,
    as_json: bool,
) -> None:
    """Let a bot play a run without a window."""

    catalog = load_catalog(mods)
    build = None if code is None else decode_build(catalog, code)
    game, policy = Game.start(catalog, RunConfig(seed, hero, difficulty, wave, build)), BOTS[bot](seed)
    last_wave = wave + waves - 1 if waves else max(wave, len(catalog.waves))
    run, start_time = game.run, perf_counter()
    recorder = ReplayRecorder(game, check_every) if record else None
    metrics = RunMetrics(game, (recorder or game).apply)
    try:
        if build:
            start_wave_without_shopping(game, policy, metrics.apply)
        play_waves(game, policy, last_wave, apply_command=metrics.apply)
    finally:
        # Write the replay after a crash too, since it reproduces the crash.
        if record and recorder:
            write_file(record, recorder.to_bytes())
    report: dict[str, object] = {
        "outcome": run.phase if game.is_over else "stopped",
        "wave": min(run.wave, last_wave),
        "ticks": run.statistics.elapsed_ticks,
        "seconds": round(perf_counter() - start_time, 3),
        "peak_enemies": run.statistics.peak_enemy_count,
        "kills": run.statistics.kill_count,
        "digest": compute_digest(run),
    }
    damage_share, cause_of_death = metrics.compute_damage_share(), metrics.describe_cause_of_death()
    if as_json:
        report |= {
            "waves": [wave_metrics._asdict() for wave_metrics in metrics.waves],
            "damage_share": damage_share,
            "cause_of_death": cause_of_death,
        }
    else:
        click.echo("\n".join([*_format_wave_table(metrics.waves), ""]))
        report |= {
            "damage_share": ", ".join(f"{source} {share:.0%}" for source, share in damage_share.items()),
            "cause_of_death": cause_of_death or "none",
            "last_build": metrics.waves[-1].build or "none",
        }
    options.print_report(report, as_json)


def _format_wave_table(waves: Sequence[WaveMetrics]) -> Iterator[str]:
    columns = [
        [heading, *(format(getattr(wave, field), format_spec) for wave in waves)]
        for heading, field, format_spec in WAVE_COLUMNS
    ]
    widths = [max(map(len, column)) for column in columns]
    for row in zip(*columns, strict=True):
        yield "  ".join(map(str.rjust, row, widths, strict=True))
