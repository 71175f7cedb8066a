"""A design's layers → scene nodes. Each layer type is one class in `types`."""
