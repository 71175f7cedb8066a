"""The bot that plays any `game.py`, from what its seat saw and nothing else.

It keeps a few deals that fit what it saw, replays the rules on them up to the choice at hand, and plays
on by information-set Monte Carlo tree search (Cowling, Powley and Whitehouse, 2012).
"""
