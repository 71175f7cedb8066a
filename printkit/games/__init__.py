"""Plays and analyses games: rules engines, bots, odds, simulations and their reports.

Start with `engine.py`, which says what an engine gives printkit. `heckmeck` and `hexged` are the bundled
engines, and `scripted` runs a design's own `game.py` and trains bots for it. `simulation` lets bots play many
games, and `live` lets people play one, in the terminal or at the table of `play --web`.
"""
