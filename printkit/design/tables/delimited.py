"""Reads CSV and TSV files, and notices quotes that are missing or astray."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise

from printkit.core import limits
from printkit.core.errors import shorten
from printkit.core.files import Undecodable, decode
from printkit.design.tables.grid import CellGrid, Line, Source, column_letters

_DELIMITERS = "\t,;|"
_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";"}
_SAMPLE = 20_000


def read_delimited(data: bytes, source: Source) -> CellGrid:
    """The grid of a CSV or TSV file, whose encoding and delimiter are detected unless they are given."""
    text = _text(data, source)
    if re.match(r"\s*<(\?xml|!doctype|html|table)", text[:200], re.I):
        raise source.fault("this is a web page or XML, not a table. Save it as CSV, XLSX or ODS.")
    if text.startswith("```"):
        # The fence of a code block that the table was copied from.
        text = text[text.find("\n") :].rstrip().removesuffix("```")
    # Excel hides its `sep=` line, so the row below is row 1.
    stated = re.match(r'(?i)"?sep=([^\n"])"?[,;\t ]*\n', text)
    delimiter = _chosen(source)
    if stated:
        text = text[stated.end() :]
        delimiter = delimiter or stated[1]
    delimiter = delimiter or _likeliest(text[:_SAMPLE], source)
    # Excel can save a million empty rows below a table.
    end = text.find("\n", len(text.rstrip(delimiter + " \n")))
    if end >= 0:
        text = text[:end]
    source.check_size(cells=text.count(delimiter))
    records = _records(text, delimiter, source)
    source.check_size(rows=len(records))
    lines = [line for line in enumerate(records, 1) if any(map(str.strip, line[1]))]
    return CellGrid(lines, delimiter)


def _text(data: bytes, source: Source) -> str:
    encoding = source.options.encoding
    try:
        if encoding is not None and not (encoding.isascii() and "a".encode(encoding).decode(encoding) == "a"):
            raise LookupError
        # These are Python's own codecs, not encodings that a program saves in.
        if re.search("escape|puny|idna|7$", encoding or "", re.I) and not re.search(
            "125|8859|43", encoding or ""
        ):
            raise LookupError
    except (LookupError, ValueError):
        raise source.wrong_option(
            "encoding",
            f'"{shorten(encoding)}" is not an encoding. Write one such as "utf-8" or "windows-1251".',
        ) from None
    try:
        text, guess = decode(data, encoding, source.languages)
    except Undecodable as error:
        raise source.fault(f"{error}. Save it as CSV UTF-8, or set {source.key}.encoding.") from None
    if guess:
        source.warn(
            "code-page",
            f"{guess}. Set {source.key}.encoding to confirm or correct that, or save the file as CSV UTF-8.",
        )
    return text


def _chosen(source: Source) -> str:
    if (given := source.options.delimiter) is None:
        return ""
    delimiter = _NAMES.get(given.lower(), given)
    if len(delimiter) != 1 or delimiter in '"\r\n\0' or delimiter.isalnum():
        raise source.wrong_option(
            "delimiter", f'"{shorten(given)}" cannot part cells. Write ",", ";" or "tab".'
        )
    return delimiter


def _likeliest(sample: str, source: Source) -> str:
    """The delimiter that is in most rows, then the same number of times in most, then most often."""
    bare = re.sub(r'(?<![^\n\t,;|]) *+"(?:[^"]|"")*+(?:"|\Z)', "q", sample)
    lines = [line for line in bare.split("\n")[:100] if line.strip()]
    scores = {}
    for delimiter in _DELIMITERS:
        parted = [line for line in lines if delimiter in line]
        # A single column of decimal commas, or of lists, has none in its header.
        if parted and (parted[0] is lines[0] or re.search(r"[^\W\d]", "".join(parted[:3]))):
            times, rows = Counter(line.count(delimiter) for line in parted).most_common(1)[0]
            scores[delimiter] = len(parted), rows, times
    best = [delimiter for delimiter, score in scores.items() if score == max(scores.values())]
    if not best or "\t" in best or (source.name.lower().endswith(".tsv") and "\t" in scores):
        return "\t"
    if len(best) > 1:
        raise source.fault(
            f'cells could be parted by "{best[0]}" or by "{best[1]}". Set {source.key}.delimiter to one.'
        )
    return best[0]


def _records(text: str, delimiter: str, source: Source) -> list[list[str]]:
    """One more than the limit at most."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.TABLE_BYTES))
    reader = csv.reader(io.StringIO(_requoted(text, delimiter, source)), delimiter=delimiter)
    return list(islice(reader, limits.TABLE_ROWS + 1))


def _requoted(text: str, delimiter: str, source: Source) -> str:
    """In a file typed by hand, `"Run!" she said` is one cell, quotes and all."""
    mark = re.escape(delimiter)
    breaks = 0

    def requote(found: re.Match[str]) -> str:
        nonlocal breaks
        quoted, bare = found.groups()
        if quoted:
            breaks += quoted.count("\n")
            return quoted
        if bare.count('"') % 2 and delimiter != "\t":
            raise source.fault(
                f"the quote that opens {shorten(bare, 30)} is not closed where the cell ends. "
                'Close it, and write "" for a quote inside quotes.',
                text.count("\n", 0, found.start()) - breaks + 1,
            )
        return '"' + bare.replace('"', '""') + '"'

    cell = rf'(?<![^{mark}\n]) *+(?:("(?:[^"]++|"")*+") *(?![^{mark}\n])|("[^{mark}\n]*+))'
    return re.sub(cell, requote, text) if '"' in text else text


# Signs that a text table's quotes are missing or astray, so that cells are parted in the wrong places.


def check_quoting(header: Line, body: Sequence[Line], delimiter: str, source: Source) -> None:
    """Warn of rows whose cells seem to be parted in the wrong places, for a missing or stray quote."""
    titles = header[1]
    headed = [index for index, title in enumerate(titles) if title.strip()]
    # The columns with no header into which the rest of a sentence could run.
    spills = []
    if delimiter in ",;":
        spills = [index + 1 for index in headed if index + 1 not in headed]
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
