"""Rules engines and bots, one package per game. docs/analysis.md shows how to write one."""

from printkit.games.worked_examples import booklet_values as booklet_values
