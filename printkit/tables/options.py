"""The design keys that settle how a table file is read."""

from printkit.values.keys import Keys


class TableOptions(Keys, frozen=True, kw_only=True):
    """Keys that settle how a table file is read."""

    sheet: str | int | None = None
    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    header_row: int | None = None
