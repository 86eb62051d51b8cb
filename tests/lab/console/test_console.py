import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.campaign import commands as c
from game.campaign.builds.builds import extract_build
from game.campaign.builds.codes import decode_build
from game.campaign.persistence.snapshot import compute_digest
from game.lab.console.commands import CONSOLE_COMMANDS, SpeedRequest
from game.lab.console.interpreter import Console
from game.lab.replay.playback import ReplayPlayback
from game.lab.replay.recording import ReplayRecorder
from game.lab.sandbox.room import LabRoom
from game.sim.state.tick_context import TickInput
from tests.support import GAME_CATALOG, SCHEDULED_CATALOG, create_game


def create_battle_console():
    console = Console(ReplayRecorder(create_game(catalog=SCHEDULED_CATALOG)))
    console.host.apply(c.StartWave())
    return console, console.host.game.run


def submit_lines(console, *lines):
    for line in lines:
        request = console.submit_line(line)
        assert console.log[-1].kind == "reply", console.log[-1].text
    return request


def advance_ticks(console, tick_count):
    for _ in range(tick_count):
        if console.host.game.run.phase in ("intro", "wave", "result", "shop"):
            console.host.apply(TickInput())


def test_cheats_apply_immediately_unrank_run_and_replay():
    console, run = create_battle_console()
    submit_lines(console, "/help", "/stat luck", "/code", "/speed")
    assert run.is_ranked
    submit_lines(
        console, "/add_perk compost 3", "REMOVE_PERK compost", "/add_perk damage", "/set_stat move_speed 333"
    )
    submit_lines(
        console, "/add_card gust@2", "/add_core firefly", "/wand 3 almanac set:r2:7 - pebble", "/gold 77"
    )
    submit_lines(
        console, "/remove_core 2", "/remove_card spark_bolt", "/consumable espresso", "/spawn_enemy toad 9"
    )
    advance_ticks(console, 70)
    battle = run.battle
    assert (run.passives, run.upgrades, run.gold, run.is_ranked) == ({"compost": 2}, {"damage": 1}, 77, False)
    assert (battle.player.stats["move_speed"], battle.player.stats["max_health"]) == (
        333,
        console.host.game.stats["max_health"],
    )
    assert [wand.cards for wand in extract_build(run).wands] == [
        ("-", "pebble", "gust@2"),
        ("set:r2:7", "-", "pebble"),
    ]
    assert ([wand.deck for wand in battle.player.wands], len(battle.enemies)) == (run.decks, 9)
    submit_lines(console, "/cleanse pebble", "/cleanse", "/kill_all", "/set_stat move_speed")
    advance_ticks(console, 1)
    assert (run.statistics.kill_count, run.stat_overrides) == (9, {})
    submit_lines(console, "/preset tank", "/wave 12")
    assert (run.phase, run.wave, decode_build(GAME_CATALOG, submit_lines(console, "/code").text)) == (
        "shop",
        12,
        GAME_CATALOG.get_preset_build("tank"),
    )
    assert ReplayPlayback(console.host.to_bytes(), GAME_CATALOG).find_divergence() is None


def test_cheat_preserves_wave_scaling_and_rng_state():
    console = Console(ReplayRecorder(create_game()))
    submit_lines(console, "/wave 9")
    console.host.apply(c.StartWave())
    run = console.host.game.run
    before = run.battle.player.stats["enemy_health"], run.drop_rng.serialize()
    submit_lines(console, "/add_perk compost")
    assert (run.battle.player.stats["enemy_health"], run.drop_rng.serialize()) == before


def test_god_mode_lasts_until_disabled():
    console, run = create_battle_console()
    submit_lines(console, "/god_mode", "/set_stat enemy_damage 1000", "/spawn_enemy bat_fast 200")
    advance_ticks(console, 400)
    assert run.battle.player.hero.health == run.battle.player.stats["max_health"]
    submit_lines(console, "/god_mode off")
    advance_ticks(console, 300)
    assert run.phase == "died"


