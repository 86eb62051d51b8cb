"""Renders recipes and scores to samples. Runs at audio build time, never during play."""
