"""The pure reader of Consequences. The wordings are invented and model-labelled."""

import re
from random import Random

import pytest

from mistroll.games.mist.reading.cast import Cast, Member
from mistroll.games.mist.reading.preparing import effects_in_words, problems_in, with_braces
from mistroll.games.mist.reading.reader import MOST_CHOICES, read_consequence
from mistroll.games.mist.sheets.house import HouseRules
from mistroll.games.mist.sheets.markup import spelled_out, unmarked
from mistroll.games.mist.sheets.statuses import Limit


def limit(name, progress=False):
    return Limit(name, 4, [], progress, None, [])


CAST = Cast(
    HouseRules.of({}),
    foe=Member(
        "Old Boar",
        "old-boar",
        tags=["bristles"],
        statuses={"alert": True, "wounded": False},
        limits=[limit("harm"), limit("catch or outrun"), limit("fury", progress=True)],
    ),
    hero=Member("Ash", "ash", True, ["axe", "torch", "oiled cape"], {"calm": True, "lucky": True}),
    scene=Member(
        "Mill",
        "mill",
        limits=[limit("fire", progress=True), limit("Raise the Town", progress=True)],
    ),
    others=[
        Member("Bea", "bea", True),
        Member("Grey Crow", "grey-crow", statuses={"hidden": True}),
        Member("Rat 1", "rat-1"),
        Member("Rat 2", "rat-2"),
    ],
    offstage={"piglet"},
)


def read(text, cast=CAST):
    return " | ".join(
        "asks" if each.asks else effects_in_words(each.effects, cast) or "story"
        for each in read_consequence(text, cast)
    )


def cases(table):
    return [tuple(map(str.strip, line.split(" => "))) for line in table.strip().splitlines()]


