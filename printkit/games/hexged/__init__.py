"""Hexged: match the colours on hexagonal cards. docs/games.md has the rules of its three variants."""
