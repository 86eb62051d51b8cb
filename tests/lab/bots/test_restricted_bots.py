import pytest

from game.campaign.commands import StartWave
from game.campaign.shop.inventory import iterate_cards
from game.lab.bots.policies import BOTS
from game.wands.deck import create_card, create_default_deck
from tests.support import GAME_CATALOG, create_game


def finish_shopping(bot_name, seed, hero="potato"):
    """Return a run in which the bot has spent seven waves' gold and handled two dropped cards."""
    game, bot = create_game(seed, wave=8, hero=hero), BOTS[bot_name](seed)
    game.run.backpack[:2] = [create_card(GAME_CATALOG, card_id) for card_id in ("loop_2", "pebble")]
    while not isinstance(command := bot.select_command(game), StartWave):
        game.apply(command)
    return game.run


@pytest.mark.parametrize("seed", range(2))
def test_no_cards_bot_buys_passives_and_leaves_default_decks(seed):
    run = finish_shopping("no_cards", seed)
    assert run.passives
    assert not any(run.backpack)
    assert run.decks == [create_default_deck(GAME_CATALOG, deck.core) for deck in run.decks]


@pytest.mark.parametrize("hero", ["potato", "professor"])
def test_actions_only_bot_adds_actions_and_sells_other_cards(hero):
    kinds = [
        GAME_CATALOG.cards[card.id].kind
        for _, card in iterate_cards(finish_shopping("actions_only", 1, hero))
    ]
    assert len(kinds) > 2
    assert set(kinds) == {"action"}


def test_stationary_bot_shops_like_skilled_bot():
    stationary_run, skilled_run = finish_shopping("stationary", 1), finish_shopping("skilled", 1)
    assert (stationary_run.decks, stationary_run.passives) == (skilled_run.decks, skilled_run.passives)


def test_stationary_bot_swings_but_never_walks_or_dashes():
    game, bot = create_game(wave=6), BOTS["stationary"](1)
    while game.run.phase == "upgrade":
        game.apply(bot.select_command(game))
    game.apply(StartWave())
    tick_inputs = []
    while len(tick_inputs) < 600 and not game.is_over:
        tick_inputs.append(bot.select_command(game))
        game.apply(tick_inputs[-1])
    presses = {move for tick_input in tick_inputs for move in tick_input.presses}
    assert {(tick_input.x, tick_input.y) for tick_input in tick_inputs} == {(0, 0)}
    assert "melee" in presses and "dash" not in presses
