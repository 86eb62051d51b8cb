"""Loads JSON content and translations into frozen, validated definitions and id tables."""
