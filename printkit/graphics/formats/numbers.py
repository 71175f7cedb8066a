"""Numbers as PDF and SVG files write them: short, exact enough, and never with an exponent."""

from collections.abc import Iterable


class _Spellings(dict[float, str]):
    """Each number's text, cached because a deck uses the same few again and again."""

    def __missing__(self, value: float) -> str:
        if len(self) > 50_000:
            self.clear()
        # Small numbers get more places: they are often scales, or are scaled up.
        size = abs(value)
        if size >= 10:
            text = f"{value:.3f}"
        elif size >= 0.1:
            text = f"{value:.5f}"
        else:
            text = f"{value:.8f}"
        text = text.rstrip("0").rstrip(".")
        if text == "-0":
            text = "0"
        self[value] = text
        return text


number = _Spellings().__getitem__


def numbers(values: Iterable[float]) -> str:
    """The numbers, with spaces between them."""
    return " ".join(map(number, values))
