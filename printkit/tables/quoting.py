"""Signs that a text table's quotes are missing or astray, so that cells are parted in the wrong places."""

import re
from collections.abc import Sequence
from itertools import pairwise

from printkit.errors import shorten
from printkit.tables.grid import Line, Source, column_letters


def check_quoting(header: Line, body: Sequence[Line], delimiter: str, source: Source) -> None:
    titles = header[1]
    headed = [index for index, title in enumerate(titles) if title.strip()]
    spills = [index + 1 for index in headed if index + 1 not in headed] if delimiter in ",;" else []
    # People put a space after a comma in a sentence, and some after every comma.
    is_spaced = any(title.startswith(" ") for title in titles) or delimiter not in ",;"
    for number, cells in body:
        if "".join(cells[len(titles) :]).strip():
            raise source.fault(
                f"this row has more cells than the header in row {header[0]}. Put quotes round text that "
                f'holds "{delimiter}", or set {source.key}.delimiter or {source.key}.header_row.',
                number,
            )
        if source.keeps(number):
            continue
        line = delimiter.join(cells)
        if "\n" in line and (swallowed := _swallowed(line, delimiter, headed[-1], is_spaced)):
            source.warn(
                "swallowed-rows",
                f'a quote in this row runs on over other rows, such as "{shorten(swallowed)}", '
                'and they do not print. Close the quote, and write "" for a quote inside quotes.',
                number,
            )
        lost = [at for at in spills if at < len(cells) and cells[at].strip() and cells[at - 1]]
        if lost:
            source.warn(
                "lost-text",
                f"the text in column {column_letters(lost[0])} has no header, and does not print. If it "
                f'belongs to the cell before, put quotes round text that holds "{delimiter}". If it is a '
                "note, give the column a header.",
                number,
            )
        elif not is_spaced and f"{delimiter} " in line and (rest := _rest_of_sentence(cells)):
            source.warn(
                "split-text",
                f'"{shorten(rest)}" looks like the rest of the cell before it, and has moved to the next '
                f'column. Put quotes round text that holds "{delimiter}".',
                number,
            )


def _swallowed(record: str, delimiter: str, partings: int, is_spaced: bool) -> str:
    """The second of a record's lines that has as many cells as a row, if there is one."""
    parting = re.compile(re.escape(delimiter) + ("" if is_spaced else r"(?! |\d{3}\b)"))
    whole = [line for line in record.split("\n") if len(parting.findall(line)) >= max(1, partings)]
    return whole[1] if len(whole) > 1 else ""


def _rest_of_sentence(cells: Sequence[str]) -> str:
    for before, cell in pairwise(cells):
        if " " in before.strip() and before[-1].isalnum() and cell[:1] == " " and cell[1:2].islower():
            return cell
    return ""
