"""What is hidden is worked out without parsing the journal's ordinary rolls."""

import json

from mistroll import Campaign
from mistroll.storage import records
from mistroll.storage.journal import Journal


def test_later_rolls_add_nothing_to_what_a_seat_parses(mill, monkeypatch):
    mill("mark boar --hide tusks")
    mill("scene end")
    parsed_lines = []

    def parsed(content):
        parsed_lines.append(content)
        return json.loads(content)

    def count_after(rolls):
        for _ in range(rolls):
            mill("quick -H ash")
        parsed_lines.clear()
        Campaign(mill.folder).seat("ash")
        return len(parsed_lines)

    monkeypatch.setattr(records, "parsed", parsed)
    assert 0 < count_after(2) == count_after(5)


def test_the_whole_journal_is_read_only_if_it_has_secrets_and_has_changed(mill, monkeypatch):
    forwards = Journal.forwards
    readings = []
    monkeypatch.setattr(Journal, "forwards", lambda self: readings.append(1) or forwards(self))
    mill("log --last 1")
    assert readings == []
    mill("mark boar --hide tusks")
    Campaign(mill.folder).seat("ash")
    readings.clear()
    Campaign(mill.folder).seat("bea").outlook()
    assert readings == []


def test_a_replay_finds_the_secrets_that_no_sheet_lists_any_more(mill):
    for line in ("scene add bandit --hidden", "note Bandit 1 waits", "scene end --tidy"):
        mill(line)
    assert mill("recap")["remarks"] == []
    (mill.folder / ".mistroll" / "cache.json").unlink()
    assert mill("recap")["remarks"] == []


def test_a_reveal_frees_no_bare_name_of_an_earlier_line(mill):
    """Release 1.2 listed bare names, and a reveal frees only those of the line before it."""
    mill("quick -H ash")
    journal = mill.folder / ".mistroll" / "journal.jsonl"
    *earlier, last = map(json.loads, journal.read_text().splitlines())
    last["report"]["hidden_names"] = ["Lurker"]
    journal.write_text("".join(json.dumps(line) + "\n" for line in [*earlier, last]))
    mill("quick -H ash")
    mill.write("mole", "kind: challenge\ntags: [claws]\nhidden: [claws]")
    mill("mark mole --reveal claws")
    mill("note The Lurker waits")
    assert Campaign(mill.folder).seat("ash").play("recap")["remarks"] == []
