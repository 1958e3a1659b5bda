"""What a player's seat can and cannot do, and the Narrator's side of a proposal."""

import json
import shutil
import subprocess
from random import Random

import pytest
from hidden_things import UNSEEN, hide_things

from mistroll import Campaign, Refusal, render, run
from mistroll.engine.registry import all_commands

ROLL = "--hero --challenge --no-challenge --with --tag --status --against --burn --odds"
SPEND = "--hero --on --status --reduce --tag --scratch --recover --single-use --discover --feat"
ABOUT = "--quest --might --type"
# The design's table, written out again, so that a new permission has to be added twice.
ALLOWED = {
    "trade": ROLL,
    **dict.fromkeys(["quick", "q"], f"{ROLL} --together"),
    **dict.fromkeys(["detailed", "d"], f"{ROLL} --together --caution --hedge"),
    **dict.fromkeys(["reaction", "r"], f"{ROLL} --take"),
    **dict.fromkeys(["spend", "s"], SPEND),
    **dict.fromkeys(["suffer", "take"], "--hero --take"),
    **dict.fromkeys(["scene", "camp"], "--players"),
    "push": "--hero",
    "sacrifice": "--hero --level --theme --odds",
    "show": "--hero --players",
    "recap": "",
    "withdraw": "--id",
    "camp rest": "--heal --reduce",
    "camp reflect": "",
    "theme add": f"{ABOUT} --tag --weakness --story",
    "theme improve": "--tag --weakness --drop-weakness --special --clear-tracks --promise --reword",
    "theme evolve": f"{ABOUT} --reword",
    "theme replace": f"{ABOUT} --weakness",
    "mark": "--hero --on --status --reduce --tag --scratch --recover --single-use --theme "
    "--backpack --remove --merge --improve --milestone --abandon --recover-all --clear-story "
    "--clear-statuses",
    "odds": "--untrained",
    "roll": "--odds",
    "draw": "--count --unique --column --mix --odds",
}


@pytest.fixture
def table(mill):
    hide_things(mill)
    return Campaign(mill.folder, seed=1)


@pytest.fixture
def ash(table):
    return table.seat("ash")


def refusal(seat, line):
    with pytest.raises(Refusal) as caught:
        run(seat, line)
    return f"{caught.value} {caught.value.choices}"


@pytest.mark.parametrize("path", list(all_commands()))
def test_a_seat_can_use_only_what_is_declared_for_it(mill, ash, path):
    before = mill.files()
    if path not in ALLOWED:
        assert f"Only the Narrator can use '{path}'" in refusal(
            ash, f"{path} {'x' * (path == 'note')}"
        )
    for field in all_commands()[path].fields.values() if path in ALLOWED else ():
        if field.option.names and field.label not in ("--json", "--yes"):
            value = "" if field.type is bool else [*field.choices, "0"][0]
            try:
                run(ash, f"{path} {field.label} {value}")
                is_barred = False
            except Refusal as error:
                is_barred = f"Only the Narrator can give {field.label}" in str(error)
            assert is_barred == (field.label not in ALLOWED[path].split()), field.label
    assert {k: v for k, v in mill.files().items() if "proposals" not in k.parts} == before


@pytest.mark.parametrize("line", ["q hatchet 6,6", "q hatchet +3", "take wounded-1", "take bea 1"])
def test_a_short_form_cannot_hide_a_barred_field(ash, line):
    assert "Only the Narrator can give" in refusal(ash, line)


def test_a_seat_plays_only_its_own_hero_and_an_onlooker_only_reads(table, ash):
    assert "plays only Ash" in refusal(ash, "q bea brawny")
    assert "can only read" in refusal(table.seat(), "quick")
    assert run(table.seat(), "show bea")["name"] == "Bea"
    assert "at most 500" in refusal(ash, "q " + "a" * 500)
    assert "threat" not in refusal(ash, "help")
    assert "at most 100 dice" in refusal(ash, "roll 101d6")
    assert len(run(ash, "roll 100d6")["dice"]) == 100


def test_a_hidden_name_is_refused_as_any_unknown_name_is(ash):
    for line in (
        "q {}",
        "q boar {}",
        "quick -c {}",
        "show {}.yaml",
        "quick -s {}",
        "quick --with ./{}",
    ):
        for name in ("lurker", "tripwire", "diary", "brooding", "poor"):
            told = refusal(ash, line.format(name)).replace(name, "zzzq")
            assert told == refusal(ash, line.format("zzzq"))


def test_a_roll_waits_and_is_played_with_the_narrators_changes(mill, table, ash):
    proposal = run(ash, "d boar hatch keen! tusks : I swing")
    assert (proposal["form"], proposal["power"], proposal["odds"]["failure"]) == (
        "proposal",
        3,
        "1/12",
    )
    assert proposal["request"]["tags"] == ["+ash/hatchet", "-boar/tusks"]
    assert "waiting for the Narrator" in render(proposal)
    assert "Ash proposes" in mill.text("b")
    mill("mark ash -t hatch")
    assert mill("approve -t sight --drop tusks --odds")["power"] == 5
    played = mill("approve ash -t sight --drop tusks --dice 3,3")
    assert (played["total"], played["by"], played["typed_dice"]) == (11, "Ash", True)
    assert table.proposals() == []
    assert "by Ash's player, dice typed" in " ".join(mill.text("log --last 1").split())
    assert mill("amend -t tripwire")["by"] == "Ash"


