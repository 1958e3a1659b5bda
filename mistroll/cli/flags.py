"""The flags that the commands of all games share."""

from mistroll.cli.grammar import flag

DESCRIPTION = flag("[DESCRIPTION]", "What happens, in quotes.")
HERO = flag("--hero -H SHEET", "The hero: a name or a path.", offers="hero")
HEROES = flag("--hero -H SHEET", "A hero. Repeats, in order.", list, offers="hero", field="heroes")
CHALLENGES = flag(
    "--challenge -c SHEET",
    "What opposes the hero. Repeats.",
    list,
    offers="challenge",
    field="challenges",
)
ALLIES = flag(
    "--with SHEET", "An ally or a fellowship. Repeats.", list, offers="with", field="allies"
)
MODIFIER = flag("--modifier -m N", "Add N, which may be negative.", int)
SET = flag("--set KEY=VALUE", "Change any key; += and -= count, or add and take. Repeats.", list)
SEED = flag("--seed N", "The same seed gives the same dice.", int)
JSON = flag("--json", "Print one JSON object instead of a card.")

SAVING = (flag("--dry-run", "Show it all, and save nothing."), JSON)
WITH_DICE = (flag("--dice FACES", "Faces rolled at the table: 3,4."), SEED, *SAVING)
ROLLING = (
    flag("--odds", "Show the exact chances, and roll nothing."),
    flag("--times N", "Roll N times and count; saves nothing.", int),
    flag("--each", "With --times: a line for each roll."),
    *WITH_DICE,
)
