"""Builds everything needed for a copy of a game, and checks, starts and translates designs.

Start with `build.py`. `settings.py` holds the print options, and `outputs` makes each kind of file.
"""
