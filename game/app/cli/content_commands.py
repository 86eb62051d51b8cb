"""Subcommands for content authors. Imports are deferred to minimise startup time."""

import json
from pathlib import Path
from typing import TextIO

import click

from game.app.cli import options
from game.app.cli.options import ModPaths
lazy from game.app.cli.cast_report import CastReport, explain_batch
lazy from game.app.services.content_check import ContentValidation
lazy from game.audio import baking as audio
lazy from game.audio.paths import AUDIO_BUILD_DIRECTORY, AUDIO_SOURCE_DIRECTORY
lazy from game.campaign.persistence.archive import write_file
lazy from game.content.fingerprint import MANIFEST_PATH, build_manifest
lazy from game.content.loading.loader import load_catalog, load_strings
lazy from game.content.loading.paths import list_languages
lazy from game.content.loading.schemas import build_schemas
lazy from game.core.paths import ASSET_DIRECTORY, BUILT_ASSET_DIRECTORY
lazy from game.gfx.atlas_builder import build_atlas
lazy from game.gfx.fonts.subsetting import subset_fonts


@click.command("cast")
@click.argument("cards", nargs=-1)
@click.option("--core", default="lab_linear", show_default=True, metavar="ID")
@click.option("--casts", type=click.IntRange(1, 1000), default=1, show_default=True)
@click.option(
    "--hp", type=click.FloatRange(0, 100), default=100, metavar="PERCENT", help="The hero's health."
)
@click.option(
    "--batch",
    type=options.NonGameFileParamType("list of decks", click.File(encoding="utf-8-sig")),
    help="One deck a line, answered in JSON lines.",
)
@options.mods_option
@options.json_option
def run_cast_command(
    cards: tuple[str, ...],
    core: str,
    casts: int,
    hp: float,
    batch: TextIO | None,
    mods: ModPaths,
    as_json: bool,
) -> None:
    """Explain a wand. CARDS fill its slots in order, and - leaves one empty."""

    if bool(cards) == bool(batch):
        raise click.UsageError("give either some cards or --batch FILE")
    catalog = load_catalog(mods)
    if batch:
        lines = map(json.dumps, explain_batch(catalog, core, batch, casts, hp))
        click.echo("".join(f"{line}\n" for line in lines), nl=False)
    else:
        cast_report = CastReport(catalog, core, " ".join(cards).split(), casts, hp)
        click.echo(json.dumps(cast_report.to_json()) if as_json else "\n".join(cast_report.format_lines()))


@click.command("check")
@options.mods_option
@options.json_option
def run_check_command(mods: ModPaths, as_json: bool) -> None:
    """Validate all content, and report every error with its file and field."""

    validation = ContentValidation(mods)
    for line in (*(f"Warning: {warning}" for warning in validation.warnings), *validation.errors):
        click.echo(line, err=True)
    if as_json:
        click.echo(json.dumps(validation.to_json()))
    elif not validation.errors:
        options.print_report({"errors": 0, **validation.counts}, as_json)
    if validation.errors:
        raise SystemExit(1)


@click.command("assets")
def run_assets_command() -> None:
    """Rebuild the atlas, pictures, fonts, audio and content manifest from their sources."""

    click.echo(
        f"Packed {build_atlas(ASSET_DIRECTORY, BUILT_ASSET_DIRECTORY)} sprites into {BUILT_ASSET_DIRECTORY}"
    )
    text_by_language = {name: "".join(load_strings((), name).values()) for name in list_languages()}
    subset_fonts(ASSET_DIRECTORY / "fonts", BUILT_ASSET_DIRECTORY / "fonts", text_by_language)
    audio.bake_audio(AUDIO_SOURCE_DIRECTORY, AUDIO_BUILD_DIRECTORY)
    write_file(MANIFEST_PATH, json.dumps(build_manifest(load_catalog()), indent=0).encode() + b"\n")
    click.echo("The fonts, the audio and the manifest of content are up to date")


@click.command("schemas")
@click.option("--out", type=options.DIRECTORY, required=True)
def run_schemas_command(out: Path) -> None:
    """Write a JSON Schema for each kind of content file."""

    for kind, schema in (schemas_by_kind := build_schemas()).items():
        write_file(out / f"{kind}.schema.json", json.dumps(schema, indent=2).encode() + b"\n")
    click.echo(f"Wrote {len(schemas_by_kind)} schemas to {out}")


COMMANDS = run_cast_command, run_check_command, run_assets_command, run_schemas_command
