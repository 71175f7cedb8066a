"""Plays and analyses games: rules engines, bots, odds, simulations and their reports.

Start with `engine.py`, which says what an engine gives printkit. `heckmeck` and `hexged` are the bundled
engines, and `scripted` runs a design's own `game.py`.
"""
