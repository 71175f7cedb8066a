"""The engine of Heckmeck, in which players roll dice for worm tiles.

Start with `rules.py`. docs/games.md has the rules in words.
"""
