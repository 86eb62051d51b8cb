"""The rarity of a dropped card."""

from dataclasses import replace

import pytest

from game.campaign.commands import StartWave
from game.content.records.record import RARITIES
from game.content.records.waves import SpawnGroup, Wave
from game.sim.state.pools import Loot
from game.sim.state.tick_context import TickInput
from tests.support import GAME_CATALOG, create_game


@pytest.mark.parametrize(
    ("enemy", "rarity_count"),
    [("slime_basic", 1), ("toad", 1), ("bat_fast", 2), ("mole_brute", 3), ("boss_spider", 4)],
)
def test_dropped_card_is_within_the_rarity_limit_of_its_carrier(enemy, rarity_count):
    wave = Wave(wave_num=1, duration_sec=30, spawn_groups=(SpawnGroup(enemy_id=enemy, count=1),))
    game = create_game(catalog=replace(GAME_CATALOG, waves=(wave,) * 20))
    game.run.wave, game.run.stat_overrides["luck"] = 19, 200.0
    game.apply(StartWave())
    battle, rarities = game.run.battle, set()
    assert battle.spawn_schedule.prize.tolist() == [Loot.CARD]
    for _ in range(60):
        hero = battle.player.hero
        battle.pickups.add(1, loot=Loot.CARD, value=1, x=hero.x, y=hero.y, expiry_tick=999)
        game.apply(TickInput())
        rarities.add(GAME_CATALOG.cards[game.run.card_pickup.id].rarity)
    assert rarities == set(RARITIES[:rarity_count])
