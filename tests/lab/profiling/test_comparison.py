import pytest

from game.core.errors import UserError
from game.lab.profiling.comparison import compare_reports, read_report

REPORT = {
    "scene": "horde",
    "counts": [100, 10],
    "tick_ms": 4.0,
    "systems": {"collide_shots": 2.0, "update_zones": 0},
    "environment": {"cpu": "A"},
}


def test_comparison_gives_ratios_of_shared_metrics():
    report = REPORT | {"tick_ms": 3.0, "systems": {"collide_shots": 3.0, "update_zones": 1, "new_system": 1}}
    comparison = compare_reports(REPORT, report)
    assert comparison["differences"] == []
    assert {name: change["ratio"] for name, change in comparison["changes"].items()} == {
        "tick_ms": 0.75,
        "systems.collide_shots": 1.5,
        "systems.update_zones": None,
    }


def test_comparison_names_different_scene_counts_and_environment():
    report = REPORT | {"scene": "homing", "counts": [200, 10], "environment": {"cpu": "B"}}
    assert compare_reports(REPORT, report)["differences"] == [
        "scene was horde, and is now homing",
        "counts was 100:10, and is now 200:10",
        "cpu was A, and is now B",
    ]


def test_curve_points_are_paired_by_counts():
    curve = {"points": [REPORT | {"counts": [5, 5]}, REPORT | {"tick_ms": 8.0}]}
    changes = compare_reports(REPORT, curve)["changes"]
    assert changes["100:10 tick_ms"]["ratio"] == 2
    assert all(name.startswith("100:10 ") for name in changes)


@pytest.mark.parametrize(
    "content",
    [b"", b"\xff\xfe\x00", b"[]", b"{}", b'{"tick_ms": "1"}', b'{"tick_ms": NaN}', b'{"points": [1]}'],
)
def test_other_files_are_rejected(tmp_path, content):
    (path := tmp_path / "result.json").write_bytes(content)
    with pytest.raises(UserError, match="is not a stress result"):
        read_report(path)
