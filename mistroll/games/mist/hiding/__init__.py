"""What is hidden from the players, and the view of a result that they get."""
