"""What Hexged gives printkit."""

from printkit.games.engine import Engine
from printkit.games.hexged import examples
from printkit.games.hexged.variants import BlitzGame, PyramidGame, TerritoryGame

ENGINE = Engine({"21": TerritoryGame, "blitz": BlitzGame, "pyramid": PyramidGame}, examples.examples)
