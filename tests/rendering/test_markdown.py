"""A CommonMark parser shows our Markdown as the text that was written."""

import html
import json
import re
from random import Random

import pytest
from markdown_it import MarkdownIt

from mistroll import Campaign, render, run
from mistroll.rendering.card import Span, plain
from mistroll.rendering.markdown import inline

PARSER = MarkdownIt("commonmark").enable(["strikethrough", "table"])
CONSEQUENCES = {
    "{oil}{fire}": "oilfire",
    "{armed (badly)}s come": "armed (badly)s come",
    "un{(sure)}": "un(sure)",
    "- a dash": "- a dash",
    "1. a number": "1. a number",
    "> salt &amp; <iron>": "> salt &amp; <iron>",
}


def shown(markdown):
    """Return the text of each paragraph or list item, without its emphasis."""
    page = re.sub("</?(em|strong|s)>", "", PARSER.render(markdown))
    return [(tag, html.unescape(text)) for tag, text in re.findall(r"<(p|li)>([^<]*)</\1>", page)]


@pytest.fixture
def ogre(bare):
    threat = {"name": "Roar", "description": "It rears up.", "consequences": list(CONSEQUENCES)}
    bare.write("ogre", json.dumps({"kind": "challenge", "name": "Ogre", "threats": [threat]}))
    return bare


def test_a_threat_is_a_paragraph_and_a_list_of_its_consequences_as_written(ogre):
    markdown = ogre.text("show ogre --format markdown")
    items = [("li", text) for text in CONSEQUENCES.values()]
    assert shown(markdown) == [("p", "challenge"), ("p", "It rears up."), *items]
    assert "&lt;" not in markdown and "&gt;" not in markdown


def test_a_card_shows_consequences_as_written(ogre):
    markdown = render(run(Campaign.create(ogre.folder), "threat ogre roar"), "markdown")
    assert shown(markdown)[3 : 3 + len(CONSEQUENCES)] == [("li", e) for e in CONSEQUENCES.values()]


def test_any_spans_are_shown_as_written():
    random = Random(5)
    pieces = [*"ab1 *_~`\\()[]<>&#|.-+=!:$é€“剣", "&amp;", "1. ", "---"]
    tones = ["", "", "tag", "status", "strong", "scratched"]
    for _ in range(3000):
        line = [
            Span("".join(random.choices(pieces, k=random.randrange(4))), random.choice(tones))
            for _ in range(random.randint(1, 5))
        ]
        if words := plain(line).split():
            visible = inline(line).replace("\u200b", "")  # That space only breaks a mention.
            assert [(tag, text.split()) for tag, text in shown(visible)] == [("p", words)]


def test_emphasis_is_kept_where_it_can_be_read():
    line = ["a (", Span("armed (badly)", "tag"), "), ", Span("oil", "tag"), "s"]
    assert inline(line) == "a (*armed (badly)*), *oil*s"


def test_the_log_says_when_dice_were_corrected(play):
    play("quick -H ash --dice 1,1")
    assert "corrected" not in play.text("log --format markdown")
    play("amend --dice 6,6")
    assert ". (dice corrected from 1, 1)\n" in play.text("log --format markdown")


def test_a_listing_keeps_its_headings_above_their_columns(play):
    lines = play.text("list --format markdown").splitlines()
    heading = next(line for line in lines if "Kind" in line)
    row = next(line for line in lines if "ash.yaml" in line)
    assert heading.startswith("Sheet") and heading.index("Kind") == row.index("hero")
    assert lines[lines.index(heading) - 1] == "```"
