import json

import pytest

from game.app import launch as launch_module
from game.app.launch import LaunchOptions, launch_game
from game.app.platform.controls import Controls
from game.app.services.mods import load_mods
from game.campaign.game import RunConfig
from game.content.loading.loader import load_catalog
from game.content.loading.reader import ContentError
from tests.app.cli.test_cli import run_cli
from tests.support import write_mod

GAME = load_catalog()
PEBBLE = GAME.cards["pebble"].model_dump(mode="json")
SPRITE_MOD = {"assets/sprites/rock.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>'}
SPRITE_DEPENDENT_MOD = {"cards.json": [PEBBLE | {"sprite": "rock"}]}
INVALID_MOD = {"enemies.json": "{"}
VALID_MOD = {"rules.json": {"shop": {"starting_gold": 99}}}


def install_mods(home_directory, **mods):
    for name, files in mods.items():
        write_mod(home_directory / "mods" / name, files)


def get_mod_names(load_result):
    return [mod.name for mod in load_result.mods], [mod.directory.name for mod in load_result.skipped]


@pytest.mark.parametrize(
    ("file", "content", "expected"),
    [
        ("cards.json", "{", "not valid JSON"),
        ("cards.json", [PEBBLE | {"element": "cheese"}], "unknown element 'cheese'"),
        ("cards.json", [0] * 5001, "limit of 5,000 items"),
        ("locale/de.po", 'msgid "A"\nmsgstr "b', "double quote"),
        ("assets/sprites/a.svg", "<svg", "not a readable SVG"),
        ("assets/pictures/a.svg", "<svg", "not a readable SVG"),
        ("assets/audio/sounds/a.json", {"a": {"bus": "ui", "file": "b.wav"}}, "unknown file 'b.wav'"),
        ("shaders/sprite.frag", "#version 330\nvoid main() { oops }", "line 2"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
@pytest.mark.usefixtures("offscreen")
def test_installed_mod_with_error_is_skipped(home_directory, file, content, expected):
    install_mods(home_directory, a={file: content}, b=VALID_MOD)
    load_result = load_mods()
    assert get_mod_names(load_result) == (["b"], ["a"])
    assert load_result.catalog.rules.shop.starting_gold == 99
    assert load_result.skipped[0].error.file == home_directory / "mods" / "a" / file
    assert expected in load_result.skipped[0].reason


def test_mod_may_depend_on_later_mod(home_directory):
    install_mods(home_directory, a=SPRITE_DEPENDENT_MOD, b=INVALID_MOD, c=SPRITE_MOD)
    assert get_mod_names(load_mods()) == (["a", "c"], ["b"])


def test_mod_that_depends_on_skipped_mod_is_skipped(home_directory):
    install_mods(home_directory, a=SPRITE_DEPENDENT_MOD, b=SPRITE_MOD | INVALID_MOD, c=VALID_MOD)
    load_result = load_mods()
    assert get_mod_names(load_result) == (["c"], ["a", "b"])
    assert "unknown sprite 'rock'" in load_result.skipped[0].reason


def test_mod_that_invalidates_game_record_is_skipped(home_directory):
    hero = next(hero for hero in GAME.heroes if len(hero.deck or ()) > 1)
    install_mods(
        home_directory, a=VALID_MOD, b={"cores.json": [build_one_slot_core(hero.core)]}, c=SPRITE_MOD
    )
    assert get_mod_names(load_mods()) == (["a", "c"], ["b"])


def build_one_slot_core(core_id):
    return {"id": core_id, "sprite": "core", "slots": 1, "delay_sec": 1}


def test_mod_that_conflicts_only_with_skipped_mod_is_loaded(home_directory):
    hero = next(hero for hero in GAME.heroes if len(hero.deck or ()) > 1)
    heroes = [record.model_dump(mode="json") for record in GAME.heroes]
    install_mods(
        home_directory, a={"heroes.json": heroes}, b={"cores.json": [build_one_slot_core(hero.core)]}
    )
    assert get_mod_names(load_mods()) == (["a"], ["b"])


def test_named_mod_with_error_is_rejected(home_directory, tmp_path, capsys):
    install_mods(home_directory, a=VALID_MOD, b=INVALID_MOD)
    with pytest.raises(ContentError, match="unknown sprite 'rock'"):
        load_mods([write_mod(tmp_path / "named", SPRITE_DEPENDENT_MOD)], should_warn=True)
    assert capsys.readouterr().err.count("skipped the mod") == 1
    with pytest.raises(ContentError, match="not valid JSON"):
        load_mods([home_directory / "mods" / "b"])


def test_replay_verify_warns_and_continues(home_directory, tmp_path):
    run_cli("sim", "--bot", "idle", "--waves", 1, "--record", tmp_path / "a.replay")
    install_mods(home_directory, broken=INVALID_MOD)
    result = run_cli("replay", tmp_path / "a.replay", "--verify", "--json")
    assert json.loads(result.stdout)["verified"]
    assert "broken: enemies.json: line 1, column 2" in result.stderr


def test_launch_shows_notice_and_watches_loaded_mods(home_directory, offscreen, monkeypatch):
    install_mods(home_directory, broken={"locale/de.po": 'msgid "A'}, valid=VALID_MOD)
    apps = []

    class WindowStub:
        controls = Controls()

    def run_one_frame(title, size, create_application):
        apps.append(app := create_application(offscreen.device, WindowStub()))
        app.run_frame(1 / 60)
        return app

    monkeypatch.setattr(launch_module, "run_in_window", run_one_frame)
    launch_game(LaunchOptions(RunConfig(1), [], None, language="de"))
    ((text, _),) = apps[0].app_context.ui_host.toasts.pending_messages
    assert text.startswith("The mod broken was not loaded.")
    assert "de.po: line 1" in text
    assert apps[0].app_context.assets.watched_directories[-1] == home_directory / "mods" / "valid"
