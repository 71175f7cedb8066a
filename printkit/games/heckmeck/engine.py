"""What Heckmeck gives printkit."""

from printkit.games.engine import Engine
from printkit.games.heckmeck.examples import examples
from printkit.games.heckmeck.game import Heckmeck
from printkit.games.heckmeck.odds import POSITION, turn_odds

ENGINE = Engine({"standard": Heckmeck}, examples, turn_odds, POSITION)
