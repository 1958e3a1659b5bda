"""A dice roller with YAML character sheets. The modules are internal; the command is the API."""

__version__ = "1.0.0"
