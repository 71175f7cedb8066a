"""Translates a template sentence by sentence. A translator gets words and placeholders, and no logic.

A sentence with a condition becomes a message for each outcome, and one with a count a plural message.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import count, takewhile

from msgspec.structs import replace

from printkit.core.errors import Place, shorten
from printkit.core.templating.templates import is_template, template
from printkit.language.catalogues import NO_BREAK
from printkit.language.lookup import TranslationLookup
from printkit.language.po_file import NUMBER, PLACEHOLDER, Message
from printkit.language.printed_values import flow
from printkit.language.template_parts import (
    ALONE,
    COUNTING,
    STAND_IN,
    Choice,
    Code,
    Count,
    Loop,
    Part,
    Tag,
    Tags,
    Unbalanced,
    call_at,
    counted_words,
    literal,
    read_parts,
    solid,
    spelt,
    variants,
)

# A sentence with more outcomes than this has its conditions as placeholders.
_MOST_VARIANTS = 4
# A booklet's functions whose first argument is a component's key.
_TAKE_COMPONENT = ("anatomy", "name_of", "piece", "pieces", "reference", "sample")
_KEYWORD_ARGUMENT = re.compile(r"^\w+ = ")
_METHODS = ("get", "lower", "strip", "upper")
_DOTTED = re.compile(r"[^\W\d]\w*(?: \. [^\W\d]\w*)*")


class Sentences:
    """One template. `text` is its source with the tags hidden, and `finish` makes a template of that again.

    `place` is where the sentences that follow are printed.
    """

    def __init__(self, source: str, lookup: TranslationLookup, place: Place, context: str = "") -> None:
        self.tags = Tags()
        self.place = place
        self.text = self.tags.hide(source)
        # Makes a translation fit where it is put, given its source.
        self.escape: Callable[[str, str], str] = lambda translation, _: translation
        self._lookup = lookup
        self._context = context
        self._where = place
        self._literals = flow(source).literals

    def translate(self, text: str) -> str:
        """Translate some of `self.text`, such as one paragraph."""
        try:
            return self._variants(read_parts(text, self.tags))
        except Unbalanced:
            return self._between_statements(text)

    def _between_statements(self, text: str) -> str:
        statements = [each for each in STAND_IN.findall(text) if self.tags[each].kind == "statement"]
        return _translate_between(f"[{''.join(statements)}]", text, self)

    def whole(self, text: str, name: str) -> str:
        """A stand-in for finished text, which a sentence round it shows as the placeholder `name`."""
        return self.tags.add(Tag("whole", [text], name=name))

    def finish(self, text: str, *, by_line: bool = False) -> str:
        """Translated text as a template again. With `by_line`, each quoted word's place has its line."""

        def spell(tag: Tag) -> str:
            place = replace(self._where, line=tag.line) if by_line else self._where
            return " ".join(self._words_in([token for token in tag.code if token.strip(" ")], place))

        return self.tags.reveal(text, spell)

    def _words_in(self, code: Code, place: Place) -> Iterator[str]:
        """The code, with the quoted words that it prints translated."""
        at = 0
        while at < len(code):
            token = code[at]
            call = call_at(code, at) if token in COUNTING else None
            if call and len(call[0]) > 1:
                arguments, at = call
                yield self._counting_call(token, arguments, place)
                continue
            text = literal([token])
            # Such as the "cards" of `reference("cards")`, which the text may print elsewhere as a word.
            is_name = at > 1 and code[at - 2] in _TAKE_COMPONENT and code[at - 1] == "("
            if text and not is_name and text in self._literals and self._lookup.word(text, place):
                yield f"_translated({token})"
            else:
                yield token
            at += 1

    def _counting_call(self, function: str, arguments: Sequence[Code], place: Place) -> str:
        """A call of `count` or `plural` that picks among the translated forms, or else the source's."""
        number, *forms = map(spelt, arguments)
        words = counted_words(arguments)
        translated = words and self._lookup.forms(Message(*words, "counted"), place)
        if translated:
            form = f"{json.dumps(translated, ensure_ascii=False)}[_plural_form({number})]"
        else:
            one = _KEYWORD_ARGUMENT.sub("", forms[0])
            other = _KEYWORD_ARGUMENT.sub("", forms[-1])
            form = f"({one}) if ({number}) == 1 else ({other})"
        return f"{function}({number}, {form})"

    def _variants(self, parts: Sequence[Part]) -> str:
        """Translate a sentence once for each outcome of its conditions, if they are few."""
        parts = [self._loop(part) if isinstance(part, Loop) else part for part in parts]
        for at, part in enumerate(parts):
            if not isinstance(part, Choice):
                continue
            is_whole_sentence = variants(parts) <= _MOST_VARIANTS
            branches = []
            for condition, body in part.branches:
                if is_whole_sentence:
                    body = [*parts[:at], *body, *parts[at + 1 :]]
                branches.append((condition, self._variants(body)))
            if is_whole_sentence:
                return self._branches(branches)
            parts[at] = self.whole(self._branches(branches), "words")
        return self.counted([part for part in parts if isinstance(part, str | Count)])

    def _loop(self, loop: Loop) -> str:
        bodies = [*map(self._variants, loop.bodies), ""]
        return self.whole("".join(tag + body for tag, body in zip(loop.tags, bodies, strict=True)), "list")

    def _branches(self, branches: Sequence[tuple[str, str]]) -> str:
        """An `if` over conditions and their texts. The last branch's condition is not read."""
        if len(branches) == 1:
            return branches[0][1]
        text = ""
        keyword = "if"
        for condition, body in branches[:-1]:
            text += self._statement(f"{keyword} {condition}") + body
            keyword = "elif"
        return text + self._statement("else") + branches[-1][1] + self._statement("endif")

    def _statement(self, code: str) -> str:
        return self.tags.add(Tag("statement", [code]))

    def counted(self, parts: Sequence[str | Count]) -> str:
        """Translate a sentence. One that counts one thing is a plural message; of several, each is one."""
        numbers = set()
        one = other = ""
        for part in parts:
            if isinstance(part, Count):
                numbers.add(part.number)
                one += part.one
                other += part.other
            else:
                one += part
                other += part
        if len(numbers) < 2:
            return self._message(one, other, next(iter(numbers), ""), self._context)
        # The same word may take another ending in another sentence.
        context = "in: " + shorten(STAND_IN.sub("…", other), 50)
        text = ""
        for part in parts:
            if isinstance(part, Count):
                stem = self._stem(text, part.number)
                words = self._message(stem + part.one, stem + part.other, part.number, context)
                text = text.removesuffix(stem) + self.whole(words, _name_in(stem + part.other))
            else:
                text += part
        return self._message(text, text, "", self._context)

    def _stem(self, before: str, number: str) -> str:
        """What a count completes: the word of which it is only the ending, and the number before that."""
        word = "".join(takewhile(str.isalpha, reversed(before)))[::-1]
        figure = re.fullmatch(rf"({STAND_IN.pattern})\s", before.removesuffix(word)[-2:])
        return figure[0] + word if figure and spelt(self.tags[figure[1]].code) == number else word

    def _message(self, one: str, other: str, number: str, context: str) -> str:
        """Look up one message, given its singular and plural. `number` is the code of its count, if any."""
        names = self._names(one + other, number)
        shown_one = STAND_IN.sub(lambda found: f"{{{names[found[0]]}}}", one).strip()
        shown_other = STAND_IN.sub(lambda found: f"{{{names[found[0]]}}}", other).strip()
        forms = None
        if shown_other and (self._context or self._lookup.marks.has_words(shown_other)):
            singular = self._singular(shown_one, shown_other)
            message = Message(singular, context=context)
            if number:
                message = Message(singular, shown_other, context or "counted")
            forms = self._lookup.forms(message, self.place, dict.fromkeys(self._hints(names)))

        branches = []
        if forms:
            stand_ins = {name: stand_in for stand_in, name in names.items()}
            space_before = other.removesuffix(other.lstrip())
            space_after = other.removeprefix(other.rstrip())
            for index, form in enumerate(forms):
                text = self.escape(STAND_IN.sub("", form).strip(), shown_other)
                text = PLACEHOLDER.sub(lambda found: stand_ins.get(found[1], found[0]), text)
                branches.append((f"_plural_form({number}) == {index}", space_before + text + space_after))
        else:
            for text in dict.fromkeys((one, other)):
                branches.append((f"({number}) == 1", self.escape(text, text)))
        # A number stays on the same line as what it counts.
        for stand_in, name in names.items():
            if number and name == NUMBER and not self._context:
                branches = [
                    (test, text.replace(stand_in + " ", stand_in + NO_BREAK)) for test, text in branches
                ]
        return self._branches(branches)

    def _singular(self, one: str, other: str) -> str:
        """Such as "one player" would mislead a translator whose form for 1 also serves 21, or any number."""
        plurals, number = self._lookup.plurals, f"{{{NUMBER}}}"
        misleads = number in other and number not in one and plurals.examples(plurals.choose(1)) != (1,)
        return other if misleads or not one else one

    def _hints(self, names: dict[str, str]) -> Iterator[str]:
        for each, name in names.items():
            tag = self.tags[each]
            if tag.name and tag.name != "picture":
                yield f"{{{name}}} is made of the entries just before this one"
            elif _DOTTED.fullmatch(code := spelt(tag.code)) and code != name:
                yield f"{{{name}}} is {code.replace(' ', '')}"

    def _names(self, text: str, number: str) -> dict[str, str]:
        """Each stand-in's placeholder. The same value has the same name, and no other has it."""
        # The code that each name stands for.
        taken = dict.fromkeys(PLACEHOLDER.findall(text), "")
        if number:
            taken[NUMBER] = number
        names = {}
        for stand_in in STAND_IN.findall(text):
            tag = self.tags[stand_in]
            code = spelt(tag.code)
            name = NUMBER
            if code != number:
                name = next(offer for offer in _possible_names(tag) if taken.get(offer, code) == code)
            taken[name] = code
            names[stand_in] = name
        return names


