"""Works out which way each character of a paragraph runs, left to right or right to left."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate, groupby

# The Unicode bidirectional algorithm (UAX #9), for one paragraph. Comments give its rule numbers.
#
# No light library exposes embedding levels together with bracket pairs and isolates.


_MAX_DEPTH = 125
_MAX_BRACKETS = 63
_INITIATORS = frozenset(("LRI", "RLI", "FSI"))
_ISOLATES = _INITIATORS | {"PDI"}
_EMBEDDINGS = frozenset(("LRE", "RLE", "LRO", "RLO"))
_OVERRIDES = {"LRO": "L", "RLO": "R"}
_REMOVED = _EMBEDDINGS | {"PDF", "BN"}
_NEUTRAL = _ISOLATES | {"B", "S", "WS", "ON"}
_STRONG = {"L": "L", "R": "R", "EN": "R", "AN": "R"}
# Every pair that text in NFC can hold.
_BRACKETS = (
    "()[]{}༺༻༼༽᚛᚜⁅⁆⁽⁾₍₎⌈⌉⌊⌋❨❩❪❫❬❭❮❯❰❱❲❳❴❵⟅⟆⟦⟧⟨⟩⟪⟫⟬⟭⟮⟯⦃⦄⦅⦆〈〉《》「」『』【】〔〕〖〗〘〙〚〛（）［］｛｝｢｣"
    "⦇⦈⦉⦊⦋⦌⦍⦐⦏⦎⦑⦒⦓⦔⦕⦖⦗⦘⧘⧙⧚⧛⧼⧽⸢⸣⸤⸥⸦⸧⸨⸩⹕⹖⹗⹘⹙⹚⹛⹜﹙﹚﹛﹜﹝﹞｟｠"
)
_CLOSER = dict(zip(_BRACKETS[::2], _BRACKETS[1::2], strict=True))


def embedding_levels(text: str, base: int) -> list[int]:
    """A level for each character of text in NFC: even runs left to right, odd right to left."""
    original = [unicodedata.bidirectional(character) or "L" for character in text]
    kinds = original.copy()
    partners = _isolate_partners(original)
    explicit = _explicit_levels(kinds, partners, base)
    levels = explicit.copy()
    kept = [index for index, kind in enumerate(original) if kind not in _REMOVED]  # X9
    place = {index: position for position, index in enumerate(kept)}
    for sequence in _run_sequences(kept, explicit, partners):
        level = explicit[sequence[0]]
        first, last = place[sequence[0]], place[sequence[-1]]
        before = after = base
        if first:
            before = explicit[kept[first - 1]]
        if last + 1 < len(kept) and original[sequence[-1]] not in _INITIATORS:
            after = explicit[kept[last + 1]]
        start = _direction(max(level, before))
        end = _direction(max(level, after))
        own = _direction(level)
        types = [kinds[index] for index in sequence]
        marks = {position for position, kind in enumerate(types) if kind == "NSM"}
        _resolve_weak(types, start)
        _resolve_brackets(types, [text[index] for index in sequence], marks, start, own)
        _resolve_neutral(types, start, end, own)
        for index, kind in zip(sequence, types, strict=True):  # I1, I2
            if kind == own:
                continue
            levels[index] += 1 if level % 2 or kind == "R" else 2
    for index, kind in enumerate(original):
        if kind in _REMOVED:
            levels[index] = levels[index - 1] if index else base
    trailing = True
    for index in reversed(range(len(text))):  # L1
        kind = original[index]
        if kind in ("B", "S"):
            trailing = True
        elif kind != "WS" and kind not in _ISOLATES and kind not in _REMOVED:
            trailing = False
        if trailing:
            levels[index] = base
    return levels


def _direction(level: int) -> str:
    return "LR"[level % 2]


def visual_order(levels: Sequence[int]) -> list[int]:
    """The indices of one line's items, from left to right (L2)."""
    order = list(range(len(levels)))
    for level in range(max(levels, default=0), 0, -1):
        is_turned = [own >= level for own in levels]
        reordered: list[int] = []
        for turned, group in groupby(order, key=is_turned.__getitem__):
            if turned:
                reordered += reversed(list(group))
            else:
                reordered += group
        order = reordered
    return order


def _isolate_partners(kinds: list[str]) -> dict[int, int]:
    partners: dict[int, int] = {}
    opened: list[int] = []
    for index, kind in enumerate(kinds):
        if kind in _INITIATORS:
            opened.append(index)
        elif kind == "PDI" and opened:
            partners[opened.pop()] = index
    return partners


