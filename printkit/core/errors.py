"""What printkit reports: errors that stop a command, findings about a design, and the places of both."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

Level = Literal["error", "warning"]
# A key of a TOML file: `components.cards.front[1]` is ("components", "cards", "front", 1).
KeySteps = tuple[str | int, ...]


class Place(Struct, frozen=True, cache_hash=True):
    """Where something stands in the user's files. Code reads the fields, and `str` words them for people.

    Start from a file, and go down its keys: `Place("design.toml").at("components", "cards")`.
    """

    # As the user knows it. It may be something else that they typed, such as `--paper`.
    file: str
    key: KeySteps = ()
    # Which item of a component that numbers them, as `range` does.
    number: int | None = None
    row: int | None = None
    line: int | None = None
    column: str = ""
    # More words to end with, such as ", as a net to fold".
    detail: str = ""
    # For a layer: the place of the item that was being drawn.
    piece: "Place | None" = None
    # These two are not put into words, since the message names them.
    language: str = ""
    unknown_key: str = ""

    def at(self, *steps: str | int) -> "Place":
        """The place of a key or a list's entry within this one."""
        return replace(self, key=self.key + steps)

    def in_column(self, column: str) -> "Place":
        """The place of one cell of this row."""
        return replace(self, column=column)

    def with_detail(self, detail: str) -> "Place":
        """The same place, with more words after it."""
        return replace(self, detail=detail)

    def for_piece(self, piece: "Place | None") -> "Place":
        """The same place, as it concerns one item, or none."""
        return replace(self, piece=piece)

    def is_within(self, other: "Place") -> bool:
        """Whether this is the key `other`, or one inside it."""
        return self.file == other.file and self.key[: len(other.key)] == other.key

    @property
    def component(self) -> str:
        """The name of the component whose table holds this key, if any does."""
        if len(self.key) > 1 and self.key[0] == "components":
            return str(self.key[1])
        return ""

    @property
    def dotted_key(self) -> str:
        """The key as users write it, such as `components.cards.front[1]`."""
        text = ""
        for step in self.key:
            text += f"[{step}]" if isinstance(step, int) else f".{step}"
        return text.removeprefix(".")

    def words(self, known_file: str | None = None) -> str:
        """The place in words. `known_file` is left out before a key, as the reader has been told it."""
        parts = []
        if not (self.key and self.file == known_file):
            parts.append(self.file)
        if self.key:
            parts.append(self.dotted_key)
        if self.number is not None:
            parts.append(f"number {self.number}")
        if self.row:
            parts.append(f"row {self.row}")
        if self.line:
            parts.append(f"line {self.line}")
        if self.column:
            parts.append(f'"{self.column}"')
        text = ", ".join(parts) + self.detail
        if self.piece:
            return f"{self.piece.words(self.file)}: {text}"
        return text

    def __str__(self) -> str:
        return self.words()


# A plain text, such as "--paper", is a place too.
Where = Place | str


def as_place(where: Where) -> Place:
    """A plain text becomes a place that has nothing but that name."""
    return where if isinstance(where, Place) else Place(str(where))


@dataclass(init=False, unsafe_hash=True)
class Finding:
    """One thing that a check found. It unpacks as `level`, `where` and `message`."""

    level: Level
    place: Place
    message: str
    # Its kind, by which `allow` accepts it.
    code: str
    # The line of its key or row, once that has been looked up.
    line: int | None
    # The places of all the items that show it, in words.
    pieces: tuple[str, ...]
    # Such as `components.cards`: whose `allow` counts, if the place does not say.
    key: str
    # What the message lists, such as missing characters. Merged findings list them all.
    subjects: tuple[str, ...]

    def __init__(
        self,
        level: Level,
        where: Where,
        message: str,
        code: str = "",
        line: int | None = None,
        pieces: Iterable[str] = (),
        key: str = "",
        subjects: Iterable[str] = (),
    ) -> None:
        self.level = level
        self.place = as_place(where)
        self.message = message
        self.code = code
        self.line = line
        self.pieces = tuple(pieces)
        self.key = key
        self.subjects = tuple(subjects)

    @property
    def where(self) -> str:
        """The place in words: the file, and the key or row."""
        return str(self.place)

    def replace(self, **changes: Any) -> "Finding":
        """A copy with some fields changed."""
        fields = vars(self) | changes
        return Finding(where=fields.pop("place"), **fields)

    def as_json(self) -> dict[str, Any]:
        """As `--json` prints it."""
        return {
            "level": self.level,
            "where": self.where,
            "message": self.message,
            "code": self.code,
            "line": self.line,
            "pieces": list(self.pieces),
        }

    def __iter__(self) -> Iterator[str]:
        return iter((self.level, self.where, self.message))

    def __str__(self) -> str:
        return _sentence(self.place, self.message, self.line)


