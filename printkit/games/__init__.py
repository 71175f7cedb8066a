"""Rules engines and bots, one package per game. docs/analysis.md shows how to write one."""
