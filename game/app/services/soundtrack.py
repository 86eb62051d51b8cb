"""Selects the music, ambience and mix snapshot for the current game state."""

from game.audio.commands import Ambience, Command, Layers, Music, Snapshot
from game.campaign.game import Game
from game.campaign.waves.setup import get_current_wave, get_region

LAYER_THRESHOLDS = 0.25, 0.6
"""Live enemy counts that enable music layers 2 and 3, as fractions of `Wave.peak_count`.

A boss enables both layers.
"""
ENDING_TRACKS = {"died": "defeat", "cleared": "victory"}


def build_soundtrack_commands(game: Game | None, is_paused: bool) -> list[Command]:
    """Return the audio commands for the state of `game`. The mixer ignores redundant commands."""
    if game is None:
        return [Music("menu"), Layers(3), Ambience(None), Snapshot("default")]
    run, catalog, battle = game.run, game.catalog, game.run.battle
    region = get_region(catalog, run.wave)
    track_name, layer_count, mix_snapshot = "shop", 3, "default"
    if game.is_over:
        track_name, mix_snapshot = ENDING_TRACKS[run.phase], "dead" if run.phase == "died" else mix_snapshot
    elif battle and battle.ring:
        track_name, mix_snapshot = "boss", "boss"
    elif battle:
        peak_count = get_current_wave(run, catalog).peak_count
        track_name, layer_count = (
            region.music,
            1 + sum(len(battle.enemies) >= fraction * peak_count for fraction in LAYER_THRESHOLDS),
        )
    if battle and battle.player.hero.is_swimming and run.phase == "wave":
        mix_snapshot = "underwater"
    ambience = region.ambience if battle else None
    return [
        Music(track_name),
        Layers(layer_count),
        Ambience(ambience),
        Snapshot("paused" if is_paused else mix_snapshot),
    ]
