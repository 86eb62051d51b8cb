"""A wand's energy: its recharge, its debt, and the share of a cast's cost that each card causes."""

from collections import defaultdict
from collections.abc import Iterable
from math import prod
from typing import NamedTuple

from game.content.records.cores import Core
from game.content.records.stats import Stats

MAX_DEBT_SECONDS = 60
"""Debt is limited to this many seconds of the core's base recharge."""

type SlotFactors = tuple[tuple[int, float], ...]
"""Pairs of a modifier's slot index and its `energy_factor`."""


class EnergyCharge(NamedTuple):
    """The energy that one execution of an action costs."""

    slot: int
    base_cost: float
    """The action's `energy`, multiplied by the factors of the enclosing logic cards and triggers."""
    modifier_factors: SlotFactors

    @property
    def cost(self) -> float:
        return self.base_cost * prod([factor for _, factor in self.modifier_factors])


def compute_recharge_rate(core: Core, stats: Stats) -> float:
    """Return the energy per second of an active wand. Infinite if `core` has no energy limit."""
    return core.energy.recharge * stats["attack_speed"] if core.energy else float("inf")


def compute_energy_fraction(core: Core, spent_energy: float) -> float:
    """Return the remaining fraction of the capacity of `core`. Negative while the wand is in debt."""
    return 1 - spent_energy / core.energy.capacity if core.energy else 1.0


def add_spent_energy(core: Core, spent_energy: float, cost: float) -> float:
    """Return `spent_energy` after a cast that costs `cost`."""
    if not core.energy:
        return 0.0
    return min(spent_energy + cost, core.energy.capacity + MAX_DEBT_SECONDS * core.energy.recharge)


def compute_slot_costs(charges: Iterable[EnergyCharge]) -> dict[int, float]:
    """Divide the total cost of `charges` among slots.

    An action gets its base cost. Its modifiers share the surcharge in proportion to their factors above 1.
    """
    costs = defaultdict[int, float](float)
    for charge in charges:
        surcharge = max(charge.cost - charge.base_cost, 0)
        costs[charge.slot] += charge.cost - surcharge
        weights = [(slot, factor - 1) for slot, factor in charge.modifier_factors if factor > 1]
        total_weight = sum(weight for _, weight in weights)
        for slot, weight in weights:
            costs[slot] += surcharge * weight / total_weight
    return dict(costs)
