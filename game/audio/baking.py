"""Builds OGG files and their index from the audio sources. Only changed sources are rendered again."""

from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path

import numpy as np

from game.audio.index import (
    INDEX_FILE,
    LOOP_OVERLAP_FRAMES,
    AudioIndex,
    BuiltSound,
    BuiltTrack,
    IndexEntry,
    load_index,
)
from game.audio.ogg import Encoding, create_opus_encoding, create_vorbis_encoding, open_ogg, write_ogg
from game.audio.schema import StrictAudioModel
from game.audio.synth.recipes import Sound, Soundscape
from game.audio.synth.scores import Tune
from game.audio.synth.sounds import render_ambience, render_sound
from game.audio.synth.sources import AudioSources, load_sources
from game.audio.synth.tunes import render_tune
from game.core.arrays import Array
from game.core.errors import UserError

SYNTH_VERSION = 1
"""Increment it when a change to the code or an encoding alters the output for the same sources."""

# At equal size, Opus has higher quality on long tracks and Vorbis on sharp transients. At 24 kbit/s per
# channel, Opus causes high-frequency dropouts in wind noise.
SOUND_ENCODING, TRACK_ENCODING = create_vorbis_encoding(0.5), create_opus_encoding(30)


def bake_audio(source_directory: Path, output_directory: Path) -> int:
    """Render outdated audio and write the index. Return the number of sounds, tunes and ambiences."""
    sources = load_sources(source_directory)
    index, previous_files = plan_index(sources), _list_indexed_files(output_directory)
    try:
        _render_outdated(sources, index, output_directory)
        output_directory.mkdir(parents=True, exist_ok=True)
        (output_directory / INDEX_FILE).write_text(
            index.model_dump_json(indent=1) + "\n", encoding="utf-8", newline="\n"
        )
        for file in previous_files - index.list_files():
            (output_directory / file).unlink(missing_ok=True)
    except OSError as error:
        raise UserError(
            f"{error.filename or output_directory}: cannot be written: {error.strerror}"
        ) from None
    return len(index.list_entries())


def is_up_to_date(entry: IndexEntry, output_directory: Path) -> bool:
    """Return whether the files of `entry` carry its fingerprint.

    It reads the files, since an interrupted bake leaves the index outdated.
    """
    try:
        return all(open_ogg(output_directory / file).comment == entry.fingerprint for file in entry.files)
    except UserError:
        return False


def write_track(
    track: BuiltTrack, stems: Sequence[Array], output_directory: Path, encoding: Encoding
) -> None:
    for file, stem in zip(track.files, stems, strict=True):
        samples = np.concatenate((stem, stem[:, :LOOP_OVERLAP_FRAMES]), axis=1) if track.loop else stem
        write_ogg(output_directory / file, samples, encoding, track.fingerprint)


def plan_index(sources: AudioSources) -> AudioIndex:
    """Return the index that baking `sources` would write, without rendering."""
    return AudioIndex(
        sounds={name: _plan_sound(name, sound) for name, sound in sources.sounds.items()},
        tunes={name: _plan_tune(name, tune, sources) for name, tune in sources.tunes.items()},
        ambiences={name: _plan_ambience(name, soundscape) for name, soundscape in sources.ambiences.items()},
    )


def _plan_sound(name: str, sound: Sound) -> BuiltSound:
    return BuiltSound(
        fingerprint=_compute_fingerprint(sound),
        files=[f"sounds/{name}.ogg"],
        clips=len(sound.clips),
        **sound.model_dump(include={"bus", "db", "vary_db", "vary_semitones"}),
    )


def _plan_tune(name: str, tune: Tune, sources: AudioSources) -> BuiltTrack:
    layers = [layer for part in tune.parts for layer in sources.instruments[part.instrument]]
    files = [f"tunes/{name}.{layer + 1}.ogg" for layer in range(len(tune.buses))]
    return BuiltTrack(
        fingerprint=_compute_fingerprint(tune, *layers), files=files, buses=tune.buses, loop=tune.loop
    )


def _plan_ambience(name: str, soundscape: Soundscape) -> BuiltTrack:
    files = [f"ambiences/{name}.ogg"]
    return BuiltTrack(
        fingerprint=_compute_fingerprint(soundscape), files=files, buses=[soundscape.bus], loop=True
    )


def _compute_fingerprint(*definitions: StrictAudioModel) -> str:
    """Hash the parsed values of `definitions`, so that formatting and line endings have no effect."""
    values = [definition.model_dump() for definition in definitions]
    return blake2b(repr((SYNTH_VERSION, values)).encode(), digest_size=8).hexdigest()


def _render_outdated(sources: AudioSources, index: AudioIndex, output_directory: Path) -> None:
    for name, sound in index.sounds.items():
        if not is_up_to_date(sound, output_directory):
            clips = render_sound(name, sources.sounds[name])
            write_ogg(output_directory / sound.files[0], clips, SOUND_ENCODING, sound.fingerprint)
    for name, tune in index.tunes.items():
        if not is_up_to_date(tune, output_directory):
            stems = render_tune(name, sources.tunes[name], sources.instruments)
            write_track(tune, stems, output_directory, TRACK_ENCODING)
    for name, ambience in index.ambiences.items():
        if not is_up_to_date(ambience, output_directory):
            write_track(
                ambience, [render_ambience(name, sources.ambiences[name])], output_directory, TRACK_ENCODING
            )


def _list_indexed_files(output_directory: Path) -> set[str]:
    """Return the files in the existing index, which are the only ones that a bake may delete."""
    try:
        return load_index(output_directory).list_files()
    except UserError:
        return set()
