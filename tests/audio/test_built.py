"""Tests for the built audio files."""

import numpy as np
import pytest

from game.audio.baking import is_up_to_date, plan_index
from game.audio.commands import Ambience, BusGain, Layers, Music, Play, Snapshot
from game.audio.index import LOOP_OVERLAP_FRAMES, load_index, read_names
from game.audio.limiter import CEILING
from game.audio.mixer import Mixer
from game.audio.ogg import open_ogg
from game.audio.paths import AUDIO_BUILD_DIRECTORY, AUDIO_SOURCE_DIRECTORY
from game.audio.synth.sources import load_sources
from game.audio.tracks import Stem
from game.audio.units import BLOCK_FRAMES
from game.core.random import RandomStream

AUDIO_INDEX = load_index()


def test_built_audio_matches_its_sources():
    planned_index = plan_index(load_sources(AUDIO_SOURCE_DIRECTORY))
    assert planned_index == AUDIO_INDEX, "run ./run assets"
    assert [
        entry.files
        for entry in planned_index.list_entries()
        if not is_up_to_date(entry, AUDIO_BUILD_DIRECTORY)
    ] == []
    assert {
        file.relative_to(AUDIO_BUILD_DIRECTORY).as_posix() for file in AUDIO_BUILD_DIRECTORY.rglob("*.ogg")
    } == AUDIO_INDEX.list_files()


def test_every_sound_is_audible_and_below_full_scale():
    for name, sound in AUDIO_INDEX.sounds.items():
        clips = open_ogg(AUDIO_BUILD_DIRECTORY / sound.files[0]).read().reshape(sound.clips, -1)
        peaks = np.abs(clips).max(axis=1)
        assert peaks.min() > 0.1 and peaks.max() < 1, name


def test_tune_layers_have_equal_length():
    for name, tune in AUDIO_INDEX.tunes.items():
        assert len({open_ogg(AUDIO_BUILD_DIRECTORY / file).frames for file in tune.files}) == 1, name


def test_ambience_loop_wraps_without_click():
    """Uses a low-frequency ambience, which has no high frequencies to mask a click."""
    file = AUDIO_BUILD_DIRECTORY / AUDIO_INDEX.ambiences["abyss"].files[0]
    stem, length = (
        Stem(file, "ambience", is_looping=True, is_audible=True),
        open_ogg(file).frames - LOOP_OVERLAP_FRAMES,
    )
    samples = np.concatenate([stem.read_block() for _ in range(length // BLOCK_FRAMES + 20)], axis=1)
    treble = np.abs(np.diff(samples, 3)).max(axis=0)
    assert treble[
        length - BLOCK_FRAMES : length + LOOP_OVERLAP_FRAMES + BLOCK_FRAMES
    ].max() < 2 * np.percentile(treble, 99)


@pytest.mark.parametrize("gain_db", [0, 24])
def test_all_sounds_over_loudest_music_do_not_clip(gain_db):
    mixer, rng, blocks = Mixer(), RandomStream("barrage"), []
    for command in Layers(3), Music("boss"), Ambience("core"), Snapshot("boss"), BusGain("master", gain_db):
        mixer.apply(command)
    mixer.render(1.5)
    play_commands = [
        Play(name, (0, 0), gain_db, 0.5 + rng.next_float()) for name in sorted(read_names().sounds) * 2
    ]
    for _ in range(60):
        for play in play_commands:
            mixer.apply(play)
        blocks.append(mixer.render_block())
        assert mixer.active_voice_count <= 32
    assert 0.9 * CEILING < np.abs(blocks).max() <= CEILING * 1.0001 < 1
