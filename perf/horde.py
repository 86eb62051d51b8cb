"""Runs `horde` beside its peers in C, LuaJIT and GDScript, and prints the ratios.

Needs `cc`, `luajit` and `godot3-server` (on Debian: apt install gcc luajit godot3-server).
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click

from game.core.parallel import get_thread_count

PEERS_DIRECTORY = Path(__file__).resolve().parent / "peers"
SIZES = (2_000, 1_000), (20_000, 2_000), (250_000, 25_000), (1_000_000, 100_000)
TICK_COUNT = "120"
MAX_GDSCRIPT_BULLETS = 20_000
"""Above this, one GDScript run takes most of a minute."""


def run_benchmark(command: list[str], directory: str) -> tuple[float, float]:
    """Return the CPU frame of a drawn run or else the tick, in ms, and the hits per tick."""
    output = subprocess.run(command, cwd=directory, capture_output=True, text=True, check=True).stdout
    report = json.loads(next(line for line in output.splitlines() if line.startswith("{")))
    return report.get("cpu_ms", report["tick_ms"]), report["hits_per_tick"]


def build_game_commands(bullet_count: int, enemy_count: int, should_draw: bool) -> dict[str, list[str]]:
    command = [sys.executable, "-m", "game", "stress", "horde", "--json", f"--ticks={TICK_COUNT}"]
    command += f"--bullets={bullet_count}", f"--enemies={enemy_count}"
    commands = {
        f"tick, {count} thread{'s' * (count > 1)}": [*command, "--no-render", f"--threads={count}"]
        for count in (1, get_thread_count())
    }
    return commands | ({"CPU frame": [*command, "--headless"]} if should_draw else {})


def build_peer_commands(executable_path: Path, bullet_count: int, enemy_count: int) -> dict[str, list[str]]:
    counts = [str(bullet_count), str(enemy_count), TICK_COUNT]
    commands = {
        "C": [str(executable_path), *counts],
        "LuaJIT": ["luajit", str(PEERS_DIRECTORY / "horde.lua"), *counts],
    }
    if bullet_count <= MAX_GDSCRIPT_BULLETS:
        commands["GDScript"] = ["godot3-server", "-s", str(PEERS_DIRECTORY / "horde.gd"), *counts]
    return commands


@click.command(help=__doc__)
@click.option(
    "--rounds", default=3, type=click.IntRange(min=1), help="Repetitions; the median time is reported."
)
@click.option("--size", "sizes", type=(int, int), multiple=True, metavar="BULLETS ENEMIES")
@click.option("--draw", "should_draw", is_flag=True, help="Also time the CPU frame. Slow without a GPU.")
def main(rounds: int, sizes: tuple[tuple[int, int], ...], should_draw: bool) -> None:
    if missing := [tool for tool in ("cc", "luajit", "godot3-server") if not shutil.which(tool)]:
        raise click.ClickException(f"{', '.join(missing)} not found: apt install gcc luajit godot3-server")
    # Godot writes logs to its working directory.
    with TemporaryDirectory() as directory:
        executable_path = Path(directory) / "horde"
        flags = ["-O3", "-march=native", "-ffast-math"]
        subprocess.run(["cc", *flags, PEERS_DIRECTORY / "horde.c", "-lm", "-o", executable_path], check=True)
        for bullet_count, enemy_count in sizes or SIZES:
            peer_commands = build_peer_commands(executable_path, bullet_count, enemy_count)
            command_lines = build_game_commands(bullet_count, enemy_count, should_draw) | peer_commands
            # Interleave the runs, so that system noise affects all implementations equally.
            runs = [
                {name: run_benchmark(command, directory) for name, command in command_lines.items()}
                for _ in range(rounds)
            ]
            median_ms = {name: median(run[name][0] for run in runs) for name in command_lines}
            click.echo(f"\n{bullet_count:,} bullets, {enemy_count:,} enemies")
            for name, ms in median_ms.items():
                peers = () if name in peer_commands else peer_commands
                ratios = "".join(f"{ms / median_ms[peer]:8.3f}x {peer}" for peer in peers)
                click.echo(f"  {name:<17}{ms:8.3f} ms {runs[0][name][1]:7.0f} hits a tick{ratios}")


if __name__ == "__main__":
    main()
