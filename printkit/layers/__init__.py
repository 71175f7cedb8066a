"""A design's layers → scene nodes. Each layer type is one function of a `LayerReader`."""
