"""Particles, damage numbers, tints and screen effects."""
