"""The paths of the audio sources and the built audio."""

from game.core.paths import ASSET_DIRECTORY, BUILT_ASSET_DIRECTORY

AUDIO_SOURCE_DIRECTORY = ASSET_DIRECTORY / "audio"
MIX_FILE = AUDIO_SOURCE_DIRECTORY / "mix.json"
AUDIO_BUILD_DIRECTORY = BUILT_ASSET_DIRECTORY / "audio"
