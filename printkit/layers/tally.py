"""Counts the work of one outermost layer on one face, since repeats within repeats multiply."""

from printkit import limits
from printkit.errors import InputError


class LayerTally:
    def __init__(self) -> None:
        self.where = ""
        self.count = 0

    def add(self, layers: int = 1) -> None:
        self.count += layers
        if self.count > limits.NESTED_LAYERS:
            raise InputError(
                self.where,
                f"with all its repeats, this is past the limit of {limits.NESTED_LAYERS:,} layers on a face. "
                "Repeat less.",
            )
