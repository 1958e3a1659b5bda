"""No refusal quotes a secret, in its message or in its choices."""

import pytest

from mistroll.engine.command import Command
from mistroll.engine.declaration import NEEDED
from mistroll.engine.registry import all_commands

COMMANDS = {path: each for path, each in all_commands().items() if isinstance(each, Command)}
SECRETS = "secrets: [He is a changeling, He sold the xylophone]\n"
# An unknown name, a near miss, a word of both secrets, and a path to the secrets.
WRONG = ("zzz", "changelink", "he", "secrets")
PATHS = ("secrets-=zzz", "secrets-=changelink", "secrets-=he", "secrets.1=x", "secrets.he.x=y")
SHEETS = {"hero": "ash", "challenge": "boar", "sheet": "boar", "sheets": "boar", "sources": "ash"}


@pytest.fixture
def table(mill):
    for name in ("ash", "boar", "mill"):
        mill.write(name, mill.read(name) + SECRETS)
    mill("detailed -H ash --dice 6,6")
    mill("note --secret 'The changeling has the xylophone'")
    return mill


def has_secret(text):
    return "changeling" in text or "xylophone" in text


def wrong_requests(command):
    """Yield the words of requests in which one field is wrong, and the sheets are right."""
    fields = [each for each in command.fields.values() if each.type is not bool]
    for wrong in fields:
        for value in PATHS if wrong.name == "set" else WRONG:
            words = []
            for field in fields:
                if field is wrong or field.name in SHEETS:
                    typed = value if field is wrong else SHEETS[field.name]
                    words += [*field.option.names[:1], typed]
                elif field.default is NEEDED:
                    words += [*field.option.names[:1], (*field.choices, "forester")[0]]
            yield words


@pytest.mark.parametrize("path", [path for path in COMMANDS if any(wrong_requests(COMMANDS[path]))])
def test_wrong_names_reveal_no_secret(table, path):
    command = COMMANDS[path]
    trial = ["--dry-run"] if "--dry-run" in command.flags else []
    for words in wrong_requests(command):
        status, out, err = table.attempt([*path.split(), *words, *trial, "--json"])
        assert not (status and has_secret(out + err)), words


def test_a_secret_is_removed_by_a_word_that_only_it_has(table):
    assert "No secret fits" in table.refusal("mark boar --set secrets-=zzz")
    assert "several secrets" in table.refusal("mark boar --set secrets-=he")
    table("mark boar --set secrets-=sold")
    assert table("show boar")["secrets"] == ["He is a changeling"]


@pytest.mark.parametrize(
    "typed", ["\n- Guard #2 is a changeling", "[The changeling owes 1,000]", "[!changeling x]"]
)
def test_a_warning_about_a_mistyped_secret_does_not_quote_it(bare, typed):
    bare.write("ogre", f"name: Ogre\nsecrets: {typed}\n")
    refusal = bare.refusal("mark ogre --remove zzz")
    assert "a secret is not read as it is typed" in refusal
    assert not has_secret(refusal)


def test_a_conflict_in_undo_quotes_no_secret(play):
    play("mark boar --set 'secrets+=It is a prince'")
    play.write("boar", play.read("boar").replace("It is a prince", "It is a king"))
    refusal = play.refusal("undo")
    assert "secrets was edited by hand" in refusal
    assert "prince" not in refusal


def test_a_secret_that_starts_with_a_star_is_not_quoted(play):
    play.write("witch", "name: Witch\nsecrets:\n  - *Poisoned* the well\n")
    assert "Poisoned" not in play.refusal("show witch")
