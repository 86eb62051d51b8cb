"""Runs the studio in a window, or offscreen for a screenshot."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import click

from game.app.platform.controls import Controls
from game.app.platform.offscreen import OffscreenTarget
from game.app.screenshots import save_images, validate_output_path
from game.app.studio.sources.unsaved_overrides import create_studio_context
from game.app.studio.studio import Studio
from game.content.loading.loader import load_catalog
from game.gfx.device import Device
lazy from game.app.studio.inputs import create_event_filter
lazy from game.app.window import GameWindow, run_in_window

WARM_UP_FRAME_COUNT, WARM_UP_FRAME_SECONDS = 22, 1 / 30


def open_studio(panel_name: str, size: tuple[int, int] | None, mods: Sequence[Path]) -> None:

    catalog = load_catalog(mods)
    open_studios: list[Studio] = []

    def create_studio(device: Device, window: GameWindow) -> Studio:
        open_studios.append(
            instance := Studio(create_studio_context(device, catalog, window.controls, mods), panel_name)
        )
        window.event_filters.append(create_event_filter(instance, window))
        return instance

    try:
        run_in_window(f"{catalog.text('GAME_TITLE')}: studio", size, create_studio)
    finally:
        for instance in open_studios:
            # After Ctrl-C or a crash, the user was not prompted about unsaved changes.
            for recovery_path in () if instance.is_finished else instance.edit_buffer.write_recovery_files():
                click.echo(f"Unsaved changes were kept in {recovery_path}", err=True)
            instance.close()


def capture_studio_screenshot(
    panel_name: str, size: tuple[int, int], mods: Sequence[Path], output_path: Path
) -> None:
    validate_output_path(output_path, size, 0)
    catalog, offscreen = load_catalog(mods), OffscreenTarget(size)
    with closing(
        Studio(create_studio_context(offscreen.device, catalog, Controls(), mods), panel_name)
    ) as studio:
        for _ in range(WARM_UP_FRAME_COUNT):
            offscreen.begin_frame()
            studio.run_frame(WARM_UP_FRAME_SECONDS)
        save_images([offscreen.device.capture_screenshot()], output_path)
