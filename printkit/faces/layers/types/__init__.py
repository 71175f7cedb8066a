"""One module for each type of layer. `printkit.layers.registry` lists them."""
