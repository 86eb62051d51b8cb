"""`potato build`, which makes, reads, measures and searches for build codes."""

import json
from typing import Any

import click
lazy from rich.console import Console
lazy from rich.progress import Progress

from game.app.cli import options
from game.app.cli.options import ModPaths
lazy from game.campaign.builds import codes
lazy from game.campaign.builds.builds import fit_build
lazy from game.content.loading.loader import load_catalog
lazy from game.lab.sandbox.dummies import DummyConfig
lazy from game.lab.sandbox.meter import BREAKDOWN_CATEGORIES
lazy from game.lab.sandbox.room import estimate_dps, measure_damage
lazy from game.lab.search.scoring import score_build
lazy from game.lab.search.wand_search import WandSearch, create_wand_build

DEFAULT_EVALUATION_COUNT = 50

code_argument = click.argument("code", type=options.BUILD_CODE, nargs=-1, required=True)
"""A build code pasted with spaces arrives as several arguments."""
against_option = click.option(
    "--against",
    "encounter",
    required=True,
    metavar="ENCOUNTER",
    help="swarm, armoured, warded, ranged, boss or a mod's.",
)


@click.group("build")
def run_build_command() -> None:
    """Make, read and measure build codes."""


@run_build_command.command("encode")
@click.option("--preset", "name", required=True, help="glass_cannon, tank, proc_machine or a mod's.")
@options.mods_option
@options.json_option
def run_encode_command(name: str, mods: ModPaths, as_json: bool) -> None:
    """Print a preset's code."""

    catalog = load_catalog(mods)
    preset_build = fit_build(catalog, catalog.get_preset_build(name))
    code = codes.encode_build(preset_build)
    click.echo(json.dumps({"code": code} | preset_build.model_dump()) if as_json else code)


@run_build_command.command("decode")
@code_argument
@options.mods_option
@options.json_option
def run_decode_command(code: tuple[str, ...], mods: ModPaths, as_json: bool) -> None:
    """Print the build that a code holds."""

    decoded_build = codes.decode_build(load_catalog(mods), "".join(code))
    wands = {
        f"{index + 1} {wand.core}{'*' * (index == decoded_build.active_wand)}": " ".join(wand.cards)
        for index, wand in enumerate(decoded_build.wands)
    }
    text_fields = decoded_build.model_dump(exclude={"active_wand"}) | {
        "wands": wands,
        "backpack": " ".join(decoded_build.backpack),
    }
    options.print_report(
        decoded_build.model_dump()
        if as_json
        else {key: value for key, value in text_fields.items() if value},
        as_json,
    )


@run_build_command.command("dps")
@code_argument
@click.option("--dummies", type=click.IntRange(1, 1000), default=1, show_default=True)
@click.option("--armour", type=click.IntRange(0, 10_000), default=0, show_default=True)
@click.option("--distance", type=click.IntRange(40, 300), default=160, show_default=True, help="In pixels.")
@click.option("--elite", is_flag=True, help="The dummies count as elites.")
@click.option("--seconds", type=click.IntRange(3, 600), default=20, show_default=True)
@options.mods_option
@options.json_option
def run_dps_command(
    code: tuple[str, ...],
    dummies: int,
    armour: int,
    distance: int,
    elite: bool,
    seconds: int,
    mods: ModPaths,
    as_json: bool,
) -> None:
    """Fire a build at dummies, and print its damage a second."""

    catalog = load_catalog(mods)
    dummy_config = DummyConfig(count=dummies, armour=armour, distance=distance, elite=elite)
    build = codes.decode_build(catalog, "".join(code))
    meter = measure_damage(catalog, build, dummy_config, seconds)
    metrics: dict[str, Any] = {
        "dps": round(meter.total_damage / seconds, 2),
        "estimate": round(estimate_dps(catalog, build, dummy_config), 2),
        "peak": round(meter.peak_dps, 2),
    }
    for aspect in BREAKDOWN_CATEGORIES:
        metrics[f"by_{aspect}"] = {
            entry.id: round(entry.damage / seconds, 2) for entry in meter.compute_breakdown(aspect)
        }
    options.print_report(metrics, as_json)


@run_build_command.command("score")
@code_argument
@against_option
@options.mods_option
@options.json_option
def run_score_command(code: tuple[str, ...], encounter: str, mods: ModPaths, as_json: bool) -> None:
    """Print the enemy health a second that a build removes in a test encounter."""

    catalog = load_catalog(mods)
    build = codes.decode_build(catalog, "".join(code))
    options.print_report({"score": score_build(catalog, build, catalog.benchmarks[encounter])}, as_json)


@run_build_command.command("search")
@click.option("--gold", type=click.IntRange(0, 1_000_000), required=True, help="At the prices of wave 1.")
@against_option
@click.option(
    "--evaluations",
    type=click.IntRange(1, 100_000),
    default=DEFAULT_EVALUATION_COUNT,
    show_default=True,
    help="The number of wands to simulate.",
)
@options.seed_option
@options.mods_option
@options.json_option
def run_search_command(
    gold: int, encounter: str, evaluations: int, seed: int, mods: ModPaths, as_json: bool
) -> None:
    """Search for the wand with the highest score within a budget."""

    catalog, console = load_catalog(mods), Console(stderr=True)
    search = WandSearch(catalog, catalog.benchmarks[encounter], gold, seed)
    with Progress(
        console=console, refresh_per_second=2, transient=True, disable=not console.is_terminal
    ) as progress:
        progress_task = progress.add_task("Wands", total=evaluations)
        best = search.run_evaluations(evaluations, lambda: progress.advance(progress_task))
    report = {
        "code": codes.encode_build(create_wand_build(best.deck)),
        "deck": best.deck.serialize(),
        "score": best.score,
        "price": best.price,
        "evaluations": len(search.ranking),
    }
    options.print_report(report, as_json)
