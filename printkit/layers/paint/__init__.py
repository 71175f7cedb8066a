"""Effects on what a layer draws: tints, shadows, masks, placeholders, and bleed from a picture."""
