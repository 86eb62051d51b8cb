"""The base class of the studio's tabs."""

from abc import ABC, abstractmethod

from game.app.studio.scenes.scene import PreviewScene
from game.app.studio.sources.edit_buffer import EditBuffer
from game.ui.toolkit.layout import Rect


class Panel(ABC):
    scene: PreviewScene

    def __init__(self, edit_buffer: EditBuffer) -> None:
        self.edit_buffer, self.app_context = edit_buffer, edit_buffer.app_context

    @abstractmethod
    def draw_sidebar(self) -> None:
        """Draw the right-hand column."""

    def compute_top_height(self, available_height: float) -> float:
        """Return the part of `available_height` that the top pane occupies."""
        return 0

    def draw_top_pane(self) -> None:  # noqa: B027
        """Draw the pane above the scene."""

    def draw_overlay(self, scene_rect: Rect) -> None:  # noqa: B027
        """Draw annotations over the scene, which occupies `scene_rect`."""

    def update(self) -> None:  # noqa: B027
        """Update the panel's state. Called on every frame, even if its tab is inactive."""

    def close(self) -> None:  # noqa: B027
        """Stop any background jobs of the panel."""
