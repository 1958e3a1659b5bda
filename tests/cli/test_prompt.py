import re
import subprocess
from contextlib import contextmanager
from fractions import Fraction

import pytest
from terminals import Terminal

from mistroll.cli.console import new_console
from mistroll.cli.preview import Preview
from mistroll.engine.transaction import Transaction
from mistroll.errors import FollowUp
from mistroll.games.mist.short_forms.commands import at_the_prompt
from mistroll.rendering.card import plain

CTRL_C = "\x03"
CTRL_D = "\x04"
CTRL_U = "\x15"
UP = "\x1b[A"
EMPTY_LINE = r"^mistroll>\n +(Spotlight|No scene)"


@contextmanager
def prompt(player, **options):
    with Terminal(["mistroll", "play"], player.folder, **options) as terminal:
        terminal.shows(EMPTY_LINE)
        yield terminal


def enter(terminal, line, answer):
    terminal.type(f"{line}\r")
    terminal.shows(re.escape(answer), anywhere=True)


def percentages(player, line):
    odds = player(f"{line} --odds")["odds"]
    return " · ".join(f"{name} {float(Fraction(chance)):.1%}" for name, chance in odds.items())


def test_the_bar_follows_the_line_and_typing_saves_nothing_and_holds_no_lock(mill):
    before = mill.files()
    with prompt(mill) as terminal:
        terminal.type("d ash boar hatchet")
        terminal.shows(re.escape(f"Power +1 · {percentages(mill, 'd ash boar hatchet')}"))
        hedged = percentages(mill, "detailed -H ash -m 4 --hedge")
        with new_console().context.store.locked(writing=True):
            terminal.type(" lantern! 1,1 --hedge : it's on")
            terminal.shows(re.escape(hedged))
        assert {
            path: text for path, text in mill.files().items() if "home" not in path.parts
        } == before
        enter(terminal, "", "Ash · it's on · Detailed against Boar")


def test_the_menu_says_whose_and_how_much_and_tab_takes_it(mill):
    with prompt(mill) as terminal:
        terminal.type("d ash b")
        terminal.shows(r"boar +Boar, furious-2")
        terminal.type("ri")
        terminal.shows(r"bristles +Boar -1")
        terminal.type("\tkee\t")
        terminal.shows("> d ash bristles keen ears\n +Power 0")


def test_follow_ups_are_short_and_tab_picks_among_them(mill):
    with prompt(mill) as terminal:
        enter(terminal, "t boar paw", "d ash boar")
        terminal.shows("Spotlight: Ash · Threats: Boar")
        enter(terminal, "\t+2 3,3", "take 1")
        terminal.shows("Spotlight: Bea · Ash has 2 Power")
        enter(terminal, "\t\t", "gored-3  □□■")
    assert mill.marks("ash") == {"gored": [3]}


def test_a_refused_line_comes_back_and_ctrl_c_clears_it(mill):
    with prompt(mill) as terminal:
        enter(terminal, "q ash hatchit", "Error: ")
        terminal.shows("> q ash hatchit\n  .*Did you mean 'hatchet'")
        enter(terminal, "\x7f\x7fet", "Ash · Quick")
        enter(terminal, "play", "Error: 'play' cannot be run from here")
        terminal.shows("> play\n  .*cannot")
        terminal.type(CTRL_C)
        terminal.shows(EMPTY_LINE)
        terminal.type(CTRL_D)
        assert terminal.process.wait(30) == 0
    assert len(mill.lines("log")) == 2


def test_a_doubtful_line_saves_nothing_until_it_is_entered_again(mill):
    mill("d ash boar hatchet 5,5")
    mill("d bea crow calm 5,5")
    mill("spend -H ash --discover 'a way out'")
    with prompt(mill) as terminal:
        enter(terminal, "s ash wounded", "harm Ash?")
        terminal.shows("\nmistroll> s ash wounded", anywhere=True)
        assert mill.marks("ash") == {}
        enter(terminal, "", "Bea · Spend")
        assert mill.marks("ash") == {"wounded": [1]}
        enter(terminal, "s ash tired", "tired\nQuestion:")


