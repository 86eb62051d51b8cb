import gc
import os
from functools import cache

import polib
import pytest
from hypothesis import settings

from game.core.parallel import get_thread_count, set_thread_count
from tests.support import TEST_CATALOG, BattleHarness

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# Reference counting frees most objects, so frequent collections mostly traverse the same live ones.
gc.set_threshold(50_000)


def pytest_addoption(parser):
    parser.addoption("--logic", action="store_true", help="Run only the fast tests without OpenGL or sound.")


def pytest_configure(config):
    plugin = "tests.logic_mode" if config.getoption("logic") else "tests.graphics_fixtures"
    config.pluginmanager.import_plugin(plugin)


def pytest_collection_modifyitems(items):
    """Run test_process_kills.py first: it forks hundreds of times, which is cheapest while the process is
    small.
    """
    items.sort(key=lambda item: item.path.name != "test_process_kills.py")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A skip is a failure in CI. {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def _cache_decoded_files():
    """Cache parsed .po sources, since every catalog parses the same ones."""
    with pytest.MonkeyPatch.context() as patch:
        parse_po, parse_po_cached = polib.pofile, cache(polib.pofile)
        # `source` is file content or a path. Only content is a safe cache key.
        patch.setattr(
            polib,
            "pofile",
            lambda source, **options: (parse_po_cached if "\n" in str(source) else parse_po)(
                source, **options
            ),
        )
        yield


@pytest.fixture(autouse=True)
def home_directory(tmp_path, monkeypatch):
    """Redirect user data to a temporary directory and select the dummy audio driver."""
    monkeypatch.setenv("POTATO_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    return tmp_path / "home"


@pytest.fixture
def catalog():
    return TEST_CATALOG


@pytest.fixture
def harness():
    return BattleHarness()


@pytest.fixture
def restore_thread_count():
    thread_count = get_thread_count()
    yield
    set_thread_count(thread_count)


@pytest.fixture
def use_small_blocks(monkeypatch, restore_thread_count):
    """Return a function that makes small scenes take the paths of large ones, on a number of threads."""

    def apply_limits(thread_count):
        set_thread_count(thread_count)
        for module in ("shots.collisions", "shots.homing", "enemies.movement", "enemies.separation"):
            monkeypatch.setattr(f"game.sim.{module}.BLOCK_SIZE", 50)
        for name, limit in {
            "game.sim.background.MIN_ENEMY_COUNT": 2,
            "game.sim.background.MIN_SHOT_COUNT": 1,
            "game.core.spatial.search.NeighbourQuery.MIN_MASKED_QUERIES": 0,
            "game.core.spatial.coarse_grid.CoarseGrid.MAX_ARGMIN_QUERIES": 0,
            "game.core.pool.MAX_GROUP_MOVE_ROWS": 2,
            "game.core.pool.MOVED_VALUES_PER_BLOCK": 50,
        }.items():
            monkeypatch.setattr(name, limit)

    return apply_limits
