import pytest

REALM = """\
system: overworld
kind: map
tags:
  - name: rumours   # since spring
    uses: 1
    why: the harvest
  - {name: safe house, uses: 2}
  - {name: patrols, gm: true}
factions: {Mint: enemy, Navy: enemy, Monks: ally, Drovers: neutral}
"""


@pytest.fixture
def party(bare):
    bare.write("realm", REALM)
    for name, deft in zip("abcd", (1, 2, 9, 4), strict=True):
        bare.write(
            name,
            f"system: overworld\nattributes: {{deft: {deft}}}\n"
            f"skills: [craft {name}, Nature (Herbs)]\n"
            f"weapon_skills: [bows]\ntags: [friend {name}]\n"
            f"weaknesses: [flaw {name}]\nstances: [Feint]\n",
        )
    return bare


@pytest.mark.parametrize(
    ("totals", "result"),
    [
        ((-3, 6), ("poor", 0, 0, 1)),
        ((7, 10), ("average", 1, 1, 1)),
        ((11, 12), ("good", 1, 1, 0)),
        ((13, 16), ("exceptional", 1, 2, 0)),
        ((17, 20), ("extraordinary", 2, 1, 0)),
        ((21, 99), ("legendary", 2, 2, 0)),
    ],
)
def test_the_six_results(bare, totals, result):
    for total in totals:
        roll = bare(f"overworld check -m {total - 2} --dice 2")
        assert (
            tuple(roll[k] for k in ("outcome", "player_tags", "player_tag_uses", "gm_tags"))
            == result
        )
        assert len(roll["next"]) == roll["player_tags"] + roll["gm_tags"]


@pytest.mark.parametrize(
    ("flags", "total", "poor"),
    [
        ("--dice 6,6,6,6,6,1", 41, False),
        ("--dice 1,1,1", 11, True),
        ("--dice 1,6,1", 11, False),
        ("--advantage --dice 1,6,2", 18, False),
        ("--advantage --dice 1,1,1,1", 11, True),
        ("--disadvantage --dice 6,1,3,4", 11, False),
        ("--advantage --disadvantage --dice 4", 14, False),
    ],
)
def test_the_dice(bare, flags, total, poor):
    roll = bare(f"overworld check -m 10 {flags}")
    assert (roll["total"], roll["outcome"] == "poor") == (total, poor)
    assert f"= {total}" in bare.text(f"overworld check -m 10 {flags}")


@pytest.mark.parametrize(
    ("heroes", "flags", "bonus"),
    [
        ("a", "--skill craft", 3),
        ("ab", "--skill 'craft b'", 3),
        ("abc", "--tag 'friend c'", 4),
        ("abcd", "--skill 'craft d'", 6),
        ("acbd", "--weakness 'flaw a'", 7),
        ("a", "--skill bows --allow", 3),
        ("a", "--tag safe --weakness patrols", 1),
        ("a", "--faction mint --faction navy --faction monks --faction drovers", -1),
    ],
)
def test_who_adds_what(party, heroes, flags, bonus):
    named = " ".join(f"-H {hero}" for hero in heroes)
    assert (
        party(f"overworld check {named} --attribute deft --map realm {flags} --dice 3")["total"]
        == 3 + bonus
    )


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("-H b --skill 'craft a'", "order"),
        ("--skill craft --tag friend", "never both"),
        ("--skill herbs", "--allow"),
        ("--skill bows", "weapon"),
        ("--tag patrols", "No tag"),
        ("--weakness rumours", "No weakness"),
        ("--faction mint --faction MINT", "twice"),
    ],
)
def test_what_a_check_refuses(party, flags, said):
    assert said in party.refusal(f"overworld check -H a --attribute deft --map realm {flags}")


def test_map_tags_lose_uses_and_come_back_whole(party):
    assert party("overworld invoke patrols --map realm")["value"] == -2
    party("overworld check --map realm --tag safe")
    assert party("overworld invoke rumours --map realm")["value"] == 2
    assert party("show realm")["tags"] == [{"name": "safe house", "uses": 1, "gm": False}]
    party.write("realm", "# by hand\n" + party.read("realm"))
    for _ in range(3):
        party("undo")
    assert party.read("realm") == "# by hand\n" + REALM


def test_keeping_the_map(party):
    party("use --map realm")
    assert party("overworld tag Rumours --uses 2")["uses"] == 3
    assert "Add --gm" in party.refusal("overworld tag patrols")
    assert "--new" in party.refusal("overworld faction Monkz ally")
    party("overworld faction realm/mint ally")
    party("overworld faction Smugglers neutral")
    assert (
        "{Mint: ally, Navy: enemy, Monks: ally, Drovers: neutral, Smugglers: neutral}"
        in party.read("realm")
    )


def test_a_stance_is_used_once_until_a_reset(party):
    party("overworld stance feint -H a")
    assert "mistroll overworld reset -H a" in party.refusal("overworld stance feint -H a")
    party("overworld reset -H a -H b")
    assert party("show a")["used_stances"] == []


def test_amend_cannot_give_the_dice_other_roles(bare):
    bare("overworld check --dice 6,6,2")
    assert "same dice" in bare.refusal("amend --advantage")
    assert bare("amend -m 3")["total"] == 17
