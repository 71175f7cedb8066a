"""SVG as drawing programs save it → vectors, and what resvg needs to draw the rest."""
