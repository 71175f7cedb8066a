"""The engine of Heckmeck, in which players roll dice for worm tiles.

Start with `rules.py`. docs/reference/games.md has the rules in words.
"""
