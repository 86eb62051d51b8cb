"""Loads a directory of audio sources and validates their cross-references."""

import re
from pathlib import Path
from typing import NamedTuple

from game.audio.mix import load_mix
from game.audio.schema import NAME_PATTERN, Name, load_json_model, require_known_name
from game.audio.synth.recipes import Instrument, Sound, Soundscape
from game.audio.synth.scores import Tune
from game.core.errors import UserError


class AudioSources(NamedTuple):
    sounds: dict[str, Sound]
    instruments: dict[str, Instrument]
    tunes: dict[str, Tune]
    ambiences: dict[str, Soundscape]


def load_sources(directory: Path) -> AudioSources:
    buses = load_mix(directory / "mix.json").buses
    sources = AudioSources(
        {}, load_json_model(directory / "instruments.json", dict[Name, Instrument]), {}, {}
    )
    for file in sorted(directory.glob("sounds/*.json")):
        for name, sound in load_json_model(file, dict[Name, Sound]).items():
            if name in sources.sounds:
                raise UserError(f"{file}: {name}: another file already has a sound of this name")
            require_known_name("bus", sound.bus, buses, f"{file}: {name}.bus")
            sources.sounds[name] = sound
    for file in sorted(directory.glob("ambiences/*.json")):
        soundscape = sources.ambiences[_parse_source_name(file)] = load_json_model(file, Soundscape)
        require_known_name("bus", soundscape.bus, buses, f"{file}: bus")
    for file in sorted(directory.glob("tunes/*.json")):
        tune = sources.tunes[_parse_source_name(file)] = load_json_model(file, Tune)
        for bus in tune.buses:
            require_known_name("bus", bus, buses, f"{file}: buses")
        for index, part in enumerate(tune.parts):
            require_known_name(
                "instrument", part.instrument, sources.instruments, f"{file}: parts[{index}].instrument"
            )
    return sources


def _parse_source_name(file: Path) -> str:
    if not re.fullmatch(NAME_PATTERN, file.stem):
        raise UserError(f"{file}: name the file with lower-case letters, digits and underscores")
    return file.stem
