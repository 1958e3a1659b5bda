"""ForTS: Forgotten Tales Songs."""
