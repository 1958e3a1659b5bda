"""The flags that the commands of all games share."""

from mistroll.cli.grammar import Flag

DESCRIPTION = Flag("[DESCRIPTION]", "What happens, in quotes.")
HERO = Flag("--hero -H SHEET", "The hero: a name or a path.", offers="hero")
HEROES = Flag("--hero -H SHEET", "A hero. Repeats, in order.", list, offers="hero", field="heroes")
CHALLENGES = Flag(
    "--challenge -c SHEET",
    "What opposes the hero. Repeats.",
    list,
    offers="challenge",
    field="challenges",
)
ALLIES = Flag(
    "--with SHEET", "An ally or a fellowship. Repeats.", list, offers="with", field="allies"
)
MODIFIER = Flag("--modifier -m N", "Add N, which may be negative.", int)
SET = Flag("--set KEY=VALUE", "Change any key; += and -= count, or add and take. Repeats.", list)
SEED = Flag("--seed N", "The same seed gives the same dice.", int)
JSON = Flag("--json", "Print one JSON object instead of a card.")

SAVING = (Flag("--dry-run", "Show it all, and save nothing."), JSON)
WITH_DICE = (Flag("--dice FACES", "Faces rolled at the table: 3,4."), SEED, *SAVING)
ROLLING = (
    Flag("--odds", "Show the exact chances, and roll nothing."),
    Flag("--times N", "Roll N times and count; saves nothing.", int),
    Flag("--each", "With --times: a line for each roll."),
    *WITH_DICE,
)
