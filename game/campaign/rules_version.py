"""Identifies the behaviour of the rules."""

RULES_VERSION = 4
"""Increment this in any commit that changes the outcome of the same commands on the same content.

The golden replays fail on such a change, and are re-recorded in that commit. Release 0.2.1 has version 1.
"""
