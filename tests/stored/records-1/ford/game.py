def play(table):
    deck, scores = table.deck("cards"), [0] * table.players
    table.zone("Deck", deck)
    table.zone("Bank", {"gold": 7})
    table.zone("Camp", {(0, 1): table.pieces("cards")[0]}, on="board")
    for _ in range(table.rules["rounds"]):
        for seat in range(table.players):
            if table.choose(seat, ["draw", "rest"], about="What now?") == "draw":
                scores[seat] += table.show(deck.pop()).power
            else:
                scores[seat] += 1
    return scores
