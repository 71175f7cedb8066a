"""Reads and writes gettext's PO format.

Babel and polib both take a line's last character for its closing quote, and neither decodes
octal escapes, so the lines are read here.
"""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from babel.messages.pofile import escape, normalize

from printkit.core import limits
from printkit.core.errors import InputError, Place, shorten
from printkit.core.files import find_file, read_bytes, read_decoded
from printkit.language.booklet_ids import with_targets_hidden
from printkit.language.plural_forms import PluralForms
from printkit.language.po_file import BRACE_FORMAT, HOW_TO, PLACEHOLDER, Entry, Message, PoFile, po_name

_QUOTED = r'"((?:[^"\\]|\\.)*+)"'
_LINE = re.compile(rf"(?:(msgctxt|msgid|msgid_plural|msgstr(?:\[\d\])?)\s*)?{_QUOTED}")
# The keyword that may come before each. `msgstr[0]` and the like follow the plural or each other.
_AFTER = {"msgctxt": "", "msgid": "(msgctxt)?", "msgid_plural": "msgid", "msgstr": "msgid"}
_BEFORE_A_FORM = r"msgid_plural|msgstr\[\d\]"
_ESCAPES = re.compile(r"""(?:\\(?:[0-3][0-7]{2}|[0-7]{1,2}|x[0-9A-Fa-f]{2}|[abfnrtv"'\\]))+""")
_CHARSET = re.compile(rb"Content-Type:.*charset=([\w-]+)")
_PREVIOUS = re.compile(rf"\bmsgid((?:\s*{_QUOTED})+)")
_PLACE = re.compile(r"(.+?), (?:(?:row|line) (\d+)|[^ ]+$)")


@dataclass
class _RawEntry:
    """An entry as it is typed. `strings` has the text after each keyword, with its escapes."""

    comments: list[str] = field(default_factory=list)
    strings: dict[str, str] = field(default_factory=dict)
    is_obsolete: bool = False
    line: int = 0

    @property
    def last_keyword(self) -> str:
        return next(reversed(self.strings), "")

    @property
    def is_whole(self) -> bool:
        return self.last_keyword.startswith("msgstr")

    @property
    def is_header(self) -> bool:
        return self.strings.get("msgid") == "" and "msgctxt" not in self.strings and not self.is_obsolete

    def marked(self, mark: str) -> list[str]:
        """The comments of one kind, such as `#,` for flags."""
        return [line.removeprefix(mark).strip() for line in self.comments if line.startswith(mark)]


def read_po(folder: Path, code: str, usual: PluralForms) -> PoFile:
    """Read a language's PO file. `usual` serves one whose header gives no plural forms."""
    where = po_name(code)
    try:
        text, charset = _read_text(find_file(folder, where), where)
        *raw_entries, end = _raw_entries(text, where)
        header = next((raw for raw in raw_entries if raw.is_header), _RawEntry())
        headers = _header_fields(_unescape(header.strings.get("msgstr", ""), charset))
        stated = headers.get("Plural-Forms", "INTEGER")
        plurals = usual if "INTEGER" in stated else PluralForms.parse(stated)
    except ValueError as error:
        raise InputError(where, str(error)) from None

    entries: dict[tuple[str, str], Entry] = {}
    retired = []
    for raw in raw_entries:
        if raw is header:
            continue
        try:
            entry = _entry(raw, plurals, charset)
        except UnicodeError:
            cause = f"an escape such as \\344 in this entry is no letter in {charset}. Type the letter."
            raise InputError(Place(where, line=raw.line), cause) from None
        key = (entry.message.text, entry.message.context)
        if raw.is_obsolete:
            retired.append(entry)
        elif key in entries or raw.is_header:
            first_line = header.line if raw.is_header else entries[key].line
            cause = f'"{shorten(key[0], 40)}" is there twice: also on line {first_line}. Delete one.'
            raise InputError(Place(where, line=raw.line), cause)
        else:
            entries[key] = entry
    opening, closing = "\n".join(header.comments), "\n".join(end.comments)
    current = _without_link_targets(entries.values())
    return PoFile(plurals, current, retired, headers, opening, closing)


