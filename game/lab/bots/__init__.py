"""Policies that play the game."""
