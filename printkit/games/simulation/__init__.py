"""Lets bots play whole games, for `simulate`, `compare`, `tune` and `play`.

Start with `runner.py`.
"""
