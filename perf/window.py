"""Times the game in a real window: from launch to the title, and from saving a file to seeing it.

With no display, run it under `xvfb-run`.
"""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import time

import click

from game.core.paths import ASSET_DIRECTORY, DATA_DIRECTORY, SHADER_DIRECTORY

INSTRUMENTED_GAME_SCRIPT = """
from game.app.cli.main import main
from game.app.services.asset_reloader import AssetReloader
from game.app.services.ui_host import UiHost

def wrap_with_marker(method, marker):
    def call_and_print(service, *arguments):
        method(service, *arguments)
        if marker == "frame":
            service._device.wait_for_gpu()
        print(marker, flush=True)
    return call_and_print

AssetReloader.reload_files = wrap_with_marker(AssetReloader.reload_files, "reload")
UiHost.end_frame = wrap_with_marker(UiHost.end_frame, "frame")
main()
"""
RELOADED_FILES = {
    "shader": ("shaders/ground.frag", SHADER_DIRECTORY / "ground.frag"),
    "sprite": ("assets/sprites/hero.svg", next(ASSET_DIRECTORY.glob("sprites/**/hero.svg"))),
    "data": ("looks.json", DATA_DIRECTORY / "looks.json"),
}


def launch_game(home_directory: str, *options: str) -> subprocess.Popen[str]:
    command = [sys.executable, "-c", INSTRUMENTED_GAME_SCRIPT, "play", *options]
    return subprocess.Popen(
        command, env=os.environ | {"POTATO_HOME": home_directory}, stdout=subprocess.PIPE, text=True
    )


def wait_for_output(process: subprocess.Popen[str], *expected_lines: str) -> None:
    for expected_line in expected_lines:
        assert process.stdout
        next(line for line in process.stdout if line.strip() == expected_line)


@click.command(help=__doc__)
@click.option("--rounds", default=5, type=click.IntRange(min=1))
def main(rounds: int) -> None:
    seconds: dict[str, list[float]] = {name: [] for name in ("title", *RELOADED_FILES)}
    with TemporaryDirectory() as home_directory, TemporaryDirectory() as mod_directory:
        for _ in range(rounds):
            start_time = time()
            with launch_game(home_directory) as process:
                wait_for_output(process, "frame")
                seconds["title"].append(time() - start_time)
                process.kill()
        for name, _ in RELOADED_FILES.values():
            (Path(mod_directory) / name).parent.mkdir(parents=True, exist_ok=True)
        with launch_game(home_directory, "--mod", mod_directory, "--bot", "novice") as process:
            for round_number in range(rounds):
                for kind, (name, source) in RELOADED_FILES.items():
                    wait_for_output(process, *["frame"] * 90)
                    start_time = time()
                    (Path(mod_directory) / name).write_bytes(source.read_bytes() + b"\n" * round_number)
                    wait_for_output(process, "reload", "frame")
                    seconds[kind].append(time() - start_time)
            process.kill()
    for name, durations in seconds.items():
        click.echo(f"{name:<8}median {median(durations):.2f}   worst {max(durations):.2f} s")


if __name__ == "__main__":
    main()
