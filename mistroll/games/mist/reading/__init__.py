"""Reads what the text of a Consequence says to do. `reader.py` is the way in."""
