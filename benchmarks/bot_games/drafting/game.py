"""Keep a card and pass the rest. Bread scores in pairs, cheese in threes, and berries ever more."""


def worth(cards):
    kinds = [card.kind for card in cards]
    berries = min(kinds.count("berry"), 5)
    sets = kinds.count("bread") // 2 * 5 + kinds.count("cheese") // 3 * 10 + berries * (berries + 1) // 2
    return sets + sum(card.points for card in cards)


def play(table):
    seats = range(table.players)
    deck = table.deck("cards")
    scores = [0] * table.players
    for _ in range(table.rules["rounds"]):
        hands = [[deck.pop() for _ in range(table.rules["hand"])] for _ in seats]
        baskets = [[] for _ in seats]
        while hands[0]:
            picks = []
            for seat in seats:
                about = {"basket": baskets[seat], "left": len(hands[seat])}
                picks.append(table.choose(seat, table.show(hands[seat], to=seat), secret=True, about=about))
            for seat, card in enumerate(picks):
                hands[seat].remove(card)
                baskets[seat].append(table.show(card))
            hands.append(hands.pop(0))
        for seat in seats:
            scores[seat] += worth(baskets[seat])
        table.standing(scores)
    return scores


def simple(view, options):
    """Takes the most points now, with some credit for a set that there is still time to finish."""
    basket = view.about["basket"]

    def value(card):
        promise = {"bread": 2, "cheese": 2.5}.get(card.kind, 0) * (view.about["left"] > 2)
        return max(worth([*basket, card]) - worth(basket), promise) + view.random.random() / 10

    return max(options, key=value)


def hints(view, card):
    basket = view.about["basket"]
    gain = worth([*basket, card]) - worth(basket)
    starts_set = card.kind in ("bread", "cheese") and not gain
    return {"gain": gain, "starts a set in time": starts_set and view.about["left"] > 2}


BOTS = {"simple": simple}
