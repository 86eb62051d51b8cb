"""Spatial indices over points, rebuilt each tick and queried in batches."""
