"""Explains a TOML syntax error: the line at fault, and how to mend it."""

import re

from printkit.core.errors import InputError, Place, shorten

# What tomllib said, what the line looks like, and the remedy. The first that matches is given.
_REMEDIES = (
    ("", "^```", "this is the fence of a code block. Delete it, and the one at the end."),
    ("", r"^[^\"']*[“”„‘’«»]|\"[^\"]*[“”]\s*$", 'TOML needs straight quotes. Retype the curly ones as ".'),
    ("Unescaped|hex value|Unicode scalar", "", "a backslash starts an escape. Write / in a file's name."),
    ("overwrite|twice|Duplicate|mutate|redefine", r"^\s*\[", "this table is already defined. "
     "Merge the two, or write [[…]] for each entry of a list."),
    ("overwrite|Duplicate", "", "this key is already set in its table. Remove one of the two."),
    ("Illegal character|Unterminated|Expected \"'\"|invalid character", "", "a quote is not closed. "
     'Close it, or put text of several lines between """ and """.'),
    ("", "^[^\"'#]*[\xa0\u200b-\u200f\u202a-\u202f]", "there is an invisible character. Retype the line."),
    ("statement|key|table declaration", r"^[\s\[]*[\w.-]*[^\W\0-\x7f]", "a key outside A to Z needs quotes. "
     "Put it in quotes."),
    ("Invalid value", r"=\s*(True|False|TRUE|FALSE)\b", "true and false are in lower case. Write them so."),
    ("Invalid value", r"=\s*#[0-9a-fA-F]{3}", 'a # starts a comment. Quote the colour, as in "#BE4628".'),
    ("Invalid value", r"=\s*(#.*)?$", "the key has no value. Add one after the =."),
    ("Unclosed|newline", r"[=\[,]\s*-?[\d.]+\s*(mm|cm|in|pt|%)", 'a length with a unit is text. '
     'Put it in quotes, such as "45mm".'),
    ("newline", r"=\s*-?\d+,\d", "a number takes a decimal point. Write 2.5, or [2, 5] for a list."),
    ("Invalid value|key part", r"=\s*\{\{", 'a template is text. Put it in quotes: "{{ … }}".'),
    ("Invalid value", "", "text needs quotes, and numbers need the digits 0 to 9. Correct the value."),
    ("Expected '='", "", "this is not key = value. Use =, with no spaces in the key."),
    ("Unclosed array", "", "a comma or ] is missing here or on the line before. Add it."),
    ("inline table|key part", r"\{", "a { … } table must close on its own line, with commas only between "
     "its keys. Correct it."),
    ("declaration", "", "a table's name is not closed. Write [name] or [[name]], with no spaces."),
    ("newline", "", "something follows the value. Give each key its own line, and write \\\" inside quotes."),
)  # fmt: skip


def toml_error(error: Exception, text: str, where: str) -> InputError:
    """The error to raise in place of tomllib's `error` about `text`."""
    found = re.fullmatch(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)", str(error), re.S)
    if not found:
        return InputError(where, "a value is too long, or nested too deeply, for TOML. Simplify it.")
    lines = text.rstrip().split("\n")
    number = min(int(found[2] or len(lines)), len(lines))
    line = lines[number - 1][:500]
    remedy = _remedy(found[1], line)
    if not found[2] and re.search("Unterminated|Unclosed|Expected \"'", found[1]):
        remedy = "a quote or bracket is still open at the end of the file. Close it."
    return InputError(Place(where, line=number), f"`{shorten(line)}` is not valid TOML: {remedy}")


def _remedy(cause: str, line: str) -> str:
    for cause_pattern, line_pattern, remedy in _REMEDIES:
        if re.search(cause_pattern, cause) and re.search(line_pattern, line):
            return remedy
    return f"{shorten(cause[:1].lower() + cause[1:])}. Correct that line."
