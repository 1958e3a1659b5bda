"""The class-die quest."""
