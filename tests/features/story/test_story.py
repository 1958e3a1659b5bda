"""Sessions, notes and recaps, and a whole campaign with no editor."""

import io
import json
from html.parser import HTMLParser

import pytest

EVENING = """\
session The mill
scene start "The Old Mill" -H ida -H tom -c rat -c rat -t -dark
t r1 bite
d ida r1 knives cold light 2,3 : Carve it up
s wounded
r 1 ladle 4,4
q tom ida --together snares spices 6,5 : Corner the other
d tom r1 quiet step -t -dark 5,5
s wounded-1
d tom r1 snares +3 5,5
s wounded-3 --discover "they flee something"
note --secret The miller breeds them
note They owe the miller
scene end --tidy
camp start Hayloft --sojourn days
camp rest ida --heal 1
camp reflect ida cook
camp end
theme improve ida cook --tag "sharp nose"
mark tom --milestone poach --milestone poach --milestone poach --set themes.2.abandon=3
theme evolve tom poach gamekeeper
theme replace tom 'two' pilgrim -w footsore
"""


def answers(*themes):
    return "".join(f"{line}\n" for theme in themes for line in theme) + "ladle\n"


def filler(title):
    return title, "past", f"{title} a", f"{title} b", f"{title} c", "Go on."


def test_a_campaign_by_commands_alone_and_back(bare, monkeypatch):
    bare("init --empty")
    cook = "cook", "trade", "knives", "spices", "greedy", "Feed them all."
    lamp = "lamp", "magic", "adv", "cold light", "shows the dead", "gutters", "Return it."
    poacher = "poacher", "", "", "snares", "quiet step", "deaf", ""
    for name, themes in (("Ida", (cook, lamp)), ("Tom", (poacher, filler("two")))):
        monkeypatch.setattr(
            "sys.stdin", io.StringIO(answers(*themes, filler("three"), filler("four")))
        )
        bare(f"new hero {name} --ask --set fellowship=crew")
    bare("new fellowship Crew --theme 'road folk' -t songs -w gossip")
    bare("new challenge Rat --limit harm=3 --threat 'Bite: {bitten-2}' --set template=true")
    ida = bare("show ida")
    assert [(t["type"], t["might"]) for t in ida["themes"][:2]] == [
        ("skill or trade", "origin"),
        ("magic", "adventure"),
    ]
    assert (len(ida["tags"]), len(ida["weaknesses"]), bare("validate")["problems"]) == (13, 4, [])
    made = {path: text for path, text in bare.files().items() if path.suffix == ".yaml"}
    bare.write("evening.txt", EVENING)
    bare.text("batch evening.txt")
    recap = " ".join(bare.text("recap").split())
    for told in (
        "Ida faced Rat 1: “Carve it up.”",
        "Tom and Ida",
        "Rat 1 was more wounded and was overcome. • Tom discovered: they flee something.",
        "They owe the miller",
        "“poacher” evolves into “gamekeeper”",
        "leaves “two” behind",
        "Rat 1 was wounded. • Rat 1, against Ida: “Bite.”",
        "Ida rested",
    ):
        assert told in recap
    assert "breeds" not in recap + bare.text("recap --json") + bare.text("log --format markdown")
    for _ in bare.lines("log")[4:]:  # The first four made the sheets.
        bare("undo")
    assert {path: text for path, text in bare.files().items() if path.suffix == ".yaml"} == made


@pytest.mark.parametrize("ending", [KeyboardInterrupt, None])
def test_asking_writes_nothing_if_it_is_cut_short(bare, monkeypatch, ending):
    class Keyboard(io.StringIO):
        def readline(self):
            line = super().readline()
            if not line and ending:
                raise ending
            return line

    monkeypatch.setattr("sys.stdin", Keyboard("Ida\ncook\ntrait\n"))
    with pytest.raises(ending or AssertionError, match=None if ending else "nothing was written"):
        bare("new hero --ask")
    assert list(bare.folder.iterdir()) == []


def test_sessions_divide_the_log_and_the_recap(play):
    for line in (
        "note Before",
        "session One",
        "note Goat",
        "session",
        "quick Two -H ash",
        "session Gone",
        "undo",
    ):
        play(line)
    assert [play(f"recap --session {n}")["remarks"] for n in (0, 1, 2)] == [
        ["Before"],
        ["Goat"],
        [],
    ]
    assert (play("recap")["session"], len(play.lines("log --session 1"))) == (2, 2)
    assert [each["command"] for each in play.lines("log --session 2 --last 1")] == ["quick"]
    assert [each["text"] for each in play.lines("log --find GOAT")] == ["Goat"]
    assert "The latest is 2" in play.refusal("recap --session 3")


def test_users_text_stays_text_in_a_recap(play):
    nasty = "1. <b>*x*</b>\x1b"
    for line in (
        ["session", nasty],
        ["note", nasty],
        ["scene", "start", nasty, "-H", "ash"],
        ["quick", nasty],
    ):
        play.text(line)
    elements = set()
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: elements.add(tag)
    parser.feed(play.text("recap --format html"))
    markdown = play.text("recap --format markdown")
    assert "b" not in elements and "\x1b" not in play.text("recap") + markdown
    assert markdown.count(r"\<b\>\*x\*") == 4 and "\n- 1\\. " in markdown
    assert json.loads(play.text("recap --json"))["title"] == nasty


def test_the_storys_grammar(play):
    play("suffer --on boar --on crow -s hurt-1")
    play("mark ash --recover-all")
    story = play.text("log --format markdown")
    assert "**Boar and Crow** suffer Consequences" in story and "Ash" not in story


def test_a_recap_with_no_session_and_a_camp_with_no_name_say_each_thing_once(mill):
    mill("scene end")
    assert mill.text("camp start").startswith("Camp starts\n")
    mill("camp rest ash")
    lines = mill.text("recap").splitlines()
    assert lines[0] == "The story so far" and "Camp" in lines
