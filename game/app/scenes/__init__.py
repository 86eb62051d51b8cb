"""The full-window scenes: run, lab, replay and stress test."""
