"""Two campaigns that differ only in their hidden things give players the same."""

import json
import re
from random import Random

import pytest

from mistroll import Campaign, Refusal, render, run
from mistroll.web import hero, screen

SECRETS = [
    {
        "file": "assassin",
        "name": "Silent Meg",
        "part": "meg",
        "renamed": "Grey Agnes",
        "pack": "adder",
        "tag": "garrotte",
        "threat": "Creep",
        "story": "A cord bites",
        "trap": "tripwire",
        "mood": "brooding",
    },
    {
        "file": "zealot",
        "name": "Old Yorick",
        "part": "yorick",
        "renamed": "Wan Uther",
        "pack": "weevil",
        "tag": "censer",
        "threat": "Loom",
        "story": "Smoke rolls",
        "trap": "pitfall",
        "mood": "vengeful",
    },
]
SHEETS = {
    "ash": "kind: hero\nname: Ash\ntags: [hatchet]",
    "traitor": """
        name: Brother Osric
        description: He serves <name>.
        tags: [staff]
        statuses: [+<mood>-2]
        limits: {harm: 6}
        threats: [{name: Call, consequences: ['<name> trips you ({prone-1})']}]
        """,
    "<file>": """
        name: <name>
        tags: [<tag>]
        mights: [{name: <tag> lore, level: adventure}]
        limits: {harm: 6}
        threats: [{name: <threat>, consequences: ['<story> ({choking-1} and {foe/<mood>-1})']}]
        """,
    "<pack>": "name: <pack>\ntemplate: true\ntags: [<tag> fangs]\nlimits: {harm: 2}",
    "bog": """
        kind: scene
        name: Bog
        heroes: [ash]
        challenges: [traitor, <file>]
        tags: [-<trap>, -mud]
        limits: {dusk: {tier: 2, progress: true, on_max: <name> strikes.}}
        hidden: [<part>, <trap>, <mood>]
        """,
}
PLAY = [
    "quick -c <file> -t <tag> -t hatchet --dice <dice> 'past <name>'",
    "detailed -c traitor -t <trap> -s traitor/<mood> --dice <dice>",
    "detailed -c <file> --might '<tag> lore' --dice 6,6; spend -s wounded-1 --on <file>",
    "threat <file> 1; quick -c <file> --dice 1,2",
    "threat <file> 1 --land; take 1",
    "threat traitor 1 --land",
    "note <name> is near",
    "mark <file> -s wounded-1",
    "mark scene -s dusk-2",
    "mark traitor -t '<tag> oil' --hide '<tag> oil'",
    "scene add <pack> --count 2 --hidden",
    "session With <name>; undo",
]
TURNS = [
    "rename <file> '<renamed>'; undo; scene drop <file>; break",
    "scene drop <pack>-1; rename <file> '<renamed>'; note <renamed> is here",
]
SEAT_LINES = ["scene", "show", "recap", "quick -t zzz", "quick -c zzz", "quick -t mud --odds"]
PRINTED = [
    "scene --players",
    "show --players --json",
    "show bog traitor --format html",
    "recap --format markdown",
    "log --format markdown",
]


def filled(text, secrets):
    return re.sub(r"<(\w+)>", lambda found: secrets[found[1]], text)


def at_seat(seat, line):
    try:
        result = run(seat, line)
    except Refusal as refusal:
        return f"{refusal} {refusal.choices}"
    return json.dumps(result) + render(result, "markdown")


def seen_by_players(player):
    seat = Campaign(player.folder).seat("ash")
    outlook = seat.outlook()
    seen = [json.dumps(outlook), *hero.regions(outlook).values()]
    seen += screen.regions(outlook).values()
    seen += [at_seat(seat, line) for line in SEAT_LINES]
    return seen + [player.text(line) for line in PRINTED]


def played(player, monkeypatch, secrets, seed):
    """Play a seeded evening in a new campaign, and return all that the players saw."""
    player.folder = player.folder.with_name(secrets["file"])
    player.write("mistroll", "")
    monkeypatch.chdir(player.folder)
    for name, text in SHEETS.items():
        player.write(filled(name, secrets), filled(text, secrets))
    random = Random(seed)
    lines = random.sample(PLAY, k=len(PLAY))
    steps = [
        "scene start bog",
        *lines,
        "threat <file> 1 --land",
        "look",
        TURNS[seed],
        "note <name> left",
        "look",
    ]
    steps += ["scene end --tidy", "note <name> again", "look"]
    seen = []
    for line in "; ".join(steps).split("; "):
        if line == "look":
            seen += seen_by_players(player)
        elif line == "break":
            player.write(secrets["file"], "name: [")
        else:
            dice = f"{random.randint(1, 6)},{random.randint(1, 6)}"
            player.text(filled(line, secrets | {"dice": dice}))
    return seen


@pytest.mark.parametrize("seed", range(len(TURNS)))
def test_players_cannot_tell_the_campaigns_apart(bare, monkeypatch, seed):
    first, second = (played(bare, monkeypatch, secrets, seed) for secrets in SECRETS)
    for ours, theirs in zip(first, second, strict=True):
        assert ours == theirs
    everything = "".join(first)
    assert "Brother Osric" in everything
    assert "choking" in everything
    assert re.findall(".{0,40}traitor", everything) == []
