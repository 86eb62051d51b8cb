"""Reads and validates content files and mods."""
