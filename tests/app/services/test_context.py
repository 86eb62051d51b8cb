from dataclasses import fields

import pytest

from game.app.platform.controls import Controls
from game.app.services.context import AppContext, create_app_context
from game.app.studio.sources.unsaved_overrides import StudioContext
from game.audio.commands import BusGain
from game.content.records.settings import Settings
from tests.support import GAME_CATALOG

FULL_VOLUMES = {f"{name}_volume": 1.0 for name in ("master", "music", "effects", "interface", "ambience")}


@pytest.mark.parametrize("context_type", [AppContext, StudioContext])
def test_context_type_has_only_fields(context_type):
    assert fields(context_type)
    assert [name for name in dir(context_type) if not name.startswith("__")] == []


def test_each_volume_setting_changes_only_its_bus(offscreen):
    context = create_app_context(offscreen.device, GAME_CATALOG, Controls())

    def get_bus_gains(overrides):
        context.audio.flush_commands()
        context.settings.apply_settings(Settings(**FULL_VOLUMES | overrides))
        return {command for command in context.audio.commands if isinstance(command, BusGain)}

    full_gains = get_bus_gains({})
    changed_buses = [[gain.bus for gain in get_bus_gains({name: 0.5}) - full_gains] for name in FULL_VOLUMES]
    assert changed_buses == [["master"], ["bgm"], ["sfx"], ["ui"], ["ambience"]]
