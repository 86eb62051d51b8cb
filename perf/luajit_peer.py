"""Measures the time limit of a worst-case tick: LuaJIT's `horde` tick at 250,000 and 25,000."""

import json
import subprocess
from pathlib import Path

import click

LIMIT_COMMAND = [
    "luajit",
    str(Path(__file__).resolve().parent / "peers" / "horde.lua"),
    "250000",
    "25000",
    "120",
]

limit_option = click.option(
    "--limit-ms",
    type=click.FloatRange(min=0, min_open=True),
    help="The time limit of a tick. Default: LuaJIT's `horde` tick at 250,000 and 25,000.",
)


def measure_limit_ms() -> float:
    return float(json.loads(subprocess.check_output(LIMIT_COMMAND))["tick_ms"])