UNDERSTOOD = cases("""
It gores you (hurt-2) => hurt-2
It gores you ({hurt-2}) => hurt-2
Gores you – Hurt 2 => Hurt-2
gored. hurt 2 + prone 1 => hurt-2, prone-1
Hurt (tier 2) => Hurt-2
Hurt: 2 => Hurt-2
T2 hurt => hurt-2
You take a tier 2 hurt status as the wall falls. => hurt-2
Inflict a tier-3 poisoned status on the hero. => poisoned-3
You take two tiers of hurt => hurt-2
It hurls a log for bruised-2. => bruised-2
It flings you prone-2 => prone-2
A shove (off balance–2 and covered in flour-1) => off balance-2, covered in flour-1
**Gore:** you suffer **gored-3** => gored-3
Status: hurt-2 => hurt-2
A gash (hurt-2 to the arm) => hurt-2
You are {hurt-2} on the old bridge => hurt-2
You take {hurt-2} from the boar => hurt-2
If you run, you take hurt-2 => hurt-2
Everyone stares at you (shamed-1) => shamed-1
Everyone is knocked flat ({prone-1}) => prone-1
You gain {alert-1} => alert-1
It braces (alert-1) => Old Boar: alert-1
It braces (give itself {a}, {b} or a {c}) => Old Boar: tag a | Old Boar: tag b | Old Boar: tag c
They gain {a-1} and {b} => Old Boar: a-1, Old Boar: tag b
The boar snorts, gaining enraged-2. => Old Boar: enraged-2
Snorts and becomes enraged-2 => Old Boar: enraged-2
Give you {a-1} and itself {b-1} => a-1, Old Boar: b-1
Give itself {a}, and bite ({b-1}) => Old Boar: tag a, b-1
Give itself {hero/a} => tag a
Boar: enraged-2; All heroes: shaken-1 => Old Boar: enraged-2, every hero: shaken-1
Flour flies [Boar gains hidden-2] => Old Boar: hidden-2
A squeal (the Crow gets alert-2) => Grey Crow: alert-2
A squeal ({bea/scared-2}) => Bea: scared-2
Ash and Bea each take soaked-1 => Ash and Bea: soaked-1
Give both heroes within reach {a-1} => every hero: a-1
All take {a-1} => every hero: a-1
A roar ({a-1} and {b} to the whole party) => every hero: a-1, every hero: tag b
A roar (scared-1, all heroes) => every hero: scared-1
It grabs a hero, giving them held-2 => held-2
The door slams (*barred door*) => tag barred door
It marks you (add tag known to the boar) => tag known to the boar
You gain the muddy boots tag => tag muddy boots
Flour spills (create a "white haze" tag) => the scene: tag white haze
Scene tag: white haze => the scene: tag white haze
The scene gains {a} => the scene: tag a
A din (deafened-2, and remove calm) => deafened-2, remove calm
(remove calm and dazed-2) => remove calm, dazed-2
(remove calm and lucky) => remove calm, remove lucky
Lose {calm} => remove calm
Reduce {calm} => reduce calm by 1
You are no longer lucky. => remove lucky
(hurt-1, -1 calm) => hurt-1, reduce calm by 1
It wallows (remove 2 tiers of wounded from the Boar) => Old Boar: reduce wounded by 2
It wallows (reduce wounded by 1) => Old Boar: reduce wounded by 1
It wallows (heal {wounded-2}) => Old Boar: reduce wounded by 2
The Boar's wounded drops by 1 => Old Boar: reduce wounded by 1
It yawns (it loses alert and gains bored-2) => Old Boar: remove alert, Old Boar: bored-2
You drop your torch (burn *torch*) => scratch torch
You lose the torch (scratch torch) => scratch torch
You lose your cape in the race. => scratch oiled cape
Your axe is scratched. => scratch axe
[scratch axe] [hurt-2] => scratch axe, hurt-2
Sparks (+1 Fire) => the scene: raise Fire by 1
Fire +1, Fury +2 => the scene: raise Fire by 1, Old Boar: raise Fury by 2
The fire rises by one. => the scene: raise fire by 1
Advance the Fire clock two steps => the scene: raise Fire by 2
You take hurt-1 and +1 Fire => hurt-1, the scene: raise Fire by 1
Sparks ({fire-2}) => the scene: fire-2
A squeal (New Challenge: [[Piglet]]) => Piglet joins
A squeal (**New Challenge**: Wild Piglet and {a-1}) => Wild Piglet joins, a-1
A squeal ({a-1} or New Challenge: Salt and Bone) => a-1 | Salt and Bone joins
A squeal (summon two Piglets) => 2 Piglets join
A Piglet joins the fight => Piglet joins
A curse (cursed-3 or silenced-2) => cursed-3 | silenced-2
Choose one: hurt-2, prone-3; scratch axe => hurt-2 | prone-3 | scratch axe
A blow (hurt-1). Then (prone-1 or dazed-1) => hurt-1, prone-1 | hurt-1, dazed-1
hurt-2 and either scratch axe or lose calm => hurt-2, scratch axe | hurt-2, remove calm
You lose your footing ({prone-1}) => prone-1
It ruins your status in town, and tags along ({shamed-1}) => shamed-1
3. Gores you — hurt-2 => hurt-2
Move: Spray | Target: all heroes | Status: wet | Tier: 2 => every hero: wet-2
Clock: Fire | Steps: 2 => the scene: raise Fire by 2
dust, coughing-1 all PCs => every hero: coughing-1
Rears up, gaining [towering-2] => Old Boar: towering-2
It shields the Crow, giving her [safe-2] => Grey Crow: safe-2
It stands before the Crow, who gains safe-2 => Grey Crow: safe-2
It swats the torch into the race (scratch it) => scratch torch
It hides in its [bristles]. Scratch [axe]. => scratch axe
I take two tiers off its wounded => Old Boar: reduce wounded by 2
You gain the tag marked as prey, along with sad-1 => tag marked as prey, sad-1
A Piglet trots out of the reeds and joins the fight => Piglet joins
Spawn @Actor[Piglet]. => Piglet joins
_either_ **sad-3** _or_ the tag *torn ear* => sad-3 | tag torn ear
It stops to scratch its back => story
Another Rat arrives => Rat joins
Two more rats appear => 2 rats join
The hero is dunked, which gives them cold-2 and scratches their torch. => cold-2, scratch torch
Crow: remove hidden => Grey Crow: remove hidden
It drinks → boar: wounded down 1, bold-1 => Old Boar: reduce wounded by 1, Old Boar: bold-1
It sits on them. Give them squashed-3 => squashed-3
Sparks | clock: Fire | +2 => the scene: raise Fire by 2
It throws a piglet (add piglet as new challenge) => piglet joins
No status, just story. => story
It nips *sore-1* => sore-1
A flustered-1 boy runs off (tired-1) => tired-1
A boy runs off (raise the town-1) => the scene: raise the town-1
Take [hurt-1] and lose your [name tag] => hurt-1, remove name tag
The dark might make you {jumpy} or {sad} => tag jumpy | tag sad
It runs for [[Old Kiln]] => story
It takes 2 hours to dig out. => story
Three crows watch, and you lose sight of it. => story
It raises its head and *listens* => story
""")
OPEN = [
    "Give her {a-1}",
    "The miller gains {a}",
    "Give itself or an ally {a-1}",
    "A gash ({a-1} to another hero)",
    "Its dogs tire (winded-2 to the whole pack)",
    "A squeak (the rat gets alert-1)",
    "The Crow lands, and it takes hurt-1",
    "The dog next to you takes hurt-2",
    "Knocks everyone over (prone-2)",
    "It works itself into a rage (enraged-2)",
    "They gain ground (catch-2)",
    "An angry-2 mob forms",
    "Scratch a weapon tag",
    "(reduce any positive status by 2)",
    "You gain the frightened status",
    "A fright (scared)",
    "Hurt 2, or Hurt 3 if you're prone",
    "hurt 2 (3 if prone)",
    "On foot: *bruised-1*; on horseback: *thrown-2*",
    "{a-1} and/or {b-1}",
    "It bites (hurt-2 or worse)",
    "It bites (hurt-2, and the same for Bea)",
    "You do not take hurt-2",
    "You take hurt-1 each round",
    "(set Fire to 3)",
    "(+1 forward)",
    "It snatches whoever has the food [held-3]",
    "Farthest hero: bruised-2",
    "1d4 Piglets emerge from the reeds.",
    "hurt-2 x2",
    "Hurt-2, doubled if prone",
    "the weakest hero takes hurt-2",
    "hurt-2 to a hero of your choice",
    "They lose an item",
    "swap calm for dazed-2",
    "Reset Fury",
    "It bites. bleeding",
    "The boar gets mad. enraged-2",
    "Sink into the mud (gain submerged-2)",
    "It hurls a log at the nearest ally, hurt-2",
    "**Butt** (*knocks the wind out of them*): winded-2",
    "It squeezes [injured-X]",
    "They circle ({confused-2}); scratch a tag that is related to them",
    "They circle ({confused-2}). Its status worsens.",
    "You are not {prone-1}",
    "You gain Mauled-X",
    "Inflicts Broken X",
    "knock a tier off one of their good statuses",
    "Bea is in the way of your swing, hurt-3",
    "Target: a random hero | hurt-3",
    "A piglet squeals somewhere",
    "torch and axe both scratched",
    "Whatever you hold dearest is handed over and scratched",
    "(take 1d4 harm)",
    "(tag: cold and wet)",
    "It smashes your torch.",
    "lose the torch or the axe",
    " or ".join(f"s{'a' * n}-1" for n in range(MOST_CHOICES + 1)),
]


