import pytest

from game.core.frame_profile import DrawCall, FrameProfile, FrameStatistics


def create_frame(tick_ms=0, view_ms=0, upload_ms=0, gpu_ms=0, wait_ms=0, **fields):
    """Return a frame whose view phase holds one upload and then one draw call of 1 ms."""
    tick_start = wait_ms / 1e3
    view_start = tick_start + tick_ms / 1e3
    draw_start = view_start + (view_ms + upload_ms) / 1e3
    end_time = draw_start + 0.001
    return FrameProfile(
        0,
        end_time,
        [("wait", 0, tick_start), ("tick", tick_start, view_start), ("view", view_start, end_time)],
        uploads=[("upload", view_start, view_start + upload_ms / 1e3)],
        draw_calls=[DrawCall("shots", draw_start, end_time, gpu_ms / 1e3)],
        **fields,
    )


def collect_statistics(*frames):
    statistics = FrameStatistics()
    for frame in frames:
        statistics.add_frame(frame)
    return statistics


@pytest.mark.parametrize(("is_software", "expected_view_ms"), [(False, 4), (True, 3)])
def test_stages_exclude_uploads_and_software_draw_calls(is_software, expected_view_ms):
    frame = create_frame(tick_ms=5, view_ms=3, upload_ms=2, wait_ms=7, is_software=is_software)
    assert frame.stage_ms == pytest.approx(
        {"tick": 5, "view": expected_view_ms, "upload": 2, "hud": 0, "present": 0, "wait": 7}
    )
    assert collect_statistics(frame).breakdown.totals_ms["cpu"][0] == pytest.approx(7 + expected_view_ms)


@pytest.mark.parametrize(
    ("times_ms", "expected_bottleneck"),
    [
        ({"tick_ms": 9, "view_ms": 4, "upload_ms": 2, "gpu_ms": 12}, "tick"),
        ({"tick_ms": 2, "view_ms": 9, "upload_ms": 4, "gpu_ms": 1}, "view"),
        ({"tick_ms": 2, "view_ms": 4, "upload_ms": 9, "gpu_ms": 1}, "upload"),
        ({"tick_ms": 9, "view_ms": 4, "upload_ms": 2, "gpu_ms": 17}, "gpu"),
        ({"tick_ms": 4, "view_ms": 1, "gpu_ms": 1, "wait_ms": 10}, "gpu"),
    ],
)
def test_bottleneck_accounts_for_cpu_and_gpu_overlap(times_ms, expected_bottleneck):
    assert collect_statistics(create_frame(**times_ms)).breakdown.find_bottleneck() == expected_bottleneck


def test_serialised_frames_give_breakdown_and_other_frames_give_interval():
    serialised_frame = create_frame(tick_ms=2, view_ms=20, gpu_ms=6, is_software=True, is_serialised=True)
    statistics = collect_statistics(serialised_frame)
    assert list(statistics.frame_ms) == pytest.approx([23])
    statistics.add_frame(create_frame(tick_ms=4, view_ms=10, gpu_ms=1, is_software=True))
    assert list(statistics.frame_ms) == pytest.approx([15])
    assert statistics.breakdown.compute_pass_means_ms() == pytest.approx({"shots": 6})
    assert list(statistics.tick_ms) == pytest.approx([2, 4])


def test_pass_mean_counts_frames_without_that_pass():
    statistics = collect_statistics(create_frame(gpu_ms=6), FrameProfile(0, 1), FrameProfile(1, 2))
    assert statistics.breakdown.compute_pass_means_ms() == pytest.approx({"shots": 2})
