"""Tables as people write them give the right chances and text, or a refusal with the line."""

import pytest


def pipes(header, *rows):
    rule = "|".join("-" * (header.count("|") + 1))
    return "".join(f"| {line} |\n" for line in (header, rule, *rows))


ROAD = {"rats": "1/2", "orcs": "1/3", "a wyrm": "1/6"}
BELL = {"a": "1/4", "b": "1/2", "c": "1/4"}
EVEN = {"a": "1/2", "b": "1/2"}
THREE = {"a": "1/3", "b": "1/3", "c": "1/3"}
ODDS = [
    ("# T (d6)\n- 1-3: rats\n- 4-5: orcs\n- 6: a wyrm", ROAD),
    ("# T\n- 1–3. rats\n- 4–5. orcs\n- 6. a wyrm", ROAD),
    ("# T\n- **1-3** rats\n- **4-5:** orcs\n- **6**: a wyrm", ROAD),
    ("# T d6\n* (1-3) rats\n* 4 to 5 - orcs\n* 6+ — a wyrm", ROAD),
    ("# T\n- 1-3 rats\n- 4-5 orcs\n- 6 a wyrm", ROAD),
    ("# T\n1. a\n2-3. b\n4. c", BELL),
    ("# T\n- 2 rats\n- 1-3 orcs", {"2 rats": "1/2", "1-3 orcs": "1/2"}),
    ("# T (2d2)\n2. a\n3. b\n4. c", BELL),
    ("# T (2d2)\n- a\n- b\n- c", BELL),
    ("# T (d3)\n1. a\n1. b\n1. c", THREE),
    ("# T\n1. a\n  - x\n2. b\n  - y", {"a; x": "1/2", "b; y": "1/2"}),
    ("# T\n- a\n* b\n+ c", THREE),
    ("# T\n1. a\n2. b\n\nA note.\n\n3. c", THREE),
    ("# T\n- a %%x%%\n<!-- y -->\n- b <!-- z\n\n- z -->\n- %%old%%\n- c", THREE),
    ("%%\n# T\n- x\n%%\n<!--\n# T\n- y\n-->\n# T %%z%%\n%%z%%\n- a\n- b\n\n%% open\n- z", EVEN),
    ("# T\n| d2 | R |\n|-|-|\n| 1 | a %%x|y%% |\n<!-- | 2 | x | -->\n| 2 | b |", EVEN),
    ("```\n%%\n```\n# T\n- `%%` a\n- b 5%%", {"%% a": "1/2", "b 5%%": "1/2"}),
    (pipes("Ware", "a", "b"), EVEN),
    (pipes("", "a", "b"), EVEN),
    (pipes("", "**Ware**", "a", "b"), EVEN),
    (pipes("Ware (2d2)", "a", "b", "c"), BELL),
    ("Some prose.\n\n- a\n- b\n^wares", EVEN),
    ("# T\n- a ^a1b2c3\n- b ^x", EVEN),
    (pipes("d2 | R", "1 | a ^a1b2c3", "2 | b | ") + "^t", EVEN),
    (pipes("d2 | R", "1 | a", "d2 | R", "2 | b"), EVEN),
    (pipes("1-3 | 4-5 | 6", "rats | orcs | a wyrm"), ROAD),
    (pipes("2d2 | 2 | 3 | 4", "Mood | a | b | c"), BELL),
    (pipes("d2 + level | R", "1 | a", "2 | b", "3 | c"), EVEN),
    (pipes("d2 | R", "1 | a", "2 | b", "3+ | c"), EVEN),
    (pipes("d2 | R", r"1 | a\|b", "2 | –"), {"a|b": "1/2", "–": "1/2"}),
    (
        pipes("d2 | Gold | Silver | Item", "1 | – | 3 | ", "2 | 1,200 | - | a ring"),
        {"3 Silver": "1/2", "1,200 Gold; a ring": "1/2"},
    ),
    (
        pipes("d2 | Age | Who", "1 | 1-12 | a", "2 | 13-60 | b"),
        {"1-12; a": "1/2", "13-60; b": "1/2"},
    ),
    ("# T\n- [[lore#Elk|a]]\n- [[lore#Owl]]", {"a": "1/2", "lore > Owl": "1/2"}),
]


