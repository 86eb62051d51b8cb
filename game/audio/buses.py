"""The runtime bus tree, with smoothed gains and blending between snapshots."""

from math import isnan

import numpy as np

from game.audio.mix import MixSettings
from game.audio.schema import MAX_DB, MUTED_DB, require_known_name
from game.audio.units import BLOCK_FRAMES, BLOCK_SECONDS, SAMPLE_RATE, build_gain_ramp, db_to_amplitude
from game.core.arrays import F32, F64
from game.core.errors import UserError

GAIN_SMOOTHING = 0.4
"""The fraction of the difference to the target gain that is applied per block."""

FILTER_TAP_COUNT = 512
"""Long enough for the impulse response of the lowest cutoff that mix.json allows to decay."""


class BusTree:
    """Sources add themselves to `inputs`, which `mix_down` sums and clears."""

    def __init__(self, mix: MixSettings, snapshot: str) -> None:
        self.rows = {name: row for row, name in enumerate(mix.buses)}
        self.inputs = np.zeros((len(mix.buses), 2, BLOCK_FRAMES), np.float32)
        self.snapshot = snapshot
        self._mix = mix
        self._db = {name: bus.db for name, bus in mix.buses.items()}
        self._is_filtered = np.array([bus.filtered for bus in mix.buses.values()])
        self._kernels = [_build_low_pass_kernel(settings.low_pass_hz) for settings in mix.snapshots.values()]
        self._history = np.zeros((2, FILTER_TAP_COUNT - 1), np.float32)
        self._weights = self._get_snapshot_weights(snapshot)
        self._remaining_blend_blocks = 0
        self._target_gains = self._compute_snapshot_gains()
        self._gains: F64 | None = None

    def set_gain(self, bus: str, db: float) -> None:
        require_known_name("bus", bus, self.rows)
        if isnan(db):
            raise UserError(f"the gain of the bus '{bus}' is not a number")
        self._db[bus] = min(db, MAX_DB)
        self._target_gains = self._compute_snapshot_gains()

    def blend_to_snapshot(self, snapshot: str) -> None:
        require_known_name("snapshot", snapshot, self._mix.snapshots)
        if snapshot != self.snapshot:
            self.snapshot = snapshot
            self._remaining_blend_blocks = max(
                1, round(self._mix.snapshots[snapshot].blend_seconds / BLOCK_SECONDS)
            )

    def mix_down(self) -> F32:
        weights = self._weights
        # Gains set before the first block are not smoothed, so a muted game outputs no sound at startup.
        gains = weights @ self._target_gains if self._gains is None else self._gains
        if self._remaining_blend_blocks:
            self._weights = (
                weights + (self._get_snapshot_weights(self.snapshot) - weights) / self._remaining_blend_blocks
            )
            self._remaining_blend_blocks -= 1
        self._gains = gains + (self._weights @ self._target_gains - gains) * GAIN_SMOOTHING
        self.inputs *= build_gain_ramp(gains, self._gains)[:, None]

        output: F32 = self.inputs[~self._is_filtered].sum(axis=0)
        signal = np.concatenate((self._history, self.inputs[self._is_filtered].sum(axis=0)), axis=1)
        self._history = signal[:, BLOCK_FRAMES:]
        for kernel, start_weight, end_weight in zip(self._kernels, weights, self._weights, strict=True):
            if start_weight or end_weight:
                channels = [np.convolve(channel, kernel, "valid")[-BLOCK_FRAMES:] for channel in signal]
                output += build_gain_ramp(start_weight, end_weight) * channels
        self.inputs.fill(0)
        return output

    def _get_snapshot_weights(self, snapshot: str) -> F64:
        return np.array([name == snapshot for name in self._mix.snapshots], np.float64)

    def _compute_snapshot_gains(self) -> F64:
        """Return the gain from each bus's input to the output, with one row per snapshot."""
        routes = [self._mix.get_route(bus) for bus in self.rows]
        offsets = [snapshot.db for snapshot in self._mix.snapshots.values()]
        return np.array([[self._compute_route_gain(route, offset) for route in routes] for offset in offsets])

    def _compute_route_gain(self, route: list[str], offsets: dict[str, float]) -> float:
        if any(self._db[bus] <= MUTED_DB for bus in route):
            return 0
        return db_to_amplitude(sum(self._db[bus] + offsets.get(bus, 0) for bus in route))


def _build_low_pass_kernel(cutoff_hz: float | None) -> F32:
    """Return the impulse response of a two-pole Butterworth filter, since numpy has no IIR filter."""
    if cutoff_hz is None:
        return np.ones(1, np.float32)
    angle = np.arange(FILTER_TAP_COUNT) * (2 * np.pi * cutoff_hz / SAMPLE_RATE / np.sqrt(2))
    # The clamp keeps the tail out of the denormal range, where multiplication is slow.
    response = np.exp(-angle.clip(max=30)) * np.sin(angle)
    return (response / response.sum()).astype(np.float32)
