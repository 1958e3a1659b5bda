"""Finds commands, and imports a feature only when one of its commands is needed."""

from collections.abc import Mapping
from typing import Any

from mistroll.catalog import MODULES, import_commands
from mistroll.engine.command import Command
from mistroll.engine.declaration import DECLARED, Declaration
from mistroll.errors import UsageError


def declaration_at(path: str) -> Declaration | None:
    """Return the command with a path such as "quick" or "camp rest", or None."""
    if path not in DECLARED:
        import_commands(path.partition(" ")[0])
    return DECLARED.get(path)


def command_at(path: str) -> Command | None:
    """Return the command with a path, or None if it is unknown or only on the command line."""
    found = declaration_at(path)
    return found if isinstance(found, Command) else None


def subcommands(word: str) -> dict[str, Declaration]:
    """Return the commands that follow a word such as `camp`, by their names."""
    import_commands(word)
    paths = [path for path in DECLARED if path.startswith(f"{word} ")]
    return {path.removeprefix(f"{word} "): DECLARED[path] for path in paths}


def all_commands() -> dict[str, Declaration]:
    """Return every command by its path, in the order of the help."""
    grouped = [each for word in MODULES for each in subcommands(word).values()]
    single = [DECLARED[word] for word in MODULES if word in DECLARED]
    return {each.path: each for each in (*single, *grouped)}


def command_of(result: Mapping[str, Any]) -> Command:
    """Return the command that produced a result."""
    name = result["command"]
    found = command_at(f"{result['system']} {name}") or command_at(name)
    if found is None:
        raise UsageError(f"'{name}' is not a command, so that is not a result of mistroll.")
    return found
