import subprocess

from terminals import Terminal

PROMPT = "mistroll> "


def test_errors_and_ctrl_c_do_not_end_it_and_history_outlives_it(play):
    with Terminal(["mistroll", "play"], play.folder, NO_COLOR="1") as terminal:
        for keys, answer in (
            ("quick -H nobody\n", "No sheet fits"),
            ("quick 'open\n", "never closed"),
            ("play\n", "cannot be run from here"),
            ("quick Kept -H ash\n", "Ash · Kept"),
        ):
            terminal.wait_for(PROMPT)
            terminal.type(keys)
            terminal.wait_for(answer)
        terminal.wait_for(PROMPT)
        assert play("mark ash -s hurt-1")["saved"]
        terminal.type("quick Dropped")
        terminal.wait_for("Dropped")
        terminal.interrupt()
        terminal.wait_for(PROMPT)
        terminal.type("\x04")
        assert terminal.process.wait(30) == 0
    with Terminal(["mistroll", "play"], play.folder, NO_COLOR="1") as terminal:
        terminal.wait_for(PROMPT)
        terminal.type("\x1b[A\n")
        terminal.wait_for("Not invoked: hurt-1")
    assert [entry.get("action") for entry in play.lines("log")] == ["Kept", None, "Kept"]


def test_a_campaign_made_at_the_prompt_is_found_by_the_next_line(bare):
    out, err = bare.spawn("play", stdin=subprocess.PIPE).communicate(
        "init\nmark wren -s hurt-1\nexit\nroll 1\n"
    )
    assert err == "" and out.endswith("hurt-1  ■□□□□□\n")
    assert (bare.folder / ".mistroll/journal.jsonl").exists()