def _without_link_targets(entries: Iterable[Entry]) -> list[Entry]:
    """Earlier versions showed translators where a booklet's links lead. Their work is kept."""
    by_message: dict[Message, Entry] = {}
    for entry in entries:
        entry.message, marks = entry.message.without_link_targets()
        if marks:
            entry.forms = tuple(with_targets_hidden(form, marks) for form in entry.forms)
        if entry.message not in by_message or not by_message[entry.message].is_begun:
            by_message[entry.message] = entry
    return list(by_message.values())


def _read_text(path: Path, where: str) -> tuple[str, str]:
    """The file's text, and the charset of its header, which its escapes are in too."""
    # It may hold every text of a table.
    data = read_bytes(path, where, limits.TABLE_BYTES)
    found = _CHARSET.search(data)
    charset = found[1].decode() if found else "UTF-8"
    try:
        b"\n".decode(charset)
    except (LookupError, UnicodeError):
        # A template has the word CHARSET there.
        charset = "UTF-8"
    # A text editor saves in another encoding without changing the header.
    is_utf8 = data.decode(errors="ignore").encode() == data
    is_as_stated = not is_utf8 and codecs.lookup(charset).name not in ("utf-8", "ascii")
    decoded = read_decoded(path, where, charset if is_as_stated else None, most=limits.TABLE_BYTES)
    return decoded.text, charset


def _raw_entries(text: str, where: str) -> Iterator[_RawEntry]:
    """The last has only the comments that end the file."""
    raw = _RawEntry()
    for number, typed in enumerate(text.split("\n"), 1):
        line = typed.strip()
        is_obsolete = line.startswith("#~")
        line = re.sub(r"^#~\s*(?=\|)", "#", line).removeprefix("#~").lstrip()
        if not line:
            continue
        if raw.is_whole and line.startswith(("#", "msgctxt", "msgid")):
            yield raw
            raw = _RawEntry()
        if line.startswith("#"):
            raw.comments.append(line)
            continue
        found = _LINE.fullmatch(line)
        if not found or not _may_follow(found[1], raw):
            raise InputError(
                Place(where, line=number),
                f"{shorten(typed.strip(), 40)} cannot be read. Write each text after its msgid or msgstr, "
                'between straight quotes, with \\" for a quote inside it.',
            )
        keyword = found[1] or raw.last_keyword
        raw.strings[keyword] = raw.strings.get(keyword, "") + found[2]
        if found[1] in ("msgctxt", "msgid"):
            raw.line, raw.is_obsolete = number, is_obsolete
    if raw.is_whole:
        yield raw
        raw = _RawEntry()
    if raw.strings:
        cause = "this entry is not whole. Give it a msgid and then a msgstr."
        raise InputError(Place(where, line=raw.line), cause)
    yield raw


def _may_follow(keyword: str | None, raw: _RawEntry) -> bool:
    """A line with no keyword continues the text before it."""
    if keyword is None:
        return bool(raw.strings)
    before = _AFTER.get(keyword, _BEFORE_A_FORM)
    return keyword not in raw.strings and bool(re.fullmatch(before, raw.last_keyword))


def _unescape(text: str, charset: str) -> str:
    """A backslash that starts none of C's escapes stays as it is typed."""

    def decoded(escapes: re.Match[str]) -> str:
        data = codecs.decode(escapes[0], "unicode_escape").encode("latin-1")
        return data.decode(charset)

    return _ESCAPES.sub(decoded, text)


def _header_fields(text: str) -> dict[str, str]:
    """A line with no name continues the field before it."""
    fields: dict[str, str] = {}
    usual_names = {name.lower(): name for name in ("Plural-Forms", "Content-Type", "Language")}
    for name, value in re.findall(r"(?m)^([\w-]+):(.*(?:\n(?![\w-]+:).*)*)", text):
        fields[usual_names.get(name.lower(), name)] = value.replace("\n", " ").strip()
    return fields