def _name_in(words: str) -> str:
    return "_".join(re.findall("[a-z]+", words.lower())) or "amount"


def _possible_names(tag: Tag) -> Iterator[str]:
    """For `rules.hand`: hand, rules_hand, hand2, hand3 and so on."""
    keys = [tag.name]
    if not tag.name:
        dotted = _DOTTED.search(" ".join(token for token in solid(tag.code) if token[0] not in "'\""))
        keys = dotted[0].split(" . ") if dotted else ["value"]
    keys = [key for key in keys if key not in _METHODS] or keys
    yield keys[-1]
    yield "_".join(keys[-2:])
    for number in count(2):
        yield f"{keys[-1]}{number}"


def _translate_between(separator: str, text: str, sentences: Sentences) -> str:
    """Translate each stretch of text between matches of the pattern, and keep those as they are."""
    pieces = re.split(f"({separator})", text)
    pieces[::2] = map(sentences.translate, pieces[::2])
    return "".join(pieces)


def translate_text(source: str, lookup: TranslationLookup, place: Place) -> str:
    """A text of the design, which may be a template, as a template in the lookup's language."""
    if not is_template(source):
        translation = lookup.text(source, place)
        return source if translation is None else as_template(translation)
    try:
        template(source)
        sentences = Sentences(source, lookup, place)
        return sentences.finish(_translate_between(f"{ALONE.pattern}\n", sentences.text, sentences))
    except (ValueError, RecursionError):
        # Its fault is named when it is run.
        return source


def as_template(text: str) -> str:
    """A text that stays text where a template is expected."""
    return Tags().reveal(STAND_IN.sub("", text))
