"""Hexged: match the colours on hexagonal cards. docs/games.md has the rules of its three variants."""

from printkit.games.engine import Engine
from printkit.games.hexged import examples
from printkit.games.hexged.variants import BlitzGame, PyramidGame, TerritoryGame

ENGINE = Engine({"21": TerritoryGame, "blitz": BlitzGame, "pyramid": PyramidGame}, examples.examples)
