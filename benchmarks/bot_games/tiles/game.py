"""Take one of three tiles and lay it in your square. Each region scores its tiles times its stars."""


def beside(cell):
    row, column = cell
    return [(row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1)]


def worth(board):
    left = set(board)
    total = 0
    while left:
        region = [left.pop()]
        for cell in region:
            joined = [near for near in beside(cell) if near in left and board[near].land == board[cell].land]
            left.difference_update(joined)
            region += joined
        total += len(region) * sum(board[cell].stars for cell in region)
    return total


def play(table):
    deck = table.deck("tiles")
    market = [table.show(deck.pop()) for _ in range(3)]
    side = range(table.rules["side"])
    cells = [(row, column) for row in side for column in side]
    boards = [{} for _ in range(table.players)]
    for _ in cells:
        for seat, board in enumerate(boards):
            free = [cell for cell in cells if cell not in board]
            joined = [cell for cell in free if any(near in board for near in beside(cell))]
            moves = [(tile, cell) for tile in market for cell in joined or free]
            tile, cell = table.choose(seat, moves, about={"board": board})
            board[cell] = tile
            market[market.index(tile)] = table.show(deck.pop())
        table.standing([worth(board) for board in boards])
    return [worth(board) for board in boards]


def simple(view, options):
    """Takes the most points now."""
    board = view.about["board"]
    return max(options, key=lambda move: worth({**board, move[1]: move[0]}) + view.random.random() / 10)


def hints(view, move):
    tile, cell = move
    board = view.about["board"]
    return {"points": worth({**board, cell: tile})}


BOTS = {"simple": simple}
