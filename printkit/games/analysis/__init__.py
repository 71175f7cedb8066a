"""Works out what follows from a design without playing it: statistics, odds and playability.

Start with `stats.py` or `odds.py`.
"""
