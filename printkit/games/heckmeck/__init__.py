"""Heckmeck: roll dice for worm tiles. docs/games.md has the rules."""
