"""What any layer may be painted with: gradients, tints, shadows, masks, and bleed from a picture."""
