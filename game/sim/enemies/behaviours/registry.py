"""The list of attack behaviours."""

from game.sim.enemies.behaviours import (
    aura,
    dash,
    relocation,
    self_destruct,
    shells,
    shockwave,
    shots,
    slam,
    summon,
)
from game.sim.enemies.behaviours.interface import Behaviour

BEHAVIOURS: list[Behaviour] = [
    relocation.BEHAVIOUR,
    # Before any behaviour that hits at once, so that a parry of that hit also stops the dash.
    dash.BEHAVIOUR,
    shots.BEHAVIOUR,
    shells.BEHAVIOUR,
    slam.BEHAVIOUR,
    shockwave.BEHAVIOUR,
    summon.BEHAVIOUR,
    aura.BEHAVIOUR,
    self_destruct.BEHAVIOUR,
]
"""In order of execution, which determines the order of random draws and so the results of replays."""