def test_a_hand_edit_and_another_terminals_command_show_at_the_next_line(mill):
    with prompt(mill) as terminal:
        mill("quick -H ash")
        mill.write("bea", "name: Beatrix\ntags: [new trick]")
        terminal.type("\r")
        terminal.shows("Spotlight: Beatrix")
        terminal.type("q bea trick")
        terminal.shows(r"Power \+1")


@pytest.mark.parametrize("old", ["quick Old -m 1\n", "_HiStOrY_V2_\nquick\\040Old\\040-m\\0401\n"])
def test_the_history_of_1_0_is_kept_and_history_outlives_the_prompt(bare, old):
    bare.write("../state/mistroll/history.txt", old).rename(
        bare.folder / "../state/mistroll/history"
    )
    for ups in (1, 2):
        with prompt(bare) as terminal:
            terminal.type(UP * ups)
            terminal.shows("> quick Old -m 1\n")
            enter(terminal, f"{CTRL_U}roll 4242", "= 4242")


def test_40_columns_and_no_colour(mill):
    with prompt(mill, size=(24, 40), NO_COLOR="1") as terminal:
        terminal.type("d ash boar hatchet ")
        assert "27.8%" in terminal.shows("keen ears +Ash").replace("\n", "")
        cells = [cell for row in terminal.screen.buffer.values() for cell in row.values()]
        assert {cell.fg for cell in cells} == {"default"}


def test_a_dumb_terminal_gets_a_plain_prompt(play):
    with Terminal(["mistroll", "play"], play.folder, TERM="dumb") as terminal:
        terminal.wait_for("mistroll> ")
        terminal.type("q ash : Ash's go\n")
        assert "\x1b" not in terminal.wait_for("Ash · Ash's go")[1]


@pytest.mark.parametrize(
    "line",
    [
        "d ash boar 'fox's cun -t 3,4! : x",
        "reaction -H ash --take 1 --suffer hurt-2 --on scene",
        "s boar wounded 2 -t scene/+gap --discover x",
        "t boar paw bea --land",
        "mark scene -s -smoky-1 --merge a=b",
        "scene add bandit --count 2",
        "ladder combat -H hedda -c toll-bridge --enemy brute",
        "roll 1000d1000 --times 100000000 --each",
        "amend -t lantern --drop x",
    ],
)
def test_every_start_of_a_line_gives_a_short_bar_and_saves_nothing(mill, line):
    mill("detailed -H ash -c boar -m 3 --dice 3,3")
    before = mill.files()
    preview = Preview(new_console())
    for end in range(len(line) + 1):
        assert 0 < len(plain(preview.bar(line[:end]))) < 160
        typed = line[:end].rpartition(" ")[2].strip("'+-").lower()
        assert all(
            typed in item.word.lower() or not typed.isalpha() for item in preview.menu(line[:end])
        )
    assert mill.files() == before and mill._capsys.readouterr() == ("", "")


def test_a_follow_up_keeps_its_hero_where_that_is_not_who_rolled_last(mill):
    mill("quick -H bea")
    follow_ups = [
        FollowUp("spend", hero=hero, status="hurt-2", on="crow") for hero in ("bea", "ash")
    ]
    with Transaction(new_console().context, "spend", "mist", "read") as transaction:
        lines = [at_the_prompt(each, transaction) for each in follow_ups]
    assert lines == ["s crow hurt-2", "s crow hurt-2 -H ash"]


def test_a_campaign_made_at_the_prompt_is_found_by_the_next_line(bare):
    out, err = bare.spawn("play", stdin=subprocess.PIPE).communicate(
        "init\nmark wren -s hurt-1\nexit\nroll 1\n"
    )
    assert err == "" and out.endswith("hurt-1  ■□□□□□\n")
    assert (bare.folder / ".mistroll/journal.jsonl").exists()
