"""The bundled emoji are OpenMoji's, whose licence asks for a credit wherever a game shows them."""

from collections.abc import Iterable
from contextlib import suppress
from weakref import WeakKeyDictionary

from printkit.core.errors import PrintkitError
from printkit.design.components import Component
from printkit.faces.drawing import RenderContext
from printkit.graphics.scene import Group, Node, Packed, Text
from printkit.graphics.text.emoji import is_emoji
from printkit.language.catalogues import Language
from printkit.language.phrases import Phrases

# Shared groups recur from piece to piece, and may be large.
_known: WeakKeyDictionary[Group, bool] = WeakKeyDictionary()


def emoji_credit(language: Language) -> str:
    """The line that credits OpenMoji."""
    say = Phrases(language, "sheets")
    return say("emoji", maker=say.isolated("OpenMoji (openmoji.org)"), licence=say.isolated("CC BY-SA 4.0"))


def shows_openmoji(nodes: Iterable[Node]) -> bool:
    """Whether any text in a drawing has one of those emoji."""
    for node in nodes:
        if isinstance(node, Text) and any(run.font.is_openmoji for run in node.runs):
            return True
        if isinstance(node, Group) and _holds_openmoji(node):
            return True
    return False


def _holds_openmoji(group: Group) -> bool:
    if isinstance(group.children, Packed):
        return False
    if not group.shared:
        return shows_openmoji(group.children)
    if group not in _known:
        _known[group] = shows_openmoji(group.children)
    return _known[group]


def pieces_show_openmoji(context: RenderContext) -> bool:
    """Whether any piece does, in the context's language or in the first, which every build prints."""
    if not context.fonts.may_use_openmoji:
        return False
    design = context.design
    likeliest_first = sorted(design.components, key=lambda name: not _mentions_emoji(design.components[name]))
    for lang in dict.fromkeys((context.lang, design.languages[0])):
        # A context of its own, so that what is wrong with a piece is not reported from here.
        fresh = RenderContext(design, lang, beside=context)
        if any(_component_shows_openmoji(fresh, name) for name in likeliest_first):
            return True
    return False


def _mentions_emoji(component: Component) -> bool:
    wording = repr([component.front, component.back, [item.fields for item in component.items]])
    return any(map(is_emoji, set(wording)))


def _component_shows_openmoji(context: RenderContext, name: str) -> bool:
    # A component that cannot be drawn does not print.
    with suppress(PrintkitError):
        faces = context.faces(name)
        for item in faces.component.items:
            for copy in faces.distinct_copies(item):
                if any(map(shows_openmoji, faces.draw_all(item, copy))):
                    return True
    return False
