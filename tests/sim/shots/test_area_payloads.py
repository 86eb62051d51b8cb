import pytest

from tests.support import BattleHarness


def fire_at_dummy(deck_text):
    harness = BattleHarness()
    harness.spawn_enemies(160, kind="dummy")
    harness.fire_deck(deck_text)
    return harness.run_ticks(70)


@pytest.mark.parametrize("trigger", ["on_hit", "on_expire"])
@pytest.mark.parametrize("card", ["meteor", "tremor", "thunderclap", "rain_cloud"])
def test_area_payload_damages_releasing_enemy(trigger, card):
    assert fire_at_dummy(f"dart {trigger} {card}").get_hit_damages(card=card)


@pytest.mark.parametrize("card", ["slow_dart", "fireball"])
def test_projectile_payload_ignores_releasing_enemy(card):
    assert not fire_at_dummy(f"dart on_hit {card}").get_hit_damages(card=card)


def test_area_payload_of_timer_keeps_flying():
    harness = BattleHarness()
    harness.fire_deck("dart on_timer meteor")
    assert harness.run_ticks(25).count_shots("meteor") == 1
