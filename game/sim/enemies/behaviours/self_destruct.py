"""The attacker dies when it strikes."""

from game.core.arrays import Array, Rows
from game.sim.enemies.behaviours.interface import Behaviour
from game.sim.state.battle import Battle
from game.sim.state.tick_context import TickContext


def _kill_attackers(battle: Battle, _context: TickContext, rows: Rows, _attack: Array) -> None:
    battle.enemies.health[rows] = 0


BEHAVIOUR = Behaviour(get_usage=lambda attacks: attacks.is_self_destruct, execute=_kill_attackers)
