"""Times each non-interactive command, including start-up, on a small and a large input."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import click

from game.core.paths import ASSET_DIRECTORY, DATA_DIRECTORY, SHADER_DIRECTORY

MOD_CARD_COUNT, MOD_SPRITE_COUNT, DECK_COUNT = 2000, 100, 5000
COMMANDS = {
    "help": ("--help", "sweep --help"),
    "cast": ("cast pebble", "cast --batch decks.txt"),
    "check": ("check", "check --mod mod"),
    "schemas": ("schemas --out schemas",),
    "encode": ("build encode --preset tank", "build encode --preset tank --mod mod"),
    "decode": ("build decode {code}", "build decode {code} --mod mod"),
    "dps": ("build dps {code} --seconds 3", "build dps {code} --dummies 100 --seconds 60"),
    "sim": ("sim --waves 1", "sim --waves 5"),
    "replay": ("replay 1.replay --verify", "replay 5.replay --verify"),
    "sweep": ("sweep --runs 1 --waves 1 --out {output}", "sweep --runs 8 --waves 2 --out {output}"),
    "stress": ("stress horde --bullets 1000 --enemies 100 --no-render", "stress horde --no-render"),
    "shot": ("shot title --out a.png", "shot wave --wave 5 --size 1920x1080 --mod mod --out a.png"),
}


def run_cli(arguments: str, directory: Path) -> str:
    command = [sys.executable, "-m", "game", *shlex.split(arguments)]
    environment = os.environ | {"POTATO_HOME": str(directory / "home")}
    return subprocess.check_output(command, cwd=directory, env=environment, text=True)


def write_inputs(directory: Path) -> None:
    cards = [
        card for file in sorted(DATA_DIRECTORY.glob("cards/*.json")) for card in json.loads(file.read_bytes())
    ]
    mod_cards = [cards[n % len(cards)] | {"id": f"card_{n}"} for n in range(MOD_CARD_COUNT)]
    decks = (
        [cards[n * stride % len(cards)]["id"] for stride in (1, 3, 7, 11, 13)] for n in range(DECK_COUNT)
    )
    sprites = sorted(ASSET_DIRECTORY.glob("sprites/**/*.svg"))[:MOD_SPRITE_COUNT]
    source_files = {f"mod/assets/sprites/{file.name}": file for file in sprites}
    source_files |= {
        f"mod/assets/audio/sounds/{file.name}": file for file in ASSET_DIRECTORY.glob("audio/sounds/*")
    }
    source_files["mod/shaders/ground.frag"] = SHADER_DIRECTORY / "ground.frag"
    texts = {name: file.read_text(encoding="utf-8") for name, file in source_files.items()} | {
        "decks.txt": "\n".join(map(" ".join, decks)),
        "mod/cards.json": json.dumps(mod_cards),
        "mod/locale/en.po": "".join(
            f'msgid "SPELL_CARD_{n}_NAME"\nmsgstr "{n}"\n' for n in range(MOD_CARD_COUNT)
        ),
    }
    for name, text in texts.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text, encoding="utf-8")
    for waves in (1, 5):
        run_cli(f"sim --waves {waves} --record {waves}.replay", directory)


def time_command(arguments: str, directory: Path, build_code: str) -> float:
    with TemporaryDirectory(dir=directory) as output_directory:
        start_time = perf_counter()
        run_cli(arguments.format(code=build_code, output=Path(output_directory).name), directory)
        return perf_counter() - start_time


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(COMMANDS)))
@click.option(
    "--rounds", default=3, type=click.IntRange(min=1), help="Repetitions; the minimum time is reported."
)
def main(names: tuple[str, ...], rounds: int) -> None:
    with TemporaryDirectory() as temporary_directory:
        write_inputs(directory := Path(temporary_directory))
        build_code = run_cli("build encode --preset proc_machine", directory).strip()
        for arguments in (command_line for name in names or COMMANDS for command_line in COMMANDS[name]):
            min_seconds = min(time_command(arguments, directory, build_code) for _ in range(rounds))
            click.echo(f"{min_seconds:6.2f} s  {arguments}")


if __name__ == "__main__":
    main()
