import json
import signal

import pytest

from game.app.platform.quit_signals import QUIT_SIGNALS, catch_quit_signals
from game.content.loading.loader import load_catalog
from game.storage.user_data import UserDataStore
from tests.app.test_window import TIMEOUT_SECONDS, GameWindowProcess, display_environment, x_server  # noqa: F401


@pytest.fixture(autouse=True)
def default_handlers():
    """A background shell or `nohup` ignores some signals, and a child process would inherit that."""
    previous_handlers = {number: signal.signal(number, signal.SIG_DFL) for number in QUIT_SIGNALS}
    yield
    for number, handler in previous_handlers.items():
        signal.signal(number, handler)


@pytest.fixture
def window(display_environment, offscreen, home_directory, tmp_path):  # noqa: F811
    environment = display_environment | {"POTATO_HOME": str(home_directory), "SDL_AUDIODRIVER": "dummy"}
    window = GameWindowProcess(environment, tmp_path / "seen.json")
    yield window
    window.process.kill()
    window.process.communicate()


@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGHUP", "SIGTERM"])
def test_signal_in_wave_saves_exact_tick(window, home_directory, signal_name):
    for control in ("heroes", "begin", "start"):
        window.click_control(control)
    window.wait_until(lambda frame_state: frame_state.get("ticks", 0) > 5)
    window.process.send_signal(signal.Signals[signal_name])
    assert window.process.wait(TIMEOUT_SECONDS) == 0
    last_frame = json.loads(window.report_path.read_text())
    with UserDataStore(home_directory, load_catalog()) as user_data:
        assert user_data.load_run().run.statistics.elapsed_ticks == last_frame["ticks"]


def test_ignored_signal_stays_ignored_and_handlers_are_restored():
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    with catch_quit_signals() as is_quit_requested:
        signal.raise_signal(signal.SIGTERM)
        assert not is_quit_requested()
        signal.raise_signal(signal.SIGINT)
        assert is_quit_requested()
    assert signal.getsignal(signal.SIGINT) == signal.SIG_DFL