@pytest.mark.parametrize(("text", "reading"), UNDERSTOOD)
def test_what_is_understood(text, reading):
    assert read(text) == reading


@pytest.mark.parametrize("text", OPEN)
def test_what_only_the_table_can_know_is_a_question(text):
    assert read(text) == "asks"


@pytest.mark.parametrize("text", [text for text, _ in UNDERSTOOD] + OPEN)
def test_the_braces_that_import_writes_change_no_reading_and_no_number(text):
    braced = with_braces(text, "Old Boar")
    assert read(braced) == read(text)
    assert with_braces(braced, "Old Boar") == braced
    assert len(read_consequence(text, Cast.named("Old Boar"))) == len(read_consequence(text, CAST))


@pytest.mark.parametrize(
    ("text", "braced"),
    [
        ("Boos (jeered-1 or off balance–2)", "Boos ({jeered-1} or {off balance-2})"),
        ("(give all heroes *unsteady-1*)", "(give all heroes {unsteady-1})"),
        ("You take a tier 2 cold status.", "You take a {cold-2} status."),
        ("It grabs Bea (held-1)", "It grabs Bea (held-1)"),
        ("An angry-2 mob forms", "An angry-2 mob forms"),
    ],
)
def test_braces_go_round_the_statuses(text, braced):
    assert with_braces(text, "Old Boar") == braced


