"""The signatures of systems, the functions that a tick runs in order."""

from collections.abc import Callable
from functools import wraps

from game.sim.state.battle import Battle, PlayerState
from game.sim.state.tick_context import TickContext

type System = Callable[[Battle, TickContext], None]


def player_system(update_player: Callable[[Battle, PlayerState, TickContext], None]) -> System:
    """Decorate `update_player` as a `System` of the same name, which passes it the battle's player."""

    @wraps(update_player)
    def run_system(battle: Battle, context: TickContext) -> None:
        update_player(battle, battle.player, context)

    return run_system
