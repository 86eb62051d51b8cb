"""Scores wands in benchmark encounters, and searches for strong ones."""
