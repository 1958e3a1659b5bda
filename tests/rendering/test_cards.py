import re

import pytest


def printed(play, sheets):
    return play.text(f"show {sheets} --format cards").partition("<body>")[2]


def titles(play, sheets):
    return re.findall("<h1>(.*?)</h1>", printed(play, sheets))


def test_a_scene_stands_for_its_foes(play):
    play.write("rat", "name: Rat\ntemplate: true\nlimits: {harm: 1}\n")
    play.write("den", "kind: scene\nchallenges: [rat, boar, rat]\nhidden: [boar]\n")
    play.write("road", "kind: scene\nname: Road\n")
    assert titles(play, "den boar road") == ["Rat", "Boar", "Rat", "Road"]
    assert titles(play, "den --players") == ["Rat", "Rat"]
    assert titles(play, "") == ["Boar", "Crow", "Rat"]
    assert play("show den")["kind"] == "scene"


def test_a_card_has_boxes_to_tick(play):
    play("mark crow -s scared-1")
    assert re.findall('aria-label="(.*?)"', printed(play, "crow")) == [
        *("■□", "■□□□□□"),
        *["□□□□□□"] * 2,
    ]


def test_cards_keep_secrets_and_escape_text(play):
    play.write(
        "imp",
        """\
        name: <b>Imp
        tags: [<i>horns, tail]
        hidden: [tail]
        weaknesses: [salt]
        limits: {<u>harm: 2}
        threats: [{name: <s>Poke, consequences: [<script>]}]
        secrets: [a prince]
        """,
    )
    narrator = printed(play, "imp")
    players = printed(play, "imp --players")
    assert not re.search("<b>|<i>horns|<u>|<s>|<script>|prince", narrator + players)
    for kept_back in ("tail", "salt", "&lt;u&gt;harm", "&lt;script&gt;"):
        assert kept_back in narrator and kept_back not in players


@pytest.mark.parametrize(("lines", "size"), [(5, "card"), (23, "card long"), (60, "card wide")])
def test_a_long_card_gets_smaller_type_and_then_more_room(play, lines, size):
    texts = [f"Blow {n}" for n in range(lines)]
    play.write("imp", f"kind: challenge\nconsequences: {texts}\n")
    card = printed(play, "imp")
    assert f'<article class="{size}">' in card and re.findall(r"Blow \d+", card) == texts
