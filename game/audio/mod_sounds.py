"""Sounds that mods define. The mixer renders them on load, so a mod needs no build step."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from math import ceil
from pathlib import Path
from typing import Annotated, NamedTuple, Self

import numpy as np
import soundfile
from pydantic import Field, model_validator

from game.audio import limits
from game.audio.schema import Name, load_json_model, require_known_name
from game.audio.synth.recipes import Layer, Sound
from game.audio.synth.sounds import Recording
from game.core.errors import UserError
from game.core.json_reader import format_unknown_name


class ModSoundError(UserError):
    def __init__(self, file: Path, message: str) -> None:
        super().__init__(f"{file}: {message}")
        self.file, self.message = file, message


class ModSound(Sound):
    layers: Annotated[list[Layer], Field(max_length=64)] = Field(default_factory=list)
    file: Annotated[str, Field(min_length=1)] | None = None
    """A recording in the JSON file's directory, which is mixed with any layers."""

    @model_validator(mode="after")
    def _validate_has_source(self) -> Self:
        if not (self.layers or self.file):
            raise ValueError("give layers, a file, or both")
        return self


class ModSoundSource(NamedTuple):
    sound: ModSound
    recording: Recording | None


def load_mod_sounds(files: Sequence[Path], buses: Collection[str]) -> dict[str, ModSoundSource]:
    """Load the sounds in `files`. On a duplicate name, the later file wins. Raises `ModSoundError`."""
    definitions: dict[str, tuple[Path, ModSound]] = {}
    for file in files:
        definitions |= {name: (file, sound) for name, sound in load_definitions(file, buses).items()}
        if len(definitions) > limits.MAX_SOUND_COUNT:
            raise ModSoundError(
                file, f"all mods have more than the limit of {limits.MAX_SOUND_COUNT:,} sounds"
            )
    _check_limits(definitions)
    return {
        name: ModSoundSource(sound, _decode_recording(file, name, sound.file) if sound.file else None)
        for name, (file, sound) in definitions.items()
    }


def load_definitions(file: Path, buses: Collection[str]) -> dict[str, ModSound]:
    """Validates the JSON of `file`, without opening its recordings. Raises `ModSoundError`."""
    try:
        sounds = load_json_model(file, dict[Name, ModSound])
        # Compare with the directory listing, so that names are case-sensitive on every platform.
        siblings = {
            entry.name for entry in file.parent.iterdir() if entry.suffix != ".json" and entry.is_file()
        }
        for name, sound in sounds.items():
            require_known_name("bus", sound.bus, buses, f"{name}.bus")
            if sound.file and sound.file not in siblings:
                message = format_unknown_name("file", sound.file, siblings)
                raise UserError(f"{name}.file: {message}: it must be in the same folder")
    except UserError as error:
        raise ModSoundError(file, str(error).removeprefix(f"{file}: ")) from None
    return sounds


def _check_limits(definitions: dict[str, tuple[Path, ModSound]]) -> None:
    """Reads only the headers of recordings, so that a rejection does not wait for decoding."""
    total_work, total_seconds, total_samples = 0.0, 0.0, 0
    for name, (file, sound) in definitions.items():
        recording_seconds, sample_count = 0.0, 0
        if sound.file:
            with _open_recording(file, name, sound.file) as recording:
                recording_seconds = recording.frames / recording.samplerate
                sample_count = recording.frames * recording.channels
            if recording_seconds > limits.MAX_RECORDING_SECONDS:
                message = f"{sound.file} is longer than the limit of {limits.MAX_RECORDING_SECONDS} s"
                raise ModSoundError(file, f"{name}.file: {message}")
        cost = limits.estimate_cost(sound, recording_seconds)
        total_work += cost.work
        total_seconds += cost.clip_seconds * len(sound.clips)
        total_samples += sample_count
        for subject, value, limit, unit in (
            ("its recording has", sample_count, limits.MAX_RECORDING_SAMPLES, "samples"),
            ("one clip lasts", cost.clip_seconds, limits.MAX_CLIP_SECONDS, "s"),
            ("its notes, layers and clips need", cost.work, limits.MAX_SOUND_WORK, "s of synthesis"),
            ("the recordings of all mods have", total_samples, limits.MAX_TOTAL_RECORDING_SAMPLES, "samples"),
            ("the clips of all mods last", total_seconds, limits.MAX_TOTAL_SECONDS, "s"),
            ("the sounds of all mods need", total_work, limits.MAX_TOTAL_WORK, "s of synthesis"),
        ):
            if value > limit:
                raise ModSoundError(
                    file, f"{name}: {subject} {ceil(value):,} {unit}, and the limit is {limit:,}"
                )


@contextmanager
def _open_recording(file: Path, name: str, recording_name: str) -> Iterator[soundfile.SoundFile]:
    """Open `recording_name`. `file` is the JSON file that defines the sound `name`."""
    try:
        with soundfile.SoundFile(file.with_name(recording_name)) as recording:
            yield recording
    except soundfile.LibsndfileError as error:
        message = f"{recording_name} cannot be read as WAV, OGG, FLAC or MP3: {error.error_string}"
        raise ModSoundError(file, f"{name}.file: {message}") from None


def _decode_recording(file: Path, name: str, recording_name: str) -> Recording:
    with _open_recording(file, name, recording_name) as recording:
        channels = recording.read(recording.frames, dtype="float32", always_2d=True)
        rate = recording.samplerate
    if not (np.isfinite(channels).all() and (mono := channels.mean(axis=1, dtype=np.float64)).any()):
        raise ModSoundError(file, f"{name}.file: {recording_name} holds no sound")
    return Recording(mono.astype(np.float32), rate)