ADDITIONS = [
    "numb-2",
    "Dizzy 3",
    "a tier 2 sick status",
    "{queasy-1}",
    "+3 Fire",
    "increase fury by 3",
    "remove hidden",
    "scratch bristles",
    "add tag *sour smell*",
    "New Challenge: Stoat",
]
FRAMES = ["{} ({})", "{}. {}", "{}, and {}", "{}; {}", "{} – {}", "{} or {}", "{1}. {0}", "{} [{}]"]


def test_rules_text_that_is_added_to_any_text_changes_its_effects_or_asks():
    random = Random(33)
    texts = [text for text, _ in UNDERSTOOD]
    words = " ".join(texts).split()
    for _ in range(600):
        text = random.choice(texts)
        if random.random() < 0.3:
            text = " ".join(random.choices(words, k=random.randint(1, 9)))
        longer = random.choice(FRAMES).format(text, random.choice(ADDITIONS))
        assert "asks" in read(longer) or read(longer) != read(text), longer


def test_a_status_that_is_put_anywhere_is_applied_or_asked_about():
    random = Random(34)
    for _ in range(400):
        words = random.choice(UNDERSTOOD)[0].replace("[[Old ", "[[").split()
        words.insert(random.randint(0, len(words)), "numb-2")
        text = " ".join(words)
        is_an_adjective = re.search(r"(?i)\b(an?|the) numb-2 \w", text)
        assert "asks" in read(text) or "numb" in read(text) or is_an_adjective, text


@pytest.mark.parametrize(
    ("text", "unclear", "bearer", "reading"),
    [
        ("A din (sad-1 to the pack)", "sad-1", "all", "every hero: sad-1"),
        ("The miller gains *a key*", "*a key*", "foe", "Old Boar: tag a key"),
        ("A din (remove calm from the pack)", "calm", "hero", "reduce calm by 6"),
    ],
)
def test_following_the_advice_on_a_bearer_gives_what_it_promises(text, unclear, bearer, reading):
    (advice,) = problems_in(text, CAST)
    markup = "{" + bearer + advice.partition("{" + bearer)[2].partition("}")[0] + "}"
    settled = text.replace(unclear, markup)
    assert (read(settled), problems_in(settled, CAST)) == (reading, [])


def test_following_the_other_advice_gives_what_it_promises():
    (advice,) = problems_in("You gain the numb status", CAST)
    assert "{numb-2}" in advice and read("You gain the {numb-2} status") == "numb-2"
    (advice,) = problems_in("It burns (set Fire to 3)", CAST)
    examples = advice.partition("as in ")[2].partition(", or reword")[0].replace(" or", ",")
    assert read(f"It burns ({examples})") == "hurt-2, reduce alert by 1, scratch rope"


@pytest.mark.parametrize(
    "text", ["(scratch a tag)", "(scratch an item tag)", "{a-1}, or {a-2} if prone", "{numb-}"]
)
def test_a_choice_that_is_left_on_purpose_is_no_problem(text):
    assert (read(text), problems_in(text, CAST)) == ("asks", [])


def test_another_sheets_name_waits_until_the_consequence_is_taken():
    alone = Cast.named("Old Boar")
    assert read("A call (the Troll gets alert-2)", alone) == "the Troll: alert-2"
    assert read("Alarm goes up by 1", alone) == "raise Alarm by 1"
    assert read("A call (the Troll gets alert-2)") == "asks"


@pytest.mark.parametrize(
    ("prose", "words"),
    [
        ("{all/scared-2}", "scared-2 to every hero"),
        ("{foe/reduce/wounded-2}", "reduce wounded-2 on the foe"),
        ("{scratch/any}", "scratch a tag"),
        ("{odo/scared-2}", "scared-2 to odo"),
        ("{cloak/hood}", "cloak/hood"),
        ("[[Old Kiln]], [[kiln|the kiln]], [[Kiln#Roof]]", "Old Kiln, the kiln, Kiln > Roof"),
    ],
)
def test_a_prefix_is_shown_in_words(prose, words):
    assert unmarked(prose) == words


@pytest.mark.parametrize("bearer", ["hero", "all", "foe", "scene", "bea"])
@pytest.mark.parametrize("inside", ["sad-2", "reduce/calm-2", "scratch/axe"])
def test_an_exported_prefix_reads_the_same_in_words(bearer, inside):
    text = f"A blow ({{{bearer}/{inside}}})"
    if bearer != "bea" or "/" not in inside:
        assert read(spelled_out(text)) == read(text) != "asks"
