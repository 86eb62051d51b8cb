"""Factories for the scenes that replace the title screen. Each is called with the loaded catalog."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from game.campaign.builds.codes import decode_build
from game.campaign.game import Game, RunConfig
from game.campaign.persistence.snapshot_file import LoadedGame, open_snapshot
from game.content.catalog import Catalog
from game.lab.sandbox.room import LabRoom


def create_run_factory(
    setup: RunConfig, build_code: str | None, snapshot_path: Path | None
) -> Callable[[Catalog], Game | LoadedGame]:
    def create_game(catalog: Catalog) -> Game | LoadedGame:
        if snapshot_path is None:
            return Game.start(
                catalog,
                replace(setup, build=None if build_code is None else decode_build(catalog, build_code)),
            )
        loaded_game = open_snapshot(snapshot_path, catalog, setup.seed)
        loaded_game.game.run.is_assisted = True
        return loaded_game

    return create_game


def create_lab_factory(build_code: str | None, preset_name: str | None) -> Callable[[Catalog], LabRoom]:
    def create_lab_room(catalog: Catalog) -> LabRoom:
        if build_code is not None:
            return LabRoom(catalog, decode_build(catalog, build_code))
        return LabRoom(catalog, None if preset_name is None else catalog.get_preset_build(preset_name))

    return create_lab_room
