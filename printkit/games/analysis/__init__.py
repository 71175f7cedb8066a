"""What follows from a design without playing it: spreads, exact odds, playability and colours."""
