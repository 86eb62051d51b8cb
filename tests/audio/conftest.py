import pytest

from game.audio.mixer import Mixer
from tests.audio.tones import write_test_tones


@pytest.fixture(scope="session")
def tones_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("tones")
    write_test_tones(directory)
    return directory


@pytest.fixture
def mixer(tones_directory):
    """A `Mixer` that plays the test tones through the game's mix.json."""
    return Mixer(tones_directory)
