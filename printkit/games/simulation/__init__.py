"""Lets bots play whole games, for `simulate`, `compare`, `tune` and `play`.

Start with `simulating.py`. A `Lineup` says who plays what, a `GameRunner` plays its games, and a
`GameTally` counts them.
"""
