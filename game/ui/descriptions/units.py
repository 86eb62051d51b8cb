"""Formats distances and speeds in metric units."""

from collections.abc import Callable

from game.content.catalog import Catalog
from game.core.number_format import format_decimal

PIXELS_PER_METRE = 50
"""Approximately the hero's height in pixels."""


def format_distance(
    catalog: Catalog, pixels: float, format_number: Callable[[float], str] = format_decimal
) -> str:
    return catalog.text("UNIT_METRES", amount=format_number(round(pixels / PIXELS_PER_METRE, 1)))


def format_speed(
    catalog: Catalog, pixels: float, format_number: Callable[[float], str] = format_decimal
) -> str:
    return catalog.text("UNIT_METRES_A_SECOND", amount=format_number(round(pixels / PIXELS_PER_METRE, 1)))
