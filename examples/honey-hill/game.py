"""The rules of Honey Hill, for `printkit simulate` and `printkit play`. Seats are numbered from 0."""

# The cells of the score track.
TRACK = 60


def play(table):
    rules, seats = table.rules, range(table.players)
    meadow, comb = rules["meadow"], rules["comb"]
    deck, spare_wishes = table.deck("cards"), table.deck("wishes")
    hands = [[table.show(deck.pop(), to=seat) for _ in range(rules["hand"])] for seat in seats]
    wishes = [table.show(spare_wishes.pop(), to=seat) for seat in seats]
    beds = [(row, column) for row in range(len(meadow)) for column in range(len(meadow[0]))]
    drops = dict(zip(rules["flowers"], rules["first_drops"], strict=True))
    scores = [0] * table.players
    bees = []
    lay_out(table, deck, hands, wishes, bees, drops, scores)
    for seat in seats:
        bees.append(table.choose(seat, beds, about="Where does your bee start?"))
    sun = table.pieces("sun")
    for turn in range(rules["rounds"]):
        table.zone("Round", {turn: sun}, on="board.rounds")
        sunny = table.roll("die")
        for seat in seats:
            flights = []
            for card in hands[seat]:
                for way in card.moves.split():
                    row, column = bed = fly(bees[seat], way, meadow)
                    flower = meadow[row][column]
                    earned = {
                        "ladybird": bed in bees,
                        "snail": drops[flower] == 0,
                        "butterfly": flower == sunny,
                        "bear": True,
                    }.get(card.picture, card.picture == flower)
                    bonus = rules["sunshine"] * (flower == sunny) + card.points * earned
                    flights.append((card, bed, flower, comb[drops[flower]] + bonus))
            card, bees[seat], flower, points = table.choose(seat, flights, about={"sunny": sunny, **drops})
            hands[seat].remove(table.show(card))
            scores[seat] += points
            drops[flower] = 0 if card.picture == "bear" else (drops[flower] + 1) % len(comb)
            if deck:
                hands[seat].append(table.show(deck.pop(), to=seat))
        table.standing(scores)
    return [scores[seat] + wish.points * drops[wish.picture] for seat, wish in enumerate(table.show(wishes))]


def lay_out(table, deck, hands, wishes, bees, drops, scores):
    """Where everything lies, for `printkit play --web` and `simulate --picture`."""
    bee_pieces, pots, drop = table.pieces("bees"), table.pieces("pots"), table.pieces("drops")[0]

    def hive():
        columns = enumerate(table.rules["flowers"])
        return {(row + 1, column): drop for column, flower in columns for row in range(drops[flower])}

    table.zone("Meadow", lambda: zip(bees, bee_pieces, strict=False), on="board")
    table.zone("Hive", hive, on="board.hive")
    table.zone(
        "Track", lambda: [(score % TRACK, pots[seat]) for seat, score in enumerate(scores)], on="board"
    )
    table.zone("Deck", deck)
    table.zone("Bee", bee_pieces, seat="each")
    table.zone("Hand", hands, seat="each")
    table.zone("Wish", wishes, seat="each")
    table.zone("Score", scores, score=True)


def fly(bed, way, meadow):
    """The next bed in a compass direction. A bee that leaves the meadow comes in on the other side."""
    row, column = bed
    down, right = ("s" in way) - ("n" in way), ("e" in way) - ("w" in way)
    return (row + down) % len(meadow), (column + right) % len(meadow[0])


def greedy(view, options):
    """Takes the most points that it can at once, with no thought for the next bee."""
    if not isinstance(view.about, dict):
        return view.random.choice(options)
    return max(options, key=lambda flight: (flight[-1], view.random.random()))


BOTS = {"greedy": greedy}
