"""Localised descriptions of catalog records, generated from the values that the rules use."""
