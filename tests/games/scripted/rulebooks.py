"""Games written as one function, for the tests and for benchmarks/games.py."""

import textwrap
from pathlib import Path

import printkit


def numbered(last, copies=1):
    return f"range = [1, {last}]\ncount = {copies}"


def write_game(folder, rules, cards=numbered(8), players=2, keys=""):  # noqa: B008
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    head = f'game.players = {players}\n[rules]\nengine = "game.py"\n{keys}\n'
    toml = f'{head}[components.cards]\nshape = "rect"\nsize = "poker"\n{cards}\n'
    (folder / "design.toml").write_text(toml, "utf-8")
    (folder / "game.py").write_text(textwrap.dedent(rules).lstrip("\n"), "utf-8")
    return folder


def played(folder, **options):
    return printkit.simulate(folder, trust=True, **options)


HIGH_CARD = """
def play(table):
    deck = table.deck("cards")
    hands = [[table.show(deck.pop(), to=seat) for _ in range(3)] for seat in range(table.players)]
    scores = [0] * table.players
    for _ in range(table.rules.get("rounds", 2)):
        for seat, hand in enumerate(hands):
            card = table.show(table.choose(seat, hand))
            hand.remove(card)
            scores[seat] += card.number
        table.standing(scores)
    return scores
"""

KUHN = """
def play(table):
    deck = table.deck("cards")
    first, second = (table.show(deck.pop(), to=seat).number for seat in (0, 1))
    stake = 1
    if table.choose(0, ["check", "bet"]) == "bet":
        if table.choose(1, ["fold", "call"]) == "fold":
            return [1, -1]
        stake = 2
    elif table.choose(1, ["check", "bet"]) == "bet":
        if table.choose(0, ["fold", "call"]) == "fold":
            return [-1, 1]
        stake = 2
    return [stake, -stake] if first > second else [-stake, stake]
"""

PIG = """
def play(table):
    scores, seat = [0, 0], 0
    while True:
        turn = 0
        while (face := table.roll([1, 2, 3, 4, 5, 6])) > 1:
            turn += face
            if scores[seat] + turn >= 100:
                return [seat == 0, seat == 1]
            if table.choose(seat, ["roll", "hold"], about=turn) == "hold":
                scores[seat] += turn
                break
        seat = 1 - seat

BOTS = {"twenty": lambda view, options: "hold" if view.about >= 20 else "roll"}
"""

TIC_TAC_TOE = """
LINES = [{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}]

def play(table):
    free, held = list(range(9)), [set(), set()]
    for turn in range(9):
        seat = turn % 2
        cell = table.choose(seat, free)
        free.remove(cell)
        held[seat].add(cell)
        if any(line <= held[seat] for line in LINES):
            return [seat == 0, seat == 1]
    return [False, False]
"""

HECKMECK = """
def play(table):
    grill, stacks, turns = table.pieces("tiles"), [[] for _ in range(table.players)], 0
    while grill:
        seat, turns = turns % table.players, turns + 1
        kept, left, total, source = [], len(table.pieces("dice")), 0, None
        while left and len(kept) < 6:
            roll = [table.roll("dice") for _ in range(left)]
            points = {face: roll.count(face) * (5 if face == "worm" else face) for face in roll}
            if not (free := [face for face in ("worm", 5, 4, 3, 2, 1) if face in roll and face not in kept]):
                break
            face = table.choose(seat, free, about=(points, kept))
            kept, left, total = [*kept, face], left - roll.count(face), total + points[face]
            tops = [(stack, stack[-1]) for stack in stacks if stack and stack is not stacks[seat]]
            offers = [(grill, tile) for tile in grill if tile.number <= total]
            offers += [(stack, tile) for stack, tile in tops if tile.number == total]
            if "worm" in kept and offers:
                if not left or len(kept) == 6 or table.choose(seat, ["stop", "roll"]) == "stop":
                    source, tile = offers[-1]
                    source.remove(tile)
                    stacks[seat].append(tile)
                    break
        if source is None and stacks[seat]:
            grill[:] = sorted([*grill, returned := stacks[seat].pop()])
            if grill[-1] is not returned:
                grill.pop()
    table.record("turns", turns)
    return [(sum(t.worms for t in stack), max([0, *(t.number for t in stack)])) for stack in stacks]

def simple(view, options):
    if "stop" in options:
        return "stop"
    points, kept = view.about
    return "worm" if "worm" in options and len(kept) >= 2 else max(options, key=points.get)

BOTS = {"simple": simple}
"""

# For `numbered(4 * ranks)`: the remainder by 4 is the suit.
TRICKS = """
def play(table):
    deck, seats = table.deck("cards"), range(table.players)
    hands = [table.show(sorted(deck[seat :: table.players]), to=seat) for seat in seats]
    tricks, leader = [0] * table.players, 0
    while hands[leader]:
        trick = []
        for seat in [*seats[leader:], *seats[:leader]]:
            following = [card for card in hands[seat] if trick and card.number % 4 == trick[0][0].number % 4]
            card = table.show(table.choose(seat, following or hands[seat]))
            hands[seat].remove(card)
            trick.append((card, seat))
        _, leader = max(play for play in trick if play[0].number % 4 == trick[0][0].number % 4)
        tricks[leader] += 1
    return tricks
"""

# For `numbered(8, 2)`: hold one card, draw another and play one. The higher card at the end wins.
DUEL = """
def play(table):
    deck = table.deck("cards")[1:]
    held, seat = [table.show(deck.pop(), to=seat) for seat in (0, 1)], 0
    while deck:
        rival, hand = 1 - seat, [held[seat], table.show(deck.pop(), to=seat)]
        card = table.show(table.choose(seat, hand))
        hand.remove(card)
        held[seat] = hand[0]
        if card.number <= 2 and table.say(table.choose(seat, range(3, 9)) == held[rival].number):
            return [seat == 0, seat == 1]
        if card.number == 3:
            table.show(held[rival], to=seat)
        if card.number == 4 and table.say(held[seat].number != held[rival].number):
            break
        if card.number == 6:
            held = [table.show(held[1], to=0), table.show(held[0], to=1)]
        if card.number == 8:
            return [seat != 0, seat != 1]
        seat = rival
    return [table.show(card).number for card in held]
"""