def _starts_rtl(kinds: list[str], opener: int, partners: dict[int, int]) -> bool:
    """P2 and P3, for the inside of an isolate."""
    index = opener + 1
    while index < partners.get(opener, len(kinds)):
        if kinds[index] in ("L", "R", "AL"):
            return kinds[index] != "L"
        if kinds[index] in _INITIATORS:
            index = partners.get(index, len(kinds))
        index += 1
    return False


def _explicit_levels(kinds: list[str], partners: dict[int, int], base: int) -> list[int]:
    """X1 to X8. Overrides are written into `kinds`."""
    if _ISOLATES.isdisjoint(kinds) and _EMBEDDINGS.isdisjoint(kinds):
        return [base] * len(kinds)
    levels = []
    stack = [(base, "", False)]
    lost_isolates = lost_embeddings = isolates = 0
    for index, kind in enumerate(kinds):
        if kind == "PDI" and lost_isolates:
            lost_isolates -= 1
        elif kind == "PDI" and isolates:
            lost_embeddings, isolates = 0, isolates - 1
            while not stack.pop()[2]:
                pass
        elif kind == "PDF" and not lost_isolates:
            if lost_embeddings:
                lost_embeddings -= 1
            elif len(stack) > 1 and not stack[-1][2]:
                stack.pop()
        elif kind == "B":
            del stack[1:]
            lost_isolates = lost_embeddings = isolates = 0
        level, override, _ = stack[-1]
        levels.append(level)
        if kind in _INITIATORS or kind in _EMBEDDINGS:
            rtl = _starts_rtl(kinds, index, partners) if kind == "FSI" else kind[0] == "R"
            deeper = (level + 1) | 1 if rtl else (level + 2) & ~1
            if deeper <= _MAX_DEPTH and not lost_isolates and not lost_embeddings:
                stack.append((deeper, _OVERRIDES.get(kind, ""), kind in _INITIATORS))
                isolates += kind in _INITIATORS
            elif kind in _INITIATORS:
                lost_isolates += 1
            elif not lost_isolates:
                lost_embeddings += 1
        if override and kind not in _REMOVED:
            kinds[index] = override
    return levels


def _run_sequences(kept: list[int], levels: list[int], partners: dict[int, int]) -> list[list[int]]:
    """X10: runs of one level, joined across the isolates between them."""
    sequences: list[list[int]] = []
    waiting: dict[int, list[int]] = {}
    for _, group in groupby(kept, key=levels.__getitem__):
        run = list(group)
        sequence = waiting.pop(run[0], [])
        if not sequence:
            sequences.append(sequence)
        sequence += run
        if run[-1] in partners:
            waiting[partners[run[-1]]] = sequence
    return sequences


def _resolve_weak(types: list[str], start: str) -> None:
    previous = strong = start
    for index, kind in enumerate(types):  # W1 to W3
        if kind == "NSM":
            kind = "ON" if previous in _ISOLATES else previous
        previous = kind
        if kind in ("L", "R", "AL"):
            strong = kind
        if kind == "AL":
            kind = "R"
        elif kind == "EN" and strong == "AL":
            kind = "AN"
        types[index] = kind
    if "EN" in types or "AN" in types:
        for index in range(1, len(types) - 1):  # W4
            side = types[index - 1]
            if side == types[index + 1] and (types[index], side) in (
                ("ES", "EN"),
                ("CS", "EN"),
                ("CS", "AN"),
            ):
                types[index] = side
        for first, last in _stretches(types, frozenset(("ET",))):  # W5
            if "EN" in types[max(first - 1, 0) : last + 1]:
                types[first:last] = ["EN"] * (last - first)
    strong = start
    for index, kind in enumerate(types):  # W6, W7
        if kind in ("L", "R"):
            strong = kind
        elif kind in ("ES", "ET", "CS"):
            types[index] = "ON"
        elif kind == "EN" and strong == "L":
            types[index] = "L"


def _resolve_brackets(types: list[str], text: list[str], marks: set[int], start: str, own: str) -> None:
    """N0."""
    for opening, closing in _bracket_pairs(types, text):
        inside = {_STRONG[kind] for kind in set(types[opening:closing]) if kind in _STRONG}
        if not inside:
            continue
        direction = own if own in inside else _strong_before(types, opening, start)
        for index in (opening, closing):
            types[index] = direction
            while index + 1 in marks:
                index += 1
                types[index] = direction


def _strong_before(types: list[str], position: int, start: str) -> str:
    for index in reversed(range(position)):
        if types[index] in _STRONG:
            return _STRONG[types[index]]
    return start


