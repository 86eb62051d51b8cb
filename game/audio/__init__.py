"""Buses, mixer and synthesis, independent of game concepts. docs/sound.md describes the sources."""
