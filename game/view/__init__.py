"""Turns a battle's state and events into sprites, particles and a camera."""
