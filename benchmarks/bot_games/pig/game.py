"""Roll until you hold, or lose the turn's points with a 1."""


def play(table):
    scores = [0, 0]
    seat = 0
    while True:
        turn = 0
        while (rolled := table.roll("die")) > 1:
            turn += rolled
            if scores[seat] + turn >= table.rules["target"]:
                return [seat == 0, seat == 1]
            about = {"turn": turn, "own": scores[seat], "rival": scores[1 - seat]}
            if table.choose(seat, ["roll", "hold"], about=about) == "hold":
                scores[seat] += turn
                break
        seat = 1 - seat


def twenty(view, options):
    return "hold" if view.about["turn"] >= 20 else "roll"


BOTS = {"twenty": twenty}
