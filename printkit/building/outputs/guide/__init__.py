"""The guide to making a copy: `text` gathers its sections, `diagrams` draws and `pages` sets it."""
