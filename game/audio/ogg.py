"""Encodes Ogg files and decodes them from memory."""

from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile

from game.audio.units import SAMPLE_RATE
from game.core.arrays import Array
from game.core.errors import UserError

WRITE_CHUNK_FRAMES = 8192
"""Maximum frame count per write call. Writing an entire track in one call overflows libsndfile's stack."""


class Encoding(NamedTuple):
    codec: str
    compression: float
    """libsndfile's scale: 0 is the highest quality, and 1 the smallest file."""


def create_vorbis_encoding(quality: float) -> Encoding:
    """Return a Vorbis encoding with a `quality` from 0 to 1."""
    return Encoding("VORBIS", 1 - quality)


def create_opus_encoding(kbps_per_channel: float) -> Encoding:
    """Return an Opus encoding. libsndfile maps its compression scale to 256 to 6 kbit/s."""
    return Encoding("OPUS", (256 - kbps_per_channel) / 250)


def open_ogg(file: Path) -> soundfile.SoundFile:
    """Open a decoder on an in-memory copy of `file`, since a bake may replace it during playback."""
    try:
        return soundfile.SoundFile(BytesIO(file.read_bytes()))
    except OSError as error:
        raise UserError(f"{file}: cannot be read: {error.strerror}") from None
    except soundfile.LibsndfileError:
        raise UserError(f"{file}: not a readable OGG file: delete it and bake again") from None


def write_ogg(file: Path, samples: Array, encoding: Encoding, comment: str) -> None:
    channels = np.atleast_2d(samples)
    buffer = BytesIO()
    with soundfile.SoundFile(
        buffer,
        "w",
        SAMPLE_RATE,
        len(channels),
        encoding.codec,
        format="OGG",
        compression_level=encoding.compression,
    ) as encoder:
        encoder.comment = comment
        for start in range(0, channels.shape[1], WRITE_CHUNK_FRAMES):
            encoder.write(channels[:, start : start + WRITE_CHUNK_FRAMES].T)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(buffer.getvalue())
