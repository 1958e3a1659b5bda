"""`new --ask`: questions whose answers become the fields of `new`."""

from collections.abc import Iterator

from mistroll.errors import UsageError
from mistroll.games.mist.sheets.keys import MIGHT_LEVELS, TYPES, might_of
from mistroll.model.requests import names_between_commas
from mistroll.model.shapes import split
from mistroll.model.sheet import Dialogue
from mistroll.names import fits, tidy

THEMES = 4

# Each of these pairs a key with the question that asks for its value.
_THEME_TAG_QUESTIONS = (("tags", "One power tag"), ("tags", "Another"), ("weaknesses", "Weakness"))
_CHALLENGE_QUESTIONS = (("description", "Description"), ("rating", "Rating (1 to 5)"))
_CHALLENGE_LIST_QUESTIONS = (
    ("roles", "Roles (aggressor, watcher)"),
    ("limits", "Limits (harm 4, scare 2, charm=immune)"),
    ("tags", "Tags"),
    ("weaknesses", "Weaknesses"),
    ("statuses", "Statuses (alert-2)"),
)


def ask_for_hero(user: Dialogue) -> list[str]:
    """Ask for four themes and a backpack tag, and return the answers as assignments."""
    user.say("The usual types of theme:")
    for might, types in TYPES.items():
        user.say(f"  {(might or 'any Might').capitalize()}: {', '.join(types)}")
    assignments = []
    for number in range(1, THEMES + 1):
        title = user.ask(f"\nTheme {number}: title")
        if not title:
            break
        assignments.append(f"themes+={title}")
        assignments += [f"themes.{number}.{each}" for each in _ask_for_theme(user)]
    assignments += [f"backpack+={item}" for item in _ask_for_tag(user, "\nBackpack tag")]
    return assignments


def ask_for_challenge(user: Dialogue) -> list[str]:
    """Ask for each section of a challenge, and return the answers as assignments."""
    assignments = []
    for key, question in _CHALLENGE_QUESTIONS:
        if answer := user.ask(question):
            assignments.append(f"{key}={answer}")
    user.say("Put commas between the names in a list.")
    for key, question in _CHALLENGE_LIST_QUESTIONS:
        names = map(tidy, split(user.ask(question)))
        assignments += [f"{key}+={name}" for name in names if name]
    for might in _ask_until_empty(user, "Might (huge: adventure)"):
        assignments.append(f"mights+={might}")
    assignments += _ask_for_threats(user)
    assignments += _ask_for_features(user)
    for secret in _ask_until_empty(user, "\nSecret"):
        assignments.append(f"secrets+={secret}")
    return assignments


def _ask_for_theme(user: Dialogue) -> Iterator[str]:
    theme_type = user.ask("  Type")
    usual_types = [name for types in TYPES.values() for name in types]
    matches = fits(theme_type, usual_types)
    if len(matches) == 1:
        theme_type = matches[0]
    might = might_of(theme_type) or _ask_for_might(user)
    yield f"type={theme_type}"
    yield f"might={might}"
    for key, question in _THEME_TAG_QUESTIONS:
        for tag in _ask_for_tag(user, f"  {question}"):
            yield f"{key}+={tag}"
    if quest := user.ask("  Quest"):
        yield f"quest={quest}"


def _ask_for_tag(user: Dialogue, question: str) -> list[str]:
    """Ask for a tag. If it has commas, ask how many it is, and start again if that is skipped."""
    for answer in _ask_until_empty(user, question):
        parts = names_between_commas(answer)
        if len(parts) == 1:
            return parts
        number = user.ask(f"  Is '{answer}' one tag, or {len(parts)}? (1 or {len(parts)})")
        if number == "1":
            return [answer]
        if number == str(len(parts)):
            return parts
        if number:
            raise UsageError(f"Type 1 or {len(parts)}.")
    return []


def _ask_for_might(user: Dialogue) -> str:
    typed = user.ask("  Might (origin, adventure or greatness)")
    levels = fits(typed or "origin", MIGHT_LEVELS)
    if not levels:
        raise UsageError("That is none of the three.")
    return levels[0]


def _ask_for_threats(user: Dialogue) -> Iterator[str]:
    user.say("In a Consequence, braces mark a {tag} or a {status-2}.")
    for threat in _ask_until_empty(user, "\nThreat"):
        name = tidy(threat.partition(":")[0])
        yield f"threats+={threat}"
        if description := user.ask("  Description"):
            yield f"threats.{name}.description={description}"
        for consequence in _ask_until_empty(user, "  Consequence"):
            yield f"threats+={name}: {consequence}"


def _ask_for_features(user: Dialogue) -> Iterator[str]:
    for feature in _ask_until_empty(user, "\nSpecial feature"):
        name, _, description = map(tidy, feature.partition(":"))
        yield f"features+={name}"
        if not description:
            description = user.ask("  Description")
        if description:
            yield f"features.{name}.description={description}"


def _ask_until_empty(user: Dialogue, question: str) -> Iterator[str]:
    """Ask a question again until the answer is empty, and yield the answers."""
    while answer := user.ask(question):
        yield answer
