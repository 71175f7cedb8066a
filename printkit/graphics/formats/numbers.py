"""Numbers as PDF and SVG files write them: short, exact enough, and never with an exponent."""

from collections.abc import Iterable


class _Spellings(dict[float, str]):
    def __missing__(self, value: float) -> str:
        if len(self) > 50_000:
            self.clear()
        # Small numbers get more places: they are often scales, or are scaled up.
        size = abs(value)
        places = 3 if size >= 10 else 5 if size >= 0.1 else 8
        text = f"{value:.{places}f}".rstrip("0").rstrip(".")
        self[value] = text = "0" if text == "-0" else text
        return text


number = _Spellings().__getitem__


def numbers(values: Iterable[float]) -> str:
    return " ".join(map(number, values))
