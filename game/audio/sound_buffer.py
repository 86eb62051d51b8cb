"""The mixer's in-memory sounds, decoded from a built file or rendered from a mod's source."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from game.audio.index import CLIP_PADDING_FRAMES, BuiltSound
from game.audio.mod_sounds import ModSoundSource
from game.audio.ogg import open_ogg
from game.audio.synth.recipes import Sound
from game.audio.synth.sounds import render_sound
from game.core.arrays import F32
from game.core.errors import UserError


class SoundBuffer(NamedTuple):
    settings: BuiltSound | Sound
    clips: F32
    """One row per clip, each ending with `CLIP_PADDING_FRAMES` frames of padding."""


def decode_sound(directory: Path, sound: BuiltSound) -> SoundBuffer:
    file = directory / sound.files[0]
    samples = open_ogg(file).read(dtype="float32")
    if len(samples) % sound.clips or len(samples) // sound.clips <= CLIP_PADDING_FRAMES:
        raise UserError(f"{file}: does not hold {sound.clips} clips: delete it and bake again")
    return SoundBuffer(sound, samples.reshape(sound.clips, -1))


def render_mod_sound(name: str, source: ModSoundSource) -> SoundBuffer:
    samples = render_sound(name, *source).astype(np.float32)
    return SoundBuffer(source.sound, samples.reshape(len(source.sound.clips), -1))
