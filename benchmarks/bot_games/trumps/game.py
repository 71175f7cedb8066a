"""Follow suit if you can. The highest trump takes the trick, or else the highest of the suit that was led."""


def power(card, trick, trump):
    led = trick[0].suit if trick else card.suit
    return card.suit == trump, card.suit == led, card.rank


def takes_lead(card, trick, trump):
    return all(power(card, trick, trump) > power(other, trick, trump) for other in trick)


def play(table):
    deck = table.deck("cards")
    seats = range(table.players)
    hands = [table.show(sorted(deck[seat :: table.players]), to=seat) for seat in seats]
    trump = table.roll(["sun", "moon", "star", "cloud"])
    tricks = [0] * table.players
    leader = 0
    while hands[leader]:
        trick = []
        order = [*seats[leader:], *seats[:leader]]
        for seat in order:
            following = [card for card in hands[seat] if trick and card.suit == trick[0].suit]
            card = table.choose(seat, following or hands[seat], about={"trick": trick, "trump": trump})
            hands[seat].remove(table.show(card))
            trick.append(card)
        best = max(trick, key=lambda card: power(card, trick, trump))
        leader = order[trick.index(best)]
        tricks[leader] += 1
        table.standing(tricks)
    return tricks


def simple(view, options):
    """Leads its highest plain card. Takes a trick as cheaply as it can, or else throws its worst card."""
    trick = view.about["trick"]
    trump = view.about["trump"]
    if not trick:
        return max(options, key=lambda card: (card.suit != trump, card.rank))
    winning = [card for card in options if takes_lead(card, trick, trump)]
    return min(winning or options, key=lambda card: (card.suit == trump, card.rank))


def hints(view, card):
    trick, trump = view.about["trick"], view.about["trump"]
    wins = bool(trick) and takes_lead(card, trick, trump)
    leads = card.rank * (not trick)
    return {"wins": wins, "rank led": leads, "rank wasted": card.rank * (bool(trick) and not wins)}


BOTS = {"simple": simple}
