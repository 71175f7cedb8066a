"""Plays a design's own rules, which are one function in its `game.py`.

Start with `table.py`, which is what that function is given, and `match.py`, which plays it.
`features.py` and `learning.py` train a bot, and `search.py` looks ahead.
"""
