"""The guide to making a copy: `text` words it, `diagrams` draws it and `pages` sets it."""
