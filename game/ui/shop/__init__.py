"""The shop and its wand editor."""
