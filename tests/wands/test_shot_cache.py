from random import Random

from game.content.records.cards import Action, Modifier
from game.content.records.stats import STATS, compute_stats
from game.wands.shot_cache import MAX_SHOTS_PER_CACHE, get_shot_cache
from game.wands.shots import create_shot
from game.wands.tiers import get_card_at_tier
from tests.support import GAME_CATALOG

ACTIONS = [card for card in GAME_CATALOG.cards if isinstance(card, Action) and not card.minion]
MODIFIERS = [card for card in GAME_CATALOG.cards if isinstance(card, Modifier)]


def test_cached_shots_equal_new_shots_after_any_input_changes():
    rng, stats = Random(1), compute_stats(GAME_CATALOG.stats)
    for _ in range(500):
        stats[rng.choice(STATS)] = rng.choice((1.0, 2.0))
        action = get_card_at_tier(GAME_CATALOG, rng.choice(ACTIONS[:2]).id, rng.choice((1, 2)))
        modifiers, global_modifiers = (tuple(rng.sample(MODIFIERS[:2], rng.randrange(2))) for _ in range(2))
        power = rng.choice((1, 3))
        cache = get_shot_cache(GAME_CATALOG, stats, [card.id for card in global_modifiers], power)
        expected = create_shot(GAME_CATALOG, action, global_modifiers + modifiers, power, stats)
        assert cache.get_shot(action, modifiers) == expected


def test_cache_distinguishes_temporary_modifiers_beyond_its_capacity():
    stats = compute_stats(GAME_CATALOG.stats)
    cache = get_shot_cache(GAME_CATALOG, stats, (), 1)
    for damage in range(MAX_SHOTS_PER_CACHE + 10):
        modifiers = (MODIFIERS[0].model_copy(update={"add": {"damage": damage}}),)
        assert cache.get_shot(ACTIONS[0], modifiers) == create_shot(
            GAME_CATALOG, ACTIONS[0], modifiers, 1, stats
        )


def test_equal_stats_share_shots():
    caches = (get_shot_cache(GAME_CATALOG, compute_stats(GAME_CATALOG.stats), (), 1) for _ in range(2))
    first_shot, second_shot = (cache.get_shot(ACTIONS[0], ()) for cache in caches)
    assert first_shot is second_shot
