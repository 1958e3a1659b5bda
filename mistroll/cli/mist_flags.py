"""The flags that several commands of Legend in the Mist share."""

from mistroll.cli.flags import ALLIES, CHALLENGES, DESCRIPTION, HERO, MODIFIER
from mistroll.cli.grammar import flag
from mistroll.games.mist.requests import Stance

STANCE = flag(
    "--stance WHERE",
    "Who narrates: before (the Narrator), beside (both) or behind (the player).",
    Stance,
)
UNTRAINED = flag("--untrained", "Without the skill: 10 or more is only mixed.")
ON = flag("--on SHEET", "Who gets the Effects, or 'scene'. Repeats.", list, offers="sheet")
SCRATCH = flag("--scratch NAME", "Scratch a tag.", list, offers="scratchable")
TAKE = flag("--take N", "Take that due Consequence. Repeats.", list[int], offers="due")
LESSEN = flag("--lessen N", "Use at most N of the reaction's Power.", int)

WHO = (
    HERO,
    CHALLENGES,
    flag("--no-challenge", "Leave the usual challenge out."),
    ALLIES,
)
INVOKING = (
    flag(
        "--tag -t NAME",
        "Invoke a tag; +NAME helps and -NAME hinders. Repeats.",
        list,
        offers="tags",
        field="tags",
    ),
    flag(
        "--status -s NAME[-TIER]",
        "Invoke a status; a sign works here too. Repeats.",
        list,
        offers="statuses new-status",
        field="statuses",
    ),
    flag(
        "--against -a NAME", "A tag or status that hinders. Repeats.", list, offers="tags statuses"
    ),
    flag(
        "--burn -b TAG", "One tag gives 3 instead of 1, and is scratched.", list, offers="burnable"
    ),
    flag("--all-statuses", "Invoke every status on the sheets."),
    flag(
        "--might NAME",
        "favored (+3), extremely-favored (+6), imperiled (-3) or extremely-imperiled (-6). "
        "Or a foe's Might or a hero's theme, which repeats.",
        list,
        offers="might-words mights themes",
        field="mights",
    ),
    MODIFIER,
)
FRAMING = (
    DESCRIPTION,
    STANCE,
    flag("--ignore-threat", "Consequences follow whatever the outcome."),
)
EFFECTS = (
    flag(
        "--status -s NAME-TIER",
        "Give a status; +NAME is good, -NAME is bad.",
        list,
        offers="new-status",
        field="statuses",
    ),
    flag("--reduce NAME[-N]", "Reduce a status by N, or by 1.", list, offers="statuses"),
    flag("--tag -t NAME", "Add a story tag.", list, field="tags"),
    SCRATCH,
    flag("--recover NAME", "Bring a scratched tag back.", list, offers="scratched"),
    flag("--single-use NAME", "Add a single-use tag.", list),
    flag("--limit NAME", "Make the given status feed this limit.", offers="limits"),
    ON,
)
MEMBERS = (
    flag(
        "--hero -H SHEET", "A hero of the scene. Repeats.", list, offers="any-hero", field="heroes"
    ),
    flag(
        "--challenge -c SHEET",
        "A foe in the scene. Repeats.",
        list,
        offers="any-challenge",
        field="challenges",
    ),
)
THREATS_AND_CLOCKS = (
    flag("--threat TEXT", "'Smash: {wounded-3}'. Repeats.", list, field="threats"),
    flag(
        "--clock NAME=TIER",
        "A progress limit: 'fire=4:The roof falls.' Repeats.",
        list,
        field="clocks",
    ),
)