@pytest.mark.parametrize(("text", "odds"), ODDS)
def test_each_row_has_its_chance(bare, text, odds):
    bare.write("tables/t.md", text)
    assert bare("draw tables/t.md --odds")["odds"] == odds
    assert bare("validate")["problems"] == []


REGIONS = "Make a table for each"
REFUSED = [
    ("# T (d6)\n- a\n- b", 2, "2 rows, but d6 has 6 totals"),
    ("# T (d6)\n- 1-3: a\n- 5-6: b", 3, "no row for 4"),
    ("# T (2d2)\n1. a\n2. b\n3. c", 4, "no row for 4"),
    ("# T (d2)\n1. a\n2. b\n3. c", 4, "row for 3, which d2 cannot roll"),
    ("# T\n- 1-2: a\n- 3: b\n- c", 4, "never drawn"),
    ("%%\nx\n%%\n# T\n- 1-2: a\n<!-- x -->\n- 2-3: b", 7, "line 5 is for 2"),
    (pipes("d6 | R", "1-4 | a", "5-8 | b"), 4, "row for 8"),
    (pipes("d8 | R", "1-4 | a", "5-6 | b"), 4, "no row for 7, 8"),
    (pipes("d2 | R", "1 | a", "2 | grey|green"), 4, "more cells"),
    (pipes("R", "a", "grey|green"), 4, "more cells"),
    (pipes("d1 | R | S", "1 | [[Marta|her]]"), 3, "cuts in two"),
    (pipes("# | R", "1 | a", "2 | b") + "\n| 3 | c |", 6, "blank line"),
    (pipes("Fen | Hill | R", "1-3 | 1 | a", "4-6 | 2-6 | b"), 1, REGIONS),
    (pipes("R | Fen | Hill", "a | 1-3 | –", "b | 4-6 | 1-8"), 1, REGIONS),
    (pipes("d2 | d4 | d6 | R", "1 | 1-2 | 1-3 | a", "2 | 3-4 | 4-6 | b"), 1, REGIONS),
    (pipes("Fen | Hill | R", "– | 1-2 | a", "– | 3 | b", "1-6 | 4-6 | c"), 1, REGIONS),
]


@pytest.mark.parametrize(("text", "line", "cause"), REFUSED)
def test_a_table_that_is_not_understood_is_refused(bare, text, line, cause):
    bare.write("tables/t.md", text)
    bare.write("tables/outer.md", "- [[t]]")
    status, report, _ = bare.attempt("validate")
    assert status == 1
    refusals = [bare.refusal(f"draw {each}") for each in ("tables/t.md", "outer")]
    refusals.append(bare.refusal("draw tables/t.md --odds"))
    for message in (report, *refusals):
        assert f"t.md:{line}: " in message
        assert cause in " ".join(message.split())


def test_a_modifier_reaches_the_rows_beyond_the_die(bare):
    bare.write("tables/t.md", "# T (d2)\n1. a\n2. b\n3. c")
    assert bare("draw t/t -m 1 --odds")["odds"] == {"b": "1/2", "c": "1/2"}


def test_numbers_that_fit_no_single_die_need_one_named(bare):
    bare.write("tables/t.md", "# T\n2. a\n3. b\n4. c")
    assert "t.md:2: 'T' cannot be rolled" in bare.refusal("draw t/t")
    assert bare.attempt("validate")[0] == 0


def test_66_items_are_equally_likely(bare):
    bare.write("tables/t.md", "".join(f"- item {n}\n" for n in range(66)))
    assert list(bare("draw t/t --odds")["odds"].values()) == ["1/66"] * 66


def test_lists_with_ids_are_kept_apart(bare):
    bare.write("tables/t.md", "# Gems\n- opal\n^one\n\n- tin\n- lead\n\n^metals\n")
    assert bare("draw gems --odds")["odds"].keys() == {"opal"}
    assert bare("draw metals --odds")["odds"].keys() == {"tin", "lead"}


