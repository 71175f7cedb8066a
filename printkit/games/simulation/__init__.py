"""Whole games played by bots, and their tally."""
