"""Defining a wave and setting up its battle."""
