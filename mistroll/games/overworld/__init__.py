"""OSR+ overworld checks."""
