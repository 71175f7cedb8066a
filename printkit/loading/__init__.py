"""A name, a folder or a TOML file → a validated `Design`."""
