"""Bot policies, which issue the same commands as a human player."""

from collections.abc import Callable
from dataclasses import replace

from game.campaign.commands import Command, PickUpgrade, SellCard, SlotAddress, StartEndless, StartWave
from game.campaign.game import Game
from game.campaign.shop.inventory import iterate_cards
from game.campaign.state import BATTLE_PHASES
from game.content.records.cards import Action, Card
from game.content.records.moves import MoveId
from game.core.random import RandomStream
from game.lab.bots.look_ahead import steer_by_look_ahead
from game.lab.bots.move_selection import select_move
from game.lab.bots.perception import Observation, Perception
from game.lab.bots.potential_field import steer_by_potential_field
from game.lab.bots.shopping import select_best_purchase, select_random_purchase
from game.sim.state.battle import Battle
from game.sim.state.tick_context import TickInput

CommandHandler = Callable[[Command], object]


class Bot:
    """The idle policy, which issues only the commands required to progress."""

    CONSUMABLE_THRESHOLD = 0.0
    """The fraction of maximum health below which the bot uses its consumable."""
    USES_MOVES = False
    EXCLUDED_MOVES: tuple[MoveId, ...] = ()

    def __init__(self, seed: int) -> None:
        self._rng = RandomStream(seed, "bot")
        self._perception = Perception()
        self._tick_input = TickInput()

    def select_command(self, game: Game) -> Command:
        battle = game.run.battle
        if game.run.phase not in BATTLE_PHASES or battle is None:
            self._tick_input = TickInput()
            return self.select_forced_sale(game) or self._select_shop_command(game)
        if observation := self._perception.observe_battle(battle, game.catalog):
            is_low_health = (
                battle.player.hero.health < battle.player.stats["max_health"] * self.CONSUMABLE_THRESHOLD
            )
            self._tick_input = self._select_movement(battle, observation)
            if is_low_health:
                self._tick_input = replace(self._tick_input, uses_consumable=True)
            if self.USES_MOVES and (
                move := select_move(battle, game.catalog, observation, self._tick_input, self.EXCLUDED_MOVES)
            ):
                return replace(self._tick_input, presses=(move,))
        return self._tick_input

    def select_forced_sale(self, game: Game) -> SellCard | None:
        """Return the sale of a card that the bot owns and may not use, or None."""
        if game.run.phase == "shop":
            for address, card in iterate_cards(game.run):
                if not self._can_keep_card(game.catalog.cards[card.id], address):
                    return SellCard(address)
        return None

    def _can_keep_card(self, card: Card, address: SlotAddress) -> bool:
        return True

    def _select_shop_command(self, game: Game) -> Command:
        return PickUpgrade(0) if game.run.phase == "upgrade" else StartWave()

    def _select_movement(self, battle: Battle, observation: Observation) -> TickInput:
        return TickInput()


class NoviceBot(Bot):
    def _select_shop_command(self, game: Game) -> Command:
        return select_random_purchase(game, self._rng)

    def _select_movement(self, battle: Battle, observation: Observation) -> TickInput:
        return steer_by_potential_field(battle, observation)


class SkilledBot(Bot):
    CONSUMABLE_THRESHOLD = 0.45
    USES_MOVES = True

    def _select_shop_command(self, game: Game) -> Command:
        cards = game.catalog.cards
        return select_best_purchase(
            game, lambda offer: offer.category != "card" or self._can_buy_card(cards[offer.id])
        )

    def _can_buy_card(self, card: Card) -> bool:
        return True

    def _select_movement(self, battle: Battle, observation: Observation) -> TickInput:
        return steer_by_look_ahead(battle, observation, self._tick_input)


class NoCardsBot(SkilledBot):
    """Never buys or slots a card, and sells those that drop. A core keeps the cards that it comes with."""

    def _can_buy_card(self, card: Card) -> bool:
        return False

    def _can_keep_card(self, card: Card, address: SlotAddress) -> bool:
        return address.wand_index is not None


class ActionsOnlyBot(SkilledBot):
    """Sells every card that is not an action, including those that come with a hero or a core."""

    def _can_buy_card(self, card: Card) -> bool:
        return isinstance(card, Action)

    def _can_keep_card(self, card: Card, address: SlotAddress) -> bool:
        return isinstance(card, Action)


class StationaryBot(SkilledBot):
    """Never walks or dashes. It still swings, parries, jumps and uses skills."""

    EXCLUDED_MOVES = ("dash",)

    def _select_movement(self, battle: Battle, observation: Observation) -> TickInput:
        return TickInput()


BOTS: dict[str, type[Bot]] = {
    "idle": Bot,
    "novice": NoviceBot,
    "skilled": SkilledBot,
    "no_cards": NoCardsBot,
    "actions_only": ActionsOnlyBot,
    "stationary": StationaryBot,
}


def start_wave_without_shopping(game: Game, bot: Bot, apply_command: CommandHandler) -> None:
    """Start the next wave with the current build, less the cards that `bot` may not use."""
    while sale := bot.select_forced_sale(game):
        apply_command(sale)
    apply_command(StartWave())


def play_until(
    game: Game, bot: Bot, should_stop: Callable[[Game], bool], apply_command: CommandHandler | None = None
) -> None:
    """Play until `should_stop` or the game ends. `apply_command` replaces `game.apply`, as for recording."""
    while not (game.is_over or should_stop(game)):
        (apply_command or game.apply)(bot.select_command(game))


def play_waves(
    game: Game,
    bot: Bot,
    last_wave: int,
    should_stop: Callable[[Game], bool] = lambda _: False,
    apply_command: CommandHandler | None = None,
) -> None:
    """Play to the end of `last_wave`, entering endless mode if it is past the campaign."""
    run = game.run
    play_until(game, bot, lambda _: run.wave > last_wave or should_stop(game), apply_command)
    if game.can_start_endless and run.wave < last_wave:
        (apply_command or game.apply)(StartEndless())
        play_waves(game, bot, last_wave, should_stop, apply_command)
