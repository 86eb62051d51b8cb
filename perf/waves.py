"""Times the frames of real waves with `stress wave`, using the builds of one run by the skilled bot."""

import json
import subprocess
import sys
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage

import click

BUILD_CODES: dict[str, str] = json.loads(Path(__file__).with_name("builds.json").read_bytes())
"""Build codes by wave, as `potato sim --json` lists them."""


@click.command(help=__doc__)
@click.option(
    "--wave", "waves", type=click.Choice(list(BUILD_CODES)), multiple=True, default=list(BUILD_CODES)
)
@click.option("--size", default="1280x720", show_default=True)
@click.option("--quality", default="auto", show_default=True)
@click.option("--ticks", "tick_count", default=240, show_default=True, help="The busiest are timed.")
def main(waves: tuple[str, ...], size: str, quality: str, tick_count: int) -> None:
    for wave in waves:
        command = [sys.executable, "-m", "game", "stress", "wave", "--headless", "--json", f"--wave={wave}"]
        command += (
            f"--build={BUILD_CODES[wave]}",
            f"--size={size}",
            f"--quality={quality}",
            f"--ticks={tick_count}",
        )
        report = json.loads(subprocess.check_output(command))
        timings = ", ".join(
            f"{name} {report[f'{name}_ms']:.1f} (99% {report[f'{name}_p99_ms']:.1f})"
            for name in ("tick", "cpu", "frame")
        )
        click.echo(
            f"wave {wave}: {report['enemies']:.0f} enemies, {report['bullets']:.0f} shots; {timings} ms; "
            f"{report['quality']} quality; {getrusage(RUSAGE_CHILDREN).ru_maxrss / 1024:.0f} MB so far"
        )


if __name__ == "__main__":
    main()
