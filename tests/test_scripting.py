"""The public API: its manual, its agreement with the command line, and its errors."""

import inspect
import json
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from game import scripting
from game.scripting import (
    BattleSimulation,
    RunController,
    UserError,
    cast_deck,
    create_build_code,
    load_content,
    measure_dps,
)
from tests.cli import invoke_cli

ROOT = Path(__file__).parents[1]
EXAMPLE_MOD = ROOT / "examples" / "angry_radish"
MANUAL = (ROOT / "docs" / "scripting.md").read_text(encoding="utf-8")
CODE_BLOCKS = re.findall(r"^```\w*\n(.*?)^```", MANUAL, re.DOTALL | re.MULTILINE)
CONTENT = load_content()
BUILD_CODE = create_build_code(CONTENT, "fireball")


@pytest.mark.parametrize("code", CODE_BLOCKS, ids=range(len(CODE_BLOCKS)))
def test_manual_code_block_passes_its_assertions(code, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLE_MOD, tmp_path / "mod"))
    (path := Path("block.py").resolve()).write_text(code, encoding="utf-8")
    assert "assert " in code
    for name, function in runpy.run_path(str(path)).items():
        if name.startswith("test_"):
            function()


def test_manual_quotes_example_test_file():
    assert (EXAMPLE_MOD / "test_angry_radish.py").read_text(encoding="utf-8") in CODE_BLOCKS


def test_public_names_are_exported_and_documented():
    defined = {
        name: value
        for name, value in vars(scripting).items()
        if getattr(value, "__module__", None) == scripting.__name__ and not name.startswith("_")
    }
    assert {*defined, "UserError"} == set(scripting.__all__)
    members = [name for value in defined.values() if inspect.isclass(value) for name in vars(value)]
    methods = [name for name in members if hasattr(RunController, name) or hasattr(BattleSimulation, name)]
    assert [name for name in (*defined, *methods) if name[0] != "_" and name not in MANUAL] == []


def test_import_loads_no_graphics_audio_or_plotting_library():
    program = "import sys, game.scripting, game.lab.sweep.report; print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split())
    assert "game.scripting" in modules
    assert not modules & {"moderngl", "sdl2", "soundfile", "matplotlib", "game.app"}


def test_cast_deck_matches_cast_command():
    cards = "coin_flip gust pebble on_hit spark_bolt"
    output = invoke_cli("cast", "--core", "lab_linear", "--casts", 8, "--json", cards).stdout
    expected = [
        [(shot["card"], shot["damage"], len(shot.get("on_hit", ()))) for shot in cast["shots"]]
        for cast in json.loads(output)["casts"]
    ]
    casts = cast_deck(CONTENT, cards, cast_count=8)
    assert [[(s.card, s.damage, len(s.payload)) for s in cast.shots] for cast in casts] == expected
    assert len({cast.shots for cast in casts}) > 1


def test_measure_dps_matches_build_command():
    options = "--seconds", 3, "--dummies", 4, "--armour", 2, "--distance", 90, "--json"
    expected = json.loads(invoke_cli("build", "dps", BUILD_CODE, *options).stdout)["dps"]
    report = measure_dps(CONTENT, BUILD_CODE, seconds=3, dummy_count=4, armour=2, distance=90)
    assert round(report.dps, 2) == expected > 0


def test_bot_run_matches_sim_command():
    expected = json.loads(invoke_cli("sim", "--seed", 3, "--waves", 1, "--bot", "novice", "--json").stdout)
    run = RunController(CONTENT, seed=3)
    run.play_waves(1, bot="novice")
    assert run.compute_digest() == expected["digest"]


def test_shop_commands_change_status():
    run = RunController(CONTENT, build_code=BUILD_CODE)
    assert run.get_build_code() == BUILD_CODE
    run.execute_console_command("/gold 100")
    offer = run.get_status().offers[0]
    run.buy_offer(0)
    run.move_card((None, 0), (0, 1))
    status = run.get_status()
    assert (status.wands[0][:3], status.gold) == (("fireball", offer.id, None), 100 - offer.price)
    run.sell_card((0, 0))
    run.reroll_offers()
    assert (run.get_status().wands[0][0], all(run.get_status().offers)) == (None, True)


def test_advance_ticks_stops_when_battle_ends():
    run = RunController(CONTENT)
    run.start_wave()
    while run.get_status().phase == "intro":
        run.advance_ticks()
    run.execute_console_command("/end_wave")
    run.advance_ticks(10_000)
    assert run.get_status().phase == "upgrade"
    run.pick_upgrade(0)
    assert (run.get_status().phase, run.get_status().wave) == ("shop", 2)


def test_killed_enemy_is_not_listed():
    battle = BattleSimulation(CONTENT, "pebble")
    battle.spawn_enemy("dummy", 100, health=1)
    survivor_id = battle.spawn_enemy("dummy", -1500, 20)
    battle.advance_ticks(60)
    assert [(e.instance_id, e.x, e.y) for e in battle.list_enemies()] == [(survivor_id, -1500, 20)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: load_content("no_such_mod"), "no_such_mod does not exist"),
        (lambda: cast_deck(CONTENT, "pebbel"), "unknown card 'pebbel'"),
        (lambda: cast_deck(CONTENT, "pebble", cast_count=0), "cast_count must be"),
        (lambda: create_build_code(CONTENT, "pebble " * 30, core="sprout"), "has 30 cards"),
        (lambda: measure_dps(CONTENT, BUILD_CODE, seconds=0), "seconds must be"),
        (lambda: measure_dps(CONTENT, BUILD_CODE, distance=5), "distance is 5"),
        (lambda: BattleSimulation(CONTENT, stats={"crti": 0}), "unknown stat 'crti'"),
        (lambda: BattleSimulation(CONTENT).spawn_enemy("dummy", float("nan")), "x must be"),
        (lambda: RunController(CONTENT).advance_ticks(), "rejected in phase 'shop'"),
        (lambda: RunController(CONTENT).buy_offer(-1), "rejected"),
        (lambda: RunController(CONTENT).sell_card((5, 0)), "rejected"),
        (lambda: RunController(CONTENT).play_waves(1, bot="expert"), "got 'expert'"),
        (lambda: RunController(CONTENT).execute_console_command("/gold"), "/gold AMOUNT"),
        (lambda: RunController.load_snapshot(CONTENT, "no_such_file"), "cannot read"),
    ],
)
def test_invalid_argument_raises_user_error(call, message):
    with pytest.raises(UserError, match=message):
        call()