@pytest.mark.parametrize("link", ["[[#{}]]", "[[t#{}|see]]", "[see](#{})", "[[other#{}]]"])
def test_a_list_of_contents_is_no_table(bare, link):
    sections = "# Elk\n- a\n# Notes\nProse.\n"
    bare.write("tables/other.md", sections)
    bare.write(
        "tables/t.md", f"# Top\n- {link.format('Elk')}\n- {link.format('Notes')}\n{sections}"
    )
    assert "t/top" not in bare.text("draw")
    assert bare("validate")["problems"] == []


def test_a_list_of_links_to_tables_is_a_table(bare):
    bare.write("tables/t.md", "# Top\n- [[#Elk]]\n- [[#Owl]]\n# Elk\n- a\n# Owl\n- b\n")
    assert bare("draw top --dice 2,1")["text"] == "b"


@pytest.fixture
def gems(bare):
    table = pipes("d2 | Gem | Cut", "1 | opal | round", "2 | jet | flat")
    bare.write("tables/my gems.md", f"# Stones\n{table.rstrip()} ^gems\n# Ore\n- tin\n- lead\n")
    return bare


@pytest.mark.parametrize("form", ["- {}", pipes("d1 | R", "1 | {}")])
@pytest.mark.parametrize(
    ("code", "dice", "text"),
    [
        ("`dice: 2[[ore]]`", ",1,2", "tin, lead"),
        ("`dice: 2d[[ore]]`", ",2,2", "lead, lead"),
        ("`dice: 1d4+1 [[ore]]`", ",2,1,2,1", "tin, lead, tin"),
        ("`dice: [](my%20gems.md#^gems)`", ",2", "jet; flat"),
        (r"`dice: [[my gems^gems]]\|Cut\|nodice`", ",1", "round"),
        (r"`dice: [[ore]]\|noform`", ",1", "tin"),
        (r"`dice-mod: 2d6\|text(some)\|render` eels", ",2,2", "4 eels"),
        (r"`dice+: d6\|signed`", ",2", "+2"),
        (r"`dice: d6/2\|ceil`", ",3", "2"),
        ("![[my gems#^gems]]", ",1", "opal; round"),
        (r"Ask [[Old Marta\|the *ferrywoman*]]", "", "Ask the ferrywoman"),
        ("At [[places/Gull Rock]] ^a1b2c3", "", "At Gull Rock"),
    ],
)
def test_codes_and_links(gems, form, code, dice, text):
    gems.write("tables/t.md", form.format(code))
    assert gems.attempt(f"draw tables/t.md --dice 1{dice} --get text") == (0, f"{text}\n", "")
    assert gems("validate")["problems"] == []


@pytest.mark.parametrize(
    "code",
    ["`dice: #npc`", "`dice: [[nowhere]]`", "`dice: [[ore]]|lookup=d4`", "[[t#^lost]]", "[[2d6+]]"],
)
def test_any_other_code_gets_a_warning(gems, code):
    gems.write("tables/t.md", f"- {code}")
    status, out, err = gems.attempt("draw tables/t.md --get text")
    assert (status, out) == (0, f"{code}\n")
    assert f"t.md:1: {code} is not rolled" in err
    status, report, _ = gems.attempt("validate")
    assert status == 0
    assert "is not rolled" in report


def test_a_template_warns_of_a_code_too(gems):
    gems.write("miner", "name: Miner\ntemplate: true\nnotes: 'Has `dice: #npc`'\nlimits: {harm: 2}")
    assert gems.warning("new challenge Bo --from miner").count("is not rolled") == 1


def test_too_many_draws_of_one_code_are_refused(gems):
    gems.write("tables/t.md", "- `dice: 999999999[[ore]]`")
    assert "10,000 nested" in gems.refusal("draw tables/t.md")


def test_mixed_columns_are_joined_as_a_row_is(bare):
    bare.write("tables/t.md", pipes("d2 | Gold | Silver", "1 | – | [[d4]]", "2 | 5 | –"))
    assert bare("draw tables/t.md --mix --dice 1,1,3")["text"] == "3 Silver"
    assert bare("draw tables/t.md --column gold --dice 2")["text"] == "5"
