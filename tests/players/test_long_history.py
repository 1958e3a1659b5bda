"""What is hidden is worked out without parsing the journal's ordinary rolls."""

import json

from mistroll import Campaign
from mistroll.storage import records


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
        seat = Campaign(mill.folder).seat("ash")
        parsed_lines.clear()
        seat.stamp()
        return len(parsed_lines)

    monkeypatch.setattr(records, "parsed", parsed)
    assert 0 < count_after(2) == count_after(5)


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
