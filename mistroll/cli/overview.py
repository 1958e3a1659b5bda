"""The help that `mistroll`, `mistroll --help` and a game's name alone print."""

from collections.abc import Sequence
from typing import cast

from mistroll.catalog import ACTIONS, GAMES, SECTIONS, USES
from mistroll.cli import output
from mistroll.cli.parsing import Parser, names_after
from mistroll.engine.command import Command, ShortForm
from mistroll.engine.declaration import Declaration
from mistroll.engine.registry import declaration_at, subcommands
from mistroll.rendering.card import Card, Span

TAGLINE = "A dice roller with character sheets, for Legend in the Mist and more."
FIRST_ROLL = 'mistroll quick wren.yaml mire-hound.yaml "Leap" --tag nimble --status tired-1'
FIRST_STEPS = {
    "See the example heroes and challenges, and your own": "mistroll list",
    "Start a campaign in this folder, with sheets that keep up": "mistroll init",
}


def first_steps() -> str:
    card = Card()
    card.add(TAGLINE)
    card.gap()
    _add_actions(card)
    for purpose, line in FIRST_STEPS.items():
        card.gap()
        card.add(Span(purpose, "heading"))
        card.command(line)
    card.gap()
    card.add("'mistroll --help' lists the common commands.")
    return output.drawn(card)


def overview(game: str, shows_all: bool) -> str:
    """Return the commands after a game's name, or the common commands, or all of them."""
    card = Card(tight=not (game or shows_all))
    program = f"mistroll {game}".strip()
    card.add(f"Usage: {program} COMMAND [OPTIONS]")
    if game:
        _add_commands_after(card, game)
        card.gap()
        card.add("For example:")
        card.command(_first_subcommand(game).examples[0])
    elif shows_all:
        for heading, words in SECTIONS.items():
            _add_group(card, heading, list(words))
    else:
        _add_actions(card)
        for heading, paths in USES.items():
            _add_with_short_forms(card, heading, paths)
    card.gap()
    card.add(f"'{program} COMMAND --help' shows its flags and an example.")
    if not game:
        if shows_all:
            card.add("'mistroll --version' shows the release.")
        else:
            card.add("'mistroll help --all' lists every command, with the other games.")
    return output.drawn(card)


def at_the_prompt() -> str:
    """Return the help for the prompt, which lists only as many commands as fit on a screen."""
    card = Card(tight=True)
    _add_group(card, "Short forms", list(SECTIONS["Short forms"]))
    _add_group(card, "After a roll", ["amend", "undo", "approve"])
    _add_group(card, "An evening", ["session", "scene", "mark", "show", "camp", "note", "recap"])
    card.add("'help COMMAND' tells more of one, and 'help --all' lists them all.")
    return output.drawn(card)


def help_of(command: Declaration) -> str:
    card = Card()
    if subcommands(command.path):
        _add_commands_after(card, command.path)
    gap = "\n\n" if card.grids else "\n"
    return Parser(command).help() + gap + output.drawn(card)


def _add_actions(card: Card) -> None:
    _add_with_short_forms(card, "Resolve an action, from a hero's and a foe's YAML sheets", ACTIONS)
    card.add("A roll can write to the sheets, unless it has --dry-run. For example:")
    card.command(FIRST_ROLL)


def _add_with_short_forms(card: Card, heading: str, paths: Sequence[str]) -> None:
    """Add a group of commands, each with its short form if it has one."""
    forms = [cast(ShortForm, declaration_at(word)) for word in SECTIONS["Short forms"]]
    labels = {form.long.path: f"{form.long.path}, {form.path}" for form in forms}
    card.add(Span(heading, "heading"))
    card.grid([Span(labels.get(path, path).ljust(12), "command"), _summary(path)] for path in paths)


def _add_commands_after(card: Card, prefix: str) -> None:
    title = GAMES[prefix].title if prefix in GAMES else f"a {prefix}"
    paths = [f"{prefix} {name}" for name in names_after(prefix)]
    _add_group(card, f"Commands for {title}", paths)


def _add_group(card: Card, heading: str, paths: list[str]) -> None:
    card.gap()
    card.add(Span(heading, "heading"))
    card.grid([Span(path.split()[-1].ljust(11), "command"), _summary(path)] for path in paths)


def _summary(path: str) -> str:
    """Return a command's summary, or for a word such as `theme` the docstring of its group."""
    if command := declaration_at(path):
        return command.summary
    group = cast(Command, _first_subcommand(path)).owner
    return str(group.__doc__)


def _first_subcommand(word: str) -> Declaration:
    return next(iter(subcommands(word).values()))
