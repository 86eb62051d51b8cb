from game.content.records.signals import SIGNALS
from game.sim.state.pools import Loot
from game.view.resources.signals import LOOT_SUBJECTS


def test_loot_subjects_are_the_documented_ones():
    assert tuple(LOOT_SUBJECTS[loot] for loot in Loot if loot != Loot.NONE) == SIGNALS["collected"].subject
