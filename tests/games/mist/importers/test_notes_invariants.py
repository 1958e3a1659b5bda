"""What holds for any notes, checked on seeded mixtures of well and badly formed lines.

Each made-up word is used once, and its first letters say what kind of line it was written in.
"""

import re
from collections import Counter
from itertools import count
from random import Random

import pytest

from mistroll.games.mist.importers.notes.line import Role
from mistroll.games.mist.importers.notes.reader import read_notes

NAMES = ["## Nam", "### Nam ★★", "**Nam**", "Nam", "Name: Nam", "> [!note] Nam", ""]
LIMITS = ["Limits: harm 3, lim 2", "**Limits**\n- harm 3\n- lim 2", "#### Limits\nharm 3, lim 2"]
TAGS = ["Tags: tag, tag, own-1", "Tags\n- tag\n- own-2", "[tag] [own-1]", "Weakness: tag"]
THREATS = [
    "Threats:\n- Thr: it coils\n  - It bites (con-2)\n  - You fall (con-1)",
    "#### Threats\n##### Thr\n- It bites (con-2)",
    "Threat: Thr\nConsequence: It bites (con-2)",
    "Thr -> con-2",
    "**Thr**\n→ It bites (con-2)",
    "| Threat | Consequences |\n|-|-|\n| Thr | con-1; con-2 |",
]
FEATURES = ["Special Features\n\n**Fea:** It is tough.", "#### Specials\n##### Fea\nIt is tough."]
STRAYS = [
    "They meet the pro at dusk, if all goes well and nobody is late.",
    "It may also bite someone who is near (con-3).",
    "# Later\nWhoever swims is hurt (con-2).",
]
MADE_UP = re.compile(r"(?i)\b(nam|lim|tag|own|thr|con|fea|pro)(?![a-z])")
WORD = re.compile(r"[a-z]{3}zq[a-z]+")


def random_notes(random):
    parts = []
    for _ in range(random.randint(1, 3)):
        sections = [random.choice(each) for each in (TAGS, THREATS, FEATURES, STRAYS)]
        sections = random.sample(sections, random.randint(0, 4))
        parts += [random.choice(NAMES), random.choice(LIMITS), *sections]
    text = "".join(part + random.choice(["\n", "\n\n"]) for part in parts)
    numbers = count()

    def made_up(found):
        letters = "".join("bcdfghjklm"[int(digit)] for digit in str(next(numbers)))
        return f"{found[0]}zq{letters}"

    return MADE_UP.sub(made_up, text)


def words_in(value, start=""):
    return [word for word in WORD.findall(str(value).lower()) if word.startswith(start)]


@pytest.fixture(scope="module")
def readings():
    random = Random(7)
    texts = [random_notes(random) for _ in range(150)]
    return [(text, read_notes(text, "Untitled", None)) for text in texts]


def reported_rows(notes):
    return {doubt.number for doubt in notes.doubts}


def test_each_line_is_used_once(readings):
    for text, notes in readings:
        used = Counter(word for use in notes.uses for word in words_in(use.line.text))
        assert used == Counter(words_in(text)), text
        for use in notes.uses:
            if use.sheet:
                kept = words_in([use.sheet.data, use.sheet._kept])
                assert set(words_in(use.line.text)) <= set(kept), text


def test_a_line_that_is_not_understood_is_only_in_the_notes_and_is_reported(readings):
    unread = 0
    for text, notes in readings:
        for line, sheet, _ in notes.uses:
            if sheet and line.role is Role.PROSE and not line.key and line.text:
                unread += 1
                assert line.number in reported_rows(notes), text
                assert not set(words_in(line.text)) & set(words_in(sheet.data)), text
        for sheet in notes.sheets:
            names = [sheet.data.get(key) for key in ("tags", "weaknesses", "limits")]
            assert not words_in(names, "pro") + words_in(names, "con"), text
    assert unread > 10


def test_a_block_never_absorbs_another(readings):
    for text, notes in readings:
        found = [words_in(sheet.data.get("limits"), "lim") for sheet in notes.sheets]
        assert list(filter(None, found)) == [[word] for word in words_in(text, "lim")], text
        names = [sheet.name for sheet in notes.sheets]
        assert not words_in(names, "thr") + words_in(names, "fea"), text


def test_a_status_in_a_consequence_is_never_the_foes_own(readings):
    for text, notes in readings:
        assert not words_in([sheet.data["statuses"] for sheet in notes.sheets], "con"), text


def test_rules_text_that_is_no_consequence_is_reported(readings):
    lost = 0
    for text, notes in readings:
        for line, sheet, _ in notes.uses:
            is_played = sheet and (line.role is Role.CONSEQUENCE or line.key == "features")
            if words_in(line.text, "con") and not is_played:
                lost += 1
                assert line.number in reported_rows(notes), text
    assert lost > 10
