"""`new --ask`: questions whose answers become the fields of `new`."""

from collections.abc import Iterator

from mistroll.errors import UsageError
from mistroll.games.mist.sheets.keys import MIGHT_LEVELS, TYPES, might_of
from mistroll.model.shapes import split
from mistroll.model.sheet import Dialogue
from mistroll.names import fits, tidy

THEMES = 4


def ask_for_hero(user: Dialogue) -> list[str]:
    """Ask for four themes and a backpack tag, and return the answers as assignments."""
    user.say("The usual types of theme:")
    for might, types in TYPES.items():
        user.say(f"  {(might or 'any Might').capitalize()}: {', '.join(types)}")
    assignments = []
    for number in range(1, THEMES + 1):
        if not (title := user.ask(f"\nTheme {number}: title")):
            break
        assignments.append(f"themes+={title}")
        assignments += [f"themes.{number}.{each}" for each in _ask_for_theme(user)]
    item = user.ask("\nBackpack tag")
    return [*assignments, f"backpack={item}"] if item else assignments


def _ask_for_theme(user: Dialogue) -> Iterator[str]:
    typed = user.ask("  Type")
    usual = fits(typed, [name for types in TYPES.values() for name in types])
    kind = usual[0] if len(usual) == 1 else typed
    might = might_of(kind)
    if might is None:
        levels = fits(
            user.ask("  Might (origin, adventure or greatness)") or "origin", MIGHT_LEVELS
        )
        if not levels:
            raise UsageError("That is none of the three.")
        might = levels[0]
    yield from (f"type={kind}", f"might={might}")
    questions = (
        ("tags+", "One power tag"),
        ("tags+", "Another"),
        ("weaknesses+", "Weakness"),
        ("quest", "Quest"),
    )
    for key, question in questions:
        if answer := user.ask(f"  {question}"):
            yield f"{key}={answer}"


def ask_for_challenge(user: Dialogue) -> list[str]:
    """Ask for each section of a challenge, and return the answers as assignments."""
    assignments = []
    for key, question in (("description", "Description"), ("rating", "Rating (1 to 5)")):
        if answer := user.ask(question):
            assignments.append(f"{key}={answer}")
    user.say("Put commas between the names in a list.")
    for key, question in (
        ("roles", "Roles (aggressor, watcher)"),
        ("limits", "Limits (harm 4, scare 2, charm=immune)"),
        ("tags", "Tags"),
        ("weaknesses", "Weaknesses"),
        ("statuses", "Statuses (alert-2)"),
    ):
        assignments += [f"{key}+={name}" for name in map(tidy, split(user.ask(question))) if name]
    assignments += [f"mights+={each}" for each in _each(user, "Might (huge: adventure)")]
    user.say("In a Consequence, braces mark a {tag} or a {status-2}.")
    for threat in _each(user, "\nThreat"):
        name = tidy(threat.partition(":")[0])
        assignments.append(f"threats+={threat}")
        if text := user.ask("  Description"):
            assignments.append(f"threats.{name}.description={text}")
        assignments += [f"threats+={name}: {each}" for each in _each(user, "  Consequence")]
    for feature in _each(user, "\nSpecial feature"):
        name, _, text = map(tidy, feature.partition(":"))
        assignments.append(f"features+={name}")
        if text := text or user.ask("  Description"):
            assignments.append(f"features.{name}.description={text}")
    return assignments + [f"secrets+={each}" for each in _each(user, "\nSecret")]


def _each(user: Dialogue, question: str) -> Iterator[str]:
    """Ask a question again until the answer is empty, and yield the answers."""
    return iter(lambda: user.ask(question), "")