def _bracket_pairs(types: list[str], text: list[str]) -> list[tuple[int, int]]:
    """BD16."""
    pairs: list[tuple[int, int]] = []
    closers: list[str] = []
    places: list[int] = []
    for index, character in enumerate(text):
        if types[index] != "ON":
            continue
        if character in _CLOSER:
            if len(closers) == _MAX_BRACKETS:
                return []
            closers.append(_CLOSER[character])
            places.append(index)
        elif character in closers:
            while closers.pop() != character:
                places.pop()
            pairs.append((places.pop(), index))
    return sorted(pairs)


def _resolve_neutral(types: list[str], start: str, end: str, own: str) -> None:
    """N1 and N2."""
    for first, last in _stretches(types, _NEUTRAL):
        before = _STRONG[types[first - 1]] if first else start
        after = _STRONG[types[last]] if last < len(types) else end
        types[first:last] = [before if before == after else own] * (last - first)


def _stretches(types: list[str], wanted: frozenset[str]) -> list[tuple[int, int]]:
    found, first = [], 0
    for matches, group in groupby(types, key=wanted.__contains__):
        last = first + len(list(group))
        if matches:
            found.append((first, last))
        first = last
    return found


# Which way each character runs: the Unicode algorithm, with sums and sizes kept in one piece.


# Anything from a right-to-left block, or a control that can start such a run.
RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u200f\u202b\u202e\u2067"
    "\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
_NEVER_LEFT_TO_RIGHT = frozenset(("R", "AL", "NSM", "BN", "WS", "ON", "CS", "ES", "ET"))
# Arabic-script words, with only marks, spaces, stops and icons between them, resolve as one letter does.
_LETTERS, _ALEF = "\u0621-\u064a\u0671-\u06d3", "\u0627"
_PHRASE = re.compile(f"([{_LETTERS}][{_LETTERS}\u064b-\u065f\u200c\ufffc .،]*[{_LETTERS}])")
_NUMBER = r"\d++(?:[.,٫٬/:]\d++)*+"
_MORE = rf"(?:[-+−–]|[ \xa0]?[×x][ \xa0]?){_NUMBER}"
_UNIT = r"(?:[%٪]|[ \xa0]?(?:mm|cm|in|pt|px|kg|m|g)(?![A-Za-z]))?"
# Left to the algorithm, "-3" in Persian shows as "3-", and "63×88" as "88×63".
_FIGURE = rf"(?:(?<![\w\u200c])[-+−±]{_NUMBER}(?:{_MORE})*|(?<![\d.,٫٬/:]){_NUMBER}(?:{_MORE})+){_UNIT}"
_ISOLATE, _END_ISOLATE = "\u2066", "\u2069"


def has_right_to_left_letters(text: str) -> bool:
    """Letters only: digits and controls of those scripts do not count."""
    return any(found[0].isalpha() for found in RIGHT_TO_LEFT.finditer(text))


def level_stretches(text: str, rtl: bool) -> list[tuple[int, int]]:
    """Where each stretch of one embedding level ends in a paragraph, and its level."""
    if not rtl and not RIGHT_TO_LEFT.search(text):
        return [(len(text), 0)]
    parts = _PHRASE.split(text)
    # Splitting gives other text and phrases in turn. A phrase counts as one letter, of its own length.
    lengths = []
    for index, part in enumerate(parts):
        if index % 2:
            lengths.append(len(part))
        else:
            lengths += [1] * len(part)
    stretches: list[tuple[int, int]] = []
    for end, level in zip(accumulate(lengths), _levels(_ALEF.join(parts[::2]), rtl), strict=True):
        if stretches and stretches[-1][1] == level:
            stretches.pop()
        stretches.append((end, level))
    return stretches or [(0, int(rtl))]


def _levels(text: str, rtl: bool) -> list[int]:
    if rtl and _NEVER_LEFT_TO_RIGHT.issuperset(map(unicodedata.bidirectional, text)):
        return [1] * len(text)
    figures = _figures(text, rtl)
    for start, end in reversed(figures):
        text = f"{text[:start]}{_ISOLATE}{text[start:end]}{_END_ISOLATE}{text[end:]}"
    levels = embedding_levels(text, int(rtl))
    for start, end in figures:
        del levels[start], levels[end]
    return levels


def _figures(text: str, rtl: bool) -> list[tuple[int, int]]:
    """Signed numbers, ranges and dimensions, but for those that carry on a left-to-right phrase."""
    figures, seen = [], 0
    for found in re.finditer(_FIGURE, text):
        for character in reversed(text[seen : found.start()]):
            kind = unicodedata.bidirectional(character)
            if kind in ("L", "R", "AL"):
                rtl = kind != "L"
                break
        seen = found.end()
        if rtl:
            figures.append(found.span())
    return figures