def _entry(raw: _RawEntry, plurals: PluralForms, charset: str) -> Entry:
    strings = {keyword: _unescape(text, charset) for keyword, text in raw.strings.items()}
    message = Message(strings["msgid"], strings.get("msgid_plural", ""), strings.get("msgctxt", ""))
    forms = [strings.get("msgstr", "")]
    if "msgid_plural" in strings:
        forms = [strings.get(f"msgstr[{form}]", "") for form in range(10)]
        # Forms past the header's number are kept, so that they are named and not lost.
        while len(forms) > plurals.forms and not forms[-1]:
            forms.pop()
    # A comma between quotes is part of a flag's value, as in Weblate's `regex:"a{1,2}"`.
    flags = [flag.strip() for flag in re.findall(r'(?:"[^"]*"|[^,])+', ",".join(raw.marked("#,")))]
    earlier = _PREVIOUS.search(" ".join(raw.marked("#|")))
    previous = "".join(re.findall(_QUOTED, earlier[1])) if earlier else ""
    comments = [line[1:].strip() for line in raw.comments if not line.startswith(("#,", "#.", "#:", "#|"))]
    return Entry(
        message,
        tuple(forms),
        fuzzy="fuzzy" in flags,
        previous=_unescape(previous, charset),
        notes=tuple(filter(None, raw.marked("#."))),
        comments=tuple(comments),
        line=raw.line,
        flags=tuple(flag for flag in flags if flag not in ("", "fuzzy")),
    )


def format_po(po: PoFile, code: str, title: str) -> str:
    """The text of a PO file."""
    fields = {
        "Project-Id-Version": " ".join(title.split()),
        "PO-Revision-Date": "",
        "Last-Translator": "",
        "Language-Team": "",
        "Language": code.replace("-", "_"),
        "MIME-Version": "1.0",
        **po.headers,
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
        "Plural-Forms": str(po.plurals),
    }
    header = [po.comment or HOW_TO, 'msgid ""', 'msgstr ""']
    header += [escape(f"{name}: {value}\n") for name, value in fields.items()]
    blocks = [header]
    blocks += [_entry_lines(entry, po.plurals, is_obsolete=False) for entry in po.entries]
    blocks += [_entry_lines(entry, po.plurals, is_obsolete=True) for entry in po.retired]
    if po.closing_comment:
        blocks.append([po.closing_comment])
    return "\n\n".join("\n".join(lines) for lines in blocks) + "\n"


def _entry_lines(entry: Entry, plurals: PluralForms, is_obsolete: bool) -> list[str]:
    text, plural, context = entry.message
    room = plurals.forms if plural else 1
    lines = []
    for comment in (*entry.comments, *filter(None, entry.forms[room:])):
        lines += [f"# {line}".rstrip() for line in comment.splitlines() or [""]]
    if is_obsolete and entry.fuzzy and entry.previous:
        # Tools that are built on Babel cannot read gettext's own mark for this, `#~|`.
        lines.append(f"# Was: {' '.join(entry.previous.split())}")
    if not is_obsolete:
        lines += [f"#. {' '.join(note.splitlines())}" for note in entry.notes]
        lines += [f"#: {reference}" for reference in _references(entry)]
    if flags := _flags(entry):
        lines.append(f"#, {', '.join(flags)}")
    if entry.fuzzy and entry.previous and not is_obsolete:
        lines.append(f"#| msgid {escape(entry.previous)}")

    strings = {"msgctxt": context} if context else {}
    strings["msgid"] = text
    if plural:
        strings["msgid_plural"] = plural
        forms = (*entry.forms, *[""] * room)
        strings |= {f"msgstr[{form}]": forms[form] for form in range(room)}
    else:
        strings["msgstr"] = entry.forms[0]
    prefix = "#~ " if is_obsolete else ""
    return lines + [f"{prefix}{keyword} {normalize(string, prefix)}" for keyword, string in strings.items()]


def _references(entry: Entry) -> list[str]:
    """The entry's places as `file:line`, which editors can open."""
    references = []
    for note in entry.notes:
        if not note.startswith("{") and (found := _PLACE.match(note)):
            # gettext's marks round a name with spaces.
            file = f"\u2068{found[1]}\u2069" if " " in found[1] else found[1]
            references.append(f"{file}:{found[2]}" if found[2] else file)
    return list(dict.fromkeys(references))


def _flags(entry: Entry) -> list[str]:
    """With gettext's flag for `{placeholders}`, where its check of them would be right."""
    text, plural, _ = entry.message
    names, rest = PLACEHOLDER.findall(plural or text), PLACEHOLDER.sub("", text + plural)
    is_format = names and all(name.isascii() and name.isidentifier() for name in names)
    is_format = is_format and not re.search("[{}]", rest) and "]{" not in text
    flags = ["fuzzy"] if entry.fuzzy else []
    if is_format and f"no-{BRACE_FORMAT}" not in entry.flags:
        flags.append(BRACE_FORMAT)
    return list(dict.fromkeys([*flags, *entry.flags]))
