"""The interface through which the application draws a menu."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from game.ui.requests import Request
from game.ui.toolkit.context import Ui


class Screen(Protocol):
    def draw(self, ui: Ui) -> Request:
        """Draw one frame and return the user's request, or None."""


@dataclass(frozen=True)
class StatelessScreen:
    """Adapts a draw function to `Screen`."""

    draw_function: Callable[[Ui], Request]

    def draw(self, ui: Ui) -> Request:
        return self.draw_function(ui)
