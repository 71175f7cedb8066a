"""Round steps for the axes of charts."""

import math

from printkit.reports.sections import Section


def ticks(most: float, least: float = 0.0, steps: int = 5) -> list[float]:
    """From just before `least` to just past `most`, in about so many steps."""
    most = most if most > least else least + 1
    rough = (most - least) / steps
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * size for size in (1, 2, 5, 10) if power * size >= rough - 1e-12)
    first, last = math.floor(least / step + 1e-9), math.ceil(most / step - 1e-9)
    return [step * count for count in range(first, last + 1)]


def interval_ticks(section: Section) -> list[float]:
    """Wide enough for each interval and the mark, and for small gaps to look small."""
    ends = [end for values in section.values for end in values]
    return ticks(min(1, max(*ends, section.mark + 0.05)), max(0, min(*ends, section.mark - 0.05)), 4)
