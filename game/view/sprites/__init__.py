"""Builds sprite batches from the state of a battle."""
