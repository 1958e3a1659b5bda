import re
from random import Random

import pytest

import mistroll
from mistroll.cli.console import new_console
from mistroll.cli.preview import Preview
from mistroll.games.mist.short_forms import expansion
from mistroll.rendering.card import plain

PIECES = ["--", "-2", ":", "#", "#2", '"', "'", '"Run!"', "it's", "“so”", "—", "-x", "--loud"]
PIECES += ["\\", "\\n", "$HOME", "a", "Zoë", "3,4", "{x}", "mistroll", "note", "=", "-", " ", "😀"]


@pytest.fixture
def table(bare):
    return mistroll.Campaign.create(bare.folder)


def at_the_prompt(player, lines):
    printed, errors = player.spawn("play", stdin=-1).communicate("".join(f"{e}\n" for e in lines))
    return printed, errors


def test_any_note_comes_back_from_the_log_unchanged(bare, table):
    random = Random(21)
    texts = (" ".join(random.choices(PIECES, k=random.randint(1, 7))).strip() for _ in range(300))
    documented = r"""(--\S+\s+)*--\s.*|"([^"\\]|\\.)*"|'[^']*'|“[^“”]*”|"""
    notes = [text for text in texts if not re.fullmatch(documented, text)]
    assert len(notes) > 250
    assert at_the_prompt(bare, (f"note {text}" for text in notes))[1] == ""
    assert [entry["text"] for entry in bare.lines("log")] == notes


@pytest.mark.parametrize(
    ("typed", "text", "secret"),
    [
        ("note The duke -- a liar", "The duke -- a liar", False),
        ("mistroll note Odds were 3 : 1", "Odds were 3 : 1", False),
        ('note "Run!" she said', '"Run!" she said', False),
        ('note "One \\"string\\""', 'One "string"', False),
        ("note “One string” --secret", "One string", True),
        ("note --secret 'One string'", "One string", True),
        ("note He lies --secret to  them", "He lies to  them", True),
        ("note 'Type --secret now'", "Type --secret now", False),
        ("note -- --secret is a flag", "--secret is a flag", False),
    ],
)
def test_a_note_keeps_its_text_and_its_flags(table, typed, text, secret):
    result = mistroll.run(table, typed)
    assert (result["text"], result["secret"]) == (text, secret)


@pytest.mark.parametrize("flag", ["--secrt", "—secret"])
def test_a_misspelled_secret_flag_does_not_make_a_public_note(table, flag):
    with pytest.raises(mistroll.Refusal, match="--secret"):
        mistroll.run(table, f"note He lies {flag}")


def test_a_title_keeps_its_colon(table):
    assert mistroll.run(table, "session Part 2 : the bell")["title"] == "Part 2 : the bell"


@pytest.mark.parametrize(
    ("line", "action"),
    [
        ("q ash hatchet : it's fine", "it's fine"),
        ("quick -H ash : it's fine  # a comment", "it's fine"),
        ("q ash : 'door # three' # a comment", "door # three"),
        ("q ash : door #3", "door #3"),
    ],
)
def test_a_batch_takes_a_description_as_the_prompt_does(play, line, action):
    play.write("script.txt", line)
    assert play("batch script.txt")["action"] == action
    assert "comment" not in play.warning("batch script.txt")


def test_a_comment_that_starts_with_a_digit_gets_a_warning(play):
    play.write("script.txt", "#1 is a comment\nnew challenge Guard #2 --limit harm=3\nlist # 3")
    warning = play.warning("batch script.txt")
    assert "line 2: '#2' starts a comment" in warning
    assert warning.count("comment") == 1
    assert "'#4' starts a comment" in at_the_prompt(play, ["new challenge Rat #4"])[1]


def test_a_name_that_looks_like_a_field_is_quoted_back_as_typed(play):
    assert "`heroes=`" in play.refusal("show '`heroes=`'")


def test_a_long_short_form_takes_linear_work(play, monkeypatch):
    calls = []
    is_plain = expansion.is_plain
    monkeypatch.setattr(expansion, "is_plain", lambda word: calls.append(word) or is_plain(word))
    assert "invoked twice" in play.refusal("q ash " + "hatchet " * 600)
    assert len(calls) < 600 * expansion.LONGEST_NAME


def test_an_apostrophe_needs_no_quotes_at_the_prompt(mill):
    table = mistroll.Campaign(mill.folder)
    roll = mistroll.run(table, "d ash boar fox's cunning 'keen ears' 5,5")
    assert [each["name"] for each in roll["factors"]] == ["keen ears", "fox's cunning"]
    spent = mistroll.run(table, "s discover the miller's dog has the guards' keys")
    assert spent["effects"][0]["name"] == "the miller's dog has the guards' keys"
    preview = Preview(new_console()._replace(colons=True))
    assert "Power +1" in plain(preview.bar("q ash fox's cunning"))
    assert [each.word for each in preview.menu("q ash fox's")] == ["fox's cunning"]
