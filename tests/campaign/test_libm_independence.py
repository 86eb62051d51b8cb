"""The state does not depend on the last bit of the platform's transcendental functions."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import game

PACKAGE = Path(game.__file__).parent
TRANSCENDENTAL = {
    "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "arcsin", "arccos", "arctan", "arctan2", "sinh",
    "cosh", "tanh", "hypot", "dist", "cbrt", "pow", "power", "float_power", "exp", "exp2", "expm1", "log",
    "log2", "log10", "log1p", "geomspace", "logspace", "angle", "linalg",
}  # fmt: skip

# The functions are replaced before the game is imported, so that module constants are affected too.
PLAY_SCRIPT = """
import math, sys
import numpy as np

def perturb(module, name):
    function = getattr(module, name)
    def call_perturbed(*arguments):
        result = function(*arguments)
        # An exact zero is the same on every platform.
        return np.nextafter(result, np.where(result == 0, result, float(sys.argv[1])))
    setattr(module, name, call_perturbed)

if sys.argv[1] != "exact":
    for name in ("sin", "cos", "tan", "atan2", "hypot", "pow", "exp", "log"):
        perturb(math, name)
    for name in ("sin", "cos", "tan", "arctan2", "hypot", "power", "exp", "log"):
        perturb(np, name)

from game.campaign.game import Game, RunConfig
from game.campaign.persistence.snapshot import compute_digest
from game.content.records.builds import Build, WandDefinition
from game.content.loading.loader import load_catalog
from game.lab.bots.policies import BOTS, play_waves
from game.sim.shots.movement import SWAY_ANGLE_DELTAS

catalog = load_catalog()
swaying = next(card.id for card in catalog.cards if card.kind == "modifier" and "sway" in card.add)
build = Build(wands=(WandDefinition(core="sprout", cards=(swaying, "seed_fan", "leaf_guard", "guard_bee")),))
game = Game.start(catalog, RunConfig(3, build=build))
play_waves(game, BOTS["skilled"](3), 1, should_stop=lambda _: game.run.statistics.elapsed_ticks >= 900)
print(game.run.statistics.kill_count, compute_digest(game.run), SWAY_ANGLE_DELTAS.tobytes().hex())
"""


def play_with_libm(rounding):
    """Run `PLAY_SCRIPT` and return its output.

    `rounding` is "exact", or the limit towards which every result moves by one ulp.
    """
    command = [sys.executable, "-c", PLAY_SCRIPT, rounding]
    return subprocess.run(command, cwd=PACKAGE.parent, capture_output=True, text=True, check=True).stdout


@pytest.mark.slow
def test_digest_is_unchanged_by_one_ulp_errors():
    expected = play_with_libm("exact")
    assert int(expected.split()[0]) > 0
    assert play_with_libm("inf") == expected


def find_transcendentals(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        match node:
            case ast.Attribute(value=ast.Name(id="np" | "math"), attr=name) if name in TRANSCENDENTAL:
                yield name
            case ast.ImportFrom(module="math" | "numpy", names=aliases):
                yield from (alias.name for alias in aliases if alias.name in TRANSCENDENTAL)
            case ast.Call(func=ast.Name(id="pow")):
                yield "pow"
            case ast.BinOp(op=ast.Pow(), left=ast.Constant(value=int()), right=ast.Constant(value=int())):
                pass
            case ast.BinOp(op=ast.Pow()) | ast.AugAssign(op=ast.Pow()):
                yield "**"


@pytest.mark.parametrize(
    ("package", "expected"),
    [
        # `direction` rounds them to float32.
        ("core", {"vectors.py": {"sin", "cos"}}),
        # The angle goes only into a `WandFireEvent` event.
        ("sim", {"firing.py": {"atan2"}}),
        ("content", {}),
        ("wands", {}),
        # No rule reads the camera.
        ("campaign", {"camera_framing.py": {"exp"}}),
    ],
)
def test_rules_use_only_audited_transcendentals(package, expected):
    found = {path.name: set(find_transcendentals(path)) for path in (PACKAGE / package).rglob("*.py")}
    assert {name: functions for name, functions in found.items() if functions} == expected