@pytest.mark.parametrize("line", ["approve 3,4", "approve ash --id 1 3,4", "approve 3,4 -m 0"])
def test_bare_dice_after_approve_and_amend_are_the_dice(mill, ash, line):
    run(ash, "q hatchet : I swing")
    assert "needs a flag" in mill.refusal("approve ash keen", 2)
    played = mill(line)
    assert (played["dice"], played["action"]) == ([3, 4], "I swing")
    amended = mill("amend 5,6")
    assert (amended["dice"], amended["action"]) == ([5, 6], "I swing")


def test_a_new_proposal_replaces_the_old_one(mill, table, ash):
    first = run(ash, "q hatchet")
    second = run(ash, "q keen")
    run(table.seat("bea"), "q")
    assert "has been replaced" in mill.refusal(f"approve ash --id {first['id']}")
    assert "Whose proposal?" in mill.refusal("approve")
    assert "No tag" in mill.refusal("approve ash -t zzz")
    mill("approve ash --dry-run")
    assert table.approve(id=second["id"])["factors"][0]["name"] == "keen ears"
    assert mill("decline bea Not now")["reason"] == "Not now"
    assert "No proposal is waiting" in mill.refusal("decline")


@pytest.mark.parametrize("renamed", ["ash", "boar"])
def test_a_proposal_is_not_played_by_a_namesake_of_a_renamed_sheet(mill, ash, renamed):
    run(ash, "q boar reckless")
    old = mill.read(renamed)
    mill(f"rename {renamed} Robin")
    mill.write(f"elsewhere/{renamed}.yaml", old)
    told = mill.refusal("approve")
    assert f"{renamed}.yaml has been renamed" in told and "mistroll decline ash" in told
    assert mill("decline ash")["hero"] == "Ash"


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_proposals_are_outside_git_and_the_journal(mill, table, ash):
    mill("q bea 3,3")
    run(ash, "q hatchet")
    assert mill("amend -t brawny")["hero"] == mill("undo")["undone"]["hero"] == "Bea"
    assert len(table.proposals()) == 1
    subprocess.run(["git", "init", "-q"], check=True)
    assert b"waiting" not in subprocess.check_output(["git", "status", "--porcelain", "-uall"])


@pytest.mark.parametrize(
    "effect", ["-s wounded-1", "-t -mud", "--scratch brawny", "--reduce blessed", "-s tired-1"]
)
def test_power_cannot_be_spent_to_harm_another_hero(mill, ash, effect):
    mill("d ash hatchet keen 5,5")
    before = mill.files()
    assert "would harm Bea" in refusal(ash, f"spend --on bea {effect}")
    assert mill.files() == before
    assert run(ash, "spend --on bea --reduce tired -s alert-1")["by"] == "Ash"


def test_a_due_consequence_is_taken_at_once_unless_it_raises_a_doubt(mill, table, ash):
    mill("q ash lurker 1,1")
    assert run(ash, "take 1")["effects"][0]["name"] == "cut"
    mill("mark crow --set 'consequences+=Give her {dazed-1}'")
    mill("q ash crow 1,1")
    assert run(ash, "take 1")["form"] == "proposal"
    assert "No due Consequence" in refusal(ash, "r 2")
    assert mill("approve --on crow")["effects"][0]["on"] == "Crow"


def test_a_broken_file_is_not_quoted_to_a_player(mill, ash):
    mill.write("mill", "kind: scene\nlimits: {prince: zzz}")
    assert "prince" not in refusal(ash, "b")


WORDS = ["ash", "bea", "boar", "crow", "scene", "hatchet", "keen!", "tusks", "1", "2", "4,4", "+2"]
WORDS += ["wounded", "wounded-1", "-mud", ":", "--odds", "--on", "-c", "-t", "-s", "--reduce", "zz"]
WORDS += [
    "--scratch",
    "--with",
    "--take",
    "l",
    "t",
    "tr",
    "br",
    "p",
    "di",
    "boar/",
    "../",
    "*",
    "'",
]
NARRATOR = ["d ash boar hatchet keen sight tripwire 4,3", "q ash lurker talons 1,2", "t boar paw"]


@pytest.mark.parametrize("seed", range(4))
def test_no_line_reveals_a_secret_rolls_or_changes_what_it_may_not(mill, table, ash, seed):
    random = Random(seed)
    outputs = []
    for count in range(250):
        if count % 25 == 0:
            mill.attempt(random.choice(NARRATOR))
            known = len(table.log())
        command = random.choice([*ALLOWED, *"qdsr", "b", random.choice(list(all_commands()))])
        try:
            result = run(ash, " ".join([command, *random.choices(WORDS, k=random.randint(0, 3))]))
            outputs += [json.dumps(result), render(result), render(result, "markdown")]
        except Refusal as error:
            outputs.append(f"{error} {error.choices}")
        if count % 25 == 24:
            outputs.append(json.dumps(ash.outlook()))
            made = {(each["command"], each["hero"], each["by"]) for each in table.log()[known:]}
            assert made <= {("spend", "Ash", "Ash"), ("suffer", "Ash", "Ash")}
    assert {name for name in UNSEEN for output in outputs if name in output.lower()} == set()
    assert set(mill.marks("bea")) <= {"blessed", "tired"}