@pytest.mark.parametrize("wave", [1, 5])
def test_end_wave_ends_normal_and_boss_waves(wave):
    console = Console(ReplayRecorder(create_game()))
    submit_lines(console, f"/wave {wave}")
    console.host.apply(c.StartWave())
    advance_ticks(console, 100)
    submit_lines(console, "/end_wave")
    advance_ticks(console, 1)
    assert console.host.game.run.phase == "result"


def test_speed_returns_request_and_unranks_run():
    console, run = create_battle_console()
    assert (submit_lines(console, "/speed 0.25"), run.is_ranked) == (SpeedRequest(0.25), False)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("/ad_perk compost", "Did you mean 'add_perk'"),
        ("/add_perk compots", "Did you mean 'compost'"),
        ("/add_perk", "/add_perk PERK [COUNT]"),
        ("/kill_all now", "/kill_all"),
        ("/set_stat crit nan", "from 0 to 1"),
        ("/gold 1.5", "whole number"),
        ("/add_card pebble@9", "not how that card is written"),
        ("/add_card pebble 3", "no empty slot"),
        ("/wand 1 firefly gust gust gust gust gust", "doesn't fit"),
        ("/remove_core 1", "at least one core"),
        ("/spawn_enemy toad", "only during a wave"),
        ("/dummies 3", "only in the lab"),
        ("/build POTato", "mistyped"),
    ],
)
def test_invalid_command_reports_error_and_keeps_state(line, message):
    console = Console(ReplayRecorder(create_game()))
    console.submit_line(line)
    assert console.log[-1].kind == "error"
    assert message in console.log[-1].text
    assert compute_digest(console.host.game.run) == compute_digest(create_game().run)


@pytest.mark.parametrize(
    "cheat",
    [
        c.SetPerk("passive", "x", 1),
        c.SetGold(-1),
        c.GoToWave(0),
        c.RemoveCore(7),
        c.SetWand(2, "firefly", ()),
    ],
)
def test_game_rejects_invalid_cheat(cheat):
    game = create_game()
    with pytest.raises(c.CommandRejectedError):
        game.apply(cheat)
    assert compute_digest(game.run) == compute_digest(create_game().run)


def test_console_provides_completion_history_and_help():
    console = Console(LabRoom(GAME_CATALOG))
    assert console.complete_line("/add_c") == ("/add_c", ["add_card", "add_core"])
    assert console.complete_line("sp").line == "/sp"
    assert console.complete_line("/spa").line == "/spawn_enemy "
    assert (
        console.complete_line("/wand 1 sprout pebble lightn").line == "/wand 1 sprout pebble chain_lightning "
    )
    assert console.complete_line("/reset ").options == []
    assert console.get_usage_hint("/resist f").endswith("PERCENT")
    submit_lines(console, "/dummies 4", "/resist fire 50", "/resist fire 50")
    recalled = [
        console.recall_previous("/dra"),
        console.recall_previous(""),
        console.recall_previous(""),
        console.recall_next(""),
    ]
    assert recalled == ["/resist fire 50", "/dummies 4", "/dummies 4", "/resist fire 50"]
    assert console.recall_next("") == "/dra"
    assert all(GAME_CATALOG.text(f"CONSOLE_HELP_{command_name.upper()}") for command_name in CONSOLE_COMMANDS)


@given(st.data(), st.booleans())
def test_arbitrary_input_never_raises(data, in_lab):
    console = Console(LabRoom(GAME_CATALOG)) if in_lab else create_battle_console()[0]
    for _ in range(4):
        line = data.draw(st.sampled_from([*CONSOLE_COMMANDS, "help", ""])) + " "
        for _ in range(data.draw(st.integers(0, 3))):
            completions = console.complete_line(line).options or ["1", "2", "3", "-", "40", "inf"]
            line += data.draw(st.sampled_from(completions) | st.text(max_size=3)) + " "
        digest_before = compute_digest(console.host.game.run)
        console.submit_line(line)
        response = console.log[-1]
        assert response.kind in ("reply", "error") and response.text
        if response.kind == "error":
            assert compute_digest(console.host.game.run) == digest_before
        if console.host.game.run.battle:
            advance_ticks(console, 2)
