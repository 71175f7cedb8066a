"""The rules of Postcards, for `printkit simulate` and `printkit play`. Seats are numbered from 0."""


def play(table):
    seats = range(table.players)
    scores = [0] * table.players
    # Where things lie, for `printkit play --web`. A lambda follows a list that is made anew each round.
    table.zone("Score", scores, score=True)
    table.zone("Kept", lambda: kept, seat="each")
    table.zone("Hand", lambda: hands, seat="each")
    for _ in range(table.rules["rounds"]):
        deck = table.deck("cards")
        hands = [[deck.pop() for _ in range(table.rules["hand"])] for _ in seats]
        kept = [[] for _ in seats]
        while hands[0]:
            for seat in seats:
                table.show(hands[seat], to=seat)
            picks = [table.choose(seat, hands[seat], secret=True) for seat in seats]
            for seat, card in enumerate(picks):
                hands[seat].remove(card)
                kept[seat].append(table.show(card))
            hands.insert(0, hands.pop())  # each hand goes to the next seat
        for seat in seats:
            scores[seat] += sum(card.stars + bonus(card, kept[seat]) for card in kept[seat])
        table.standing(scores)
    return scores


def bonus(card, kept):
    """What a card's text earns. Each column of cards.csv is an attribute of the card."""
    kinds = [other.kind for other in kept]
    if card.title in ("Old Oak", "Lighthouse", "Caravan"):
        return 2 * (kinds.count(card.kind) - 1)
    if card.title == "Hidden Glade" and "desert" not in kinds:
        return 3
    if card.title == "Last Ferry" and len(set(kinds)) == 3:
        return 4
    if card.title == "Oasis" and kinds.count("desert") == 1:
        return 4
    return 0