def _sentence(place: Place, message: str, line: int | None) -> str:
    where = str(place)
    text = f"{where}: {message}" if where else message
    if line and line not in (place.line, place.row):
        text += f" (line {line})"
    return text


class PrintkitError(Exception):
    """A fault that the user can mend; its text says where, why and how."""

    exit_code = 2


class InputError(PrintkitError):
    """Unreadable input or wrong usage. `line` is where a design's key stands, once that is known."""

    line: int | None = None

    def __init__(self, where: Where, message: str) -> None:
        super().__init__(where, message)
        self.place = as_place(where)
        self.message = message

    @property
    def where(self) -> str:
        """The place in words: the file, and the key or row."""
        return str(self.place)

    def __str__(self) -> str:
        return _sentence(self.place, self.message, self.line)


class MissingFiles(InputError):
    """Its text names them all. `findings` also holds whatever else was found."""

    findings: tuple[Finding, ...] = ()

    def __str__(self) -> str:
        return "\n".join(str(finding) for finding in self.findings if finding.code == "missing-file")


class CheckFailed(PrintkitError):
    """The design was read, but fails a check."""

    exit_code = 1

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = tuple(findings)
        super().__init__(self.findings)

    def __str__(self) -> str:
        return "\n".join(str(finding) for finding in self.findings if finding.level == "error")


@contextmanager
def faults_at(where: Where) -> Iterator[None]:
    """Gives a place to a parser's `ValueError`, which has only a cause and a remedy."""
    try:
        yield
    except ValueError as error:
        raise InputError(where, str(error)) from None


def fail_on_errors(findings: Iterable[Finding]) -> None:
    """Raise `CheckFailed` if any finding is an error."""
    found = tuple(findings)
    fail_on_missing_files(found)
    if any(finding.level == "error" for finding in found):
        raise CheckFailed(found)


def fail_on_missing_files(findings: Sequence[Finding]) -> None:
    """A design that lacks a file cannot be read, which is worse than failing a check."""
    for finding in findings:
        if (finding.level, finding.code) == ("error", "missing-file"):
            error = MissingFiles(finding.place, finding.message)
            error.line, error.findings = finding.line, tuple(findings)
            raise error


def nearest(word: object, choices: Iterable[str]) -> str | None:
    """The choice that a misspelt word most likely means, if any is close."""
    close = get_close_matches(str(word).lower()[:100], sorted(set(choices)), n=1)
    return close[0] if close else None


def did_you_mean(word: object, choices: Iterable[str], *, otherwise: str = "") -> str:
    """A remedy that offers the nearest choice, or `otherwise` if none is close."""
    close = nearest(word, choices)
    return otherwise if close is None else f'Did you mean "{close}"?'


def suggest(word: object, choices: Iterable[str], *, listed: int = 12) -> str:
    """A remedy for an unknown name: the nearest choice, or else the choices if they are few."""
    known = sorted(set(choices))
    remedy = "Check the spelling."
    if 0 < len(known) <= listed:
        remedy = f"Choose from: {', '.join(known)}."
    return did_you_mean(word, known, otherwise=remedy)


def shorten(value: object, most: int = 60) -> str:
    """A user's value, cut to a length that suits a message."""
    if isinstance(value, tuple):
        value = list(value)
    text = " ".join(str(value).split())
    return text if len(text) <= most else text[: most - 1] + "…"


def counted(count: int, thing: str, things: str = "") -> str:
    """Such as `1 card` or `1,200 cards`. `things` is the plural, if adding an s does not make it."""
    if count == 1:
        return f"1 {thing}"
    return f"{count:,} {things or thing + 's'}"
