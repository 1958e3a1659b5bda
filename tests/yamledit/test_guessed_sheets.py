"""A sheet that is written before reading the manual is read rightly, or its fault is named."""

import shlex

import pytest

FRAIL = "{name: frail, type: weakness}"


def power(player, line):
    return player(f"{line} --dice 3,4 --dry-run")["power"]


@pytest.mark.parametrize(
    ("typed", "invoked", "worth"),
    [
        (f"tags: [{FRAIL}]", "-t frail", -1),
        ("power_tags: [{tag: frail, Kind: Weakness Tag}]", "-t frail", -1),
        ("tags: [{name: frail, is_weakness: true}]", "-t frail", -1),
        ("tags: [{name: oar, weakness: false}]", "-t oar", 1),
        ("tags: [{name: +frail, type: weakness}]", "-t frail", 1),
        (f"weaknesses: [{FRAIL}]", "-t frail", -1),
        (f"story: [{FRAIL}]", "-t frail", -1),
        (f"themes: {{cook: [{FRAIL}]}}", "-t frail", -1),
        (f"kind: pc\nstory_themes: [{{name: mule, tags: [{FRAIL}]}}]", "-t frail", -1),
        ("tags: [{name: oar, type: power, helpful: true, scratched: false}]", "-t oar", 1),
        ("tags: [{name: oar, value: +1}]", "-t oar", 1),
        ("backpack: [{name: oar, type: weapon, quality: good}]", "-t oar", 1),
        ("statuses: [{name: odd, tier: 2, helpful: false}]", "-s odd", -2),
        ("statuses: [{name: odd, tier: 2, type: negative}]", "-s odd", -2),
        ("statuses: [{name: odd, value: 2, polarity: '+'}]", "-s odd", 2),
        ("statuses: {odd: {tier: 2, isPositive: no}}", "-s odd", -2),
        ("statuses: [{name: wounded-2, harmful: false}]", "-s wounded", 2),
        ("statuses: [{name: +odd, tier: 2, helpful: false}]", "-s odd", 2),
        ("type: hero\nstatuses: {wounded: 2}", "-s wounded", -2),
        ("tags: ['room-3']", "-t room", 1),
        ("backpack: [torch-2]", "-t torch", 1),
    ],
)
def test_a_side_is_followed_with_no_warning(bare, typed, invoked, worth):
    bare.write("cy", typed)
    assert bare("validate")["problems"] == []
    assert power(bare, f"quick -H cy {invoked}") == worth


THEME = f"themes: [{{name: cook, tags: [{FRAIL}, pan]}}]"
BURNED = "tags: [{name: oar, burned: yes}, ear]"
ODD = "statuses: [{name: odd, tier: 2, helpful: false}]"


@pytest.mark.parametrize(
    ("typed", "line", "edited"),
    [
        (BURNED, "mark cy --recover oar", BURNED.replace("yes", "no")),
        (BURNED, "mark cy --recover-all", BURNED.replace("yes", "no")),
        (BURNED.replace("yes", "no"), "quick -H cy -b oar", BURNED),
        (BURNED, "mark cy --scratch ear", f"{BURNED}\nscratched: [ear]"),
        (BURNED, "mark cy --remove oar", "tags: [ear]"),
        (BURNED, "mark cy --set tags-=oar", "tags: [ear]\nscratched: [oar]"),
        (
            f"{BURNED}\nscratched: [oar]",
            "mark cy --recover oar",
            BURNED.replace("yes", "no") + "\nscratched: []",
        ),
        (
            "themes:\n- name: cook\n  tags:\n  - name: pan\n    scratched: true  # alas",
            "mark cy --recover pan",
            "themes:\n- name: cook\n  tags:\n  - name: pan\n    scratched: false  # alas",
        ),
        (
            "themes: {cook: [{name: pan, scratched: true}]}",
            "theme improve cy cook --free --special x --reword pan=wok",
            "themes: {cook: {tags: [{name: wok, scratched: true}], specials: [x]}}",
        ),
        (THEME, "quick -H cy -t frail", THEME.replace("pan]", "pan], improve: 1")),
        (THEME, "mark cy --remove frail", THEME.replace(f"{FRAIL}, ", "")),
        (
            THEME,
            "theme improve cy cook --free --drop-weakness frail",
            THEME.replace(f"{FRAIL}, ", ""),
        ),
        (
            THEME,
            "theme improve cy cook --free --tag wok --reword frail=weak",
            THEME.replace("frail", "weak").replace("pan", "pan, wok"),
        ),
        (THEME, "mark cy --theme cook -t -shy", THEME.replace("pan]", "pan], weaknesses: [shy]")),
        (THEME, "mark cy --theme cook -t frail", THEME.replace("pan", "pan, frail")),
        (f"story: [{FRAIL}, ear]", "mark cy --scratch frail", "story: [ear]"),
        (ODD, "mark cy -s odd-2", ODD.replace("2", "[2, 3]")),
        (ODD, "mark cy --reduce odd", ODD.replace("2", "1")),
        (ODD, "mark cy --remove odd", "statuses: []"),
        (ODD, "mark cy -s +odd-1", "statuses: [{name: +odd, tier: [1, 2]}]"),
        ("story: [ear]", "mark cy -t room-3", 'story: [ear, "room-3"]'),
        ("story: 'room-3'", "mark cy -t ear", 'story: ["room-3", ear]'),
        ("story: room-3", "mark cy -t ear", "story: [room-3, ear]"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_what_is_played_is_edited_in_place_and_undone(bare, typed, line, edited, newline):
    before = f"name: Cy\n{typed}\n".replace("\n", newline)
    bare.write("cy", before.encode())
    bare(line)
    assert bare.read("cy") == f"name: Cy\n{edited}\n".replace("\n", newline)
    bare("undo")
    assert bare.read("cy") == before


def test_a_tag_that_says_it_is_scratched_cannot_be_invoked(bare):
    bare.write("cy", BURNED)
    assert "'oar' is scratched" in bare.refusal("quick -H cy -t oar")


def test_a_switch_that_is_shared_through_an_alias_is_not_edited(bare):
    bare.write("cy", "mine: &used {burned: true}\ntags: [{name: oar, <<: *used}]")
    assert "alias" in bare.refusal("mark cy --recover oar")


@pytest.mark.parametrize(
    ("line", "default"),
    [
        ("quick -H cy -c imp -t limp", -1),
        ("quick -H cy -c imp -t ear,limp", 0),
        ("q cy imp limp", -1),
        ("quick -H cy -t shy", 1),
        ("quick -H cy -t anvil", 1),
        ("quick -H cy -s tired", -2),
        ("quick -H cy -s tired-3", -3),
        ("quick -H cy --all-statuses", -2),
    ],
)
def test_an_unclear_side_is_asked_about_and_each_choice_settles_it(bare, line, default):
    bare.write(
        "cy",
        """\
        tags: [ear, {name: shy, value: -1}]
        backpack: [{name: anvil, type: weakness}]
        statuses: [{name: tired, tier: 2, effect: help}]
        """,
    )
    bare.write("imp", "kind: monster\ntags: [{name: limp, effect: help}]")
    line += " --dice 3,4 --dry-run"
    assert "help or hinder?" in bare.refusal(line)
    choices = bare.refusal(line).splitlines()[-2:]
    first, second = (bare(shlex.join(shlex.split(each)[1:]))["power"] for each in choices)
    assert first == bare(f"{line} --yes")["power"] == default != second


@pytest.mark.parametrize(
    ("invoked", "worth"),
    [
        ("-t enraged", -3),
        ("-s enraged", -3),
        ("--against enraged-3", -3),
        ("-t enraged -t fangs -s tired", -4),
        ("-t enraged -s -dark-4", -4),
        ("-t +enraged -s tired", 1),
        ("-t wounded", 2),
        ("-t caged", -1),
    ],
)
def test_a_tag_that_is_written_like_a_status_counts_as_one(bare, invoked, worth):
    bare.write("cy", "statuses: [tired-2]")
    bare.write("wolf", "kind: npc\ntags: [fangs, enraged-3, wounded 2, 'caged-3']")
    roll = bare(f"quick -H cy -c wolf {invoked} --dice 3,4")
    assert roll["power"] == sum(each["value"] for each in roll["factors"]) == worth


def test_a_tag_that_counts_as_a_status_cannot_be_burned(bare):
    bare.write("cy", "tags: [inspired-2]")
    assert "counts as a status" in bare.refusal("quick -H cy -b inspired")


@pytest.mark.parametrize(
    ("word", "kind"),
    [
        ("npc", "challenge"),
        ("monster", "challenge"),
        ("enemy", "challenge"),
        ("pc", "hero"),
        ("character", "hero"),
    ],
)
def test_a_kind_has_other_names(bare, word, kind):
    bare.write("cy", f"kind: {word.upper()}")
    bare(f"new {word} Bo")
    bare(f"new {word} Di --from cy")
    assert [bare(f"show {name}")["kind"] for name in ("cy", "bo", "di")] == [kind] * 3
    assert word in bare("schema")["allOf"][0]["then"]["properties"]["kind"]["enum"]


TWO = "{name: Imp, tags: [sly], limits: {harm: 2}}, {name: Orc, tags: [big]}"
FIRST_OF_TWO = "imp.yaml would have the lines 'name: Imp', 'tags: [sly]', 'limits: {harm: 2}'"


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("kind: pc\nhindering_tags: [mud]", "'weaknesses: [mud]'"),
        ("kind: npc\nhindering_tags: [mud]", "'tags: [mud]'"),
        ("kind: npc\nhelpfulTags: [{name: low wall}]", "'weaknesses: [low wall]'"),
        ("kind: scene\nhindering tags: mud, fog", "'tags: [-mud, -fog]'"),
        ("themes: [{name: cook, extra_tags: [pan]}]", "'tags: [pan]'"),
        ("kind: pc\nnegative_statuses: {odd: 2}", "'statuses: [-odd-2]'"),
        ("kind: pc\nflaws: [shy]", "'weaknesses: [shy]'"),
        ("type: monster\ntags: [fangs]", "'kind: challenge'"),
        ("tags: [{name: shy, positive: false}]", "'+shy' if it helps, or '-shy' if it hinders"),
        ("kind: npc\ntags: [{name: big, helpful: true}]", "'+big' if it hinders the heroes"),
        ("kind: npc\nstatuses: [{name: odd, tier: 2, type: hindering}]", "helps the heroes"),
        ("tags: [{name: angry, tier: 3}]", "'angry-3' in 'statuses'"),
        ("tags: [frail (weakness)]", "'-frail' if it hinders"),
        ("tags: [axe (scratched)]", "'scratched: [axe]'"),
        ("tags: [{name: axe, used: true}]", "'scratched: true'"),
        ("statuses: [{name: tired, tier: 2, active: false}]", "To end it, remove it"),
        ("limits: {harm: {tier: 4, current: 2}}", "'harm-2' in 'statuses'"),
        ("kind: pc\ntags_weakness: [shy]", "'weaknesses: [shy]'"),
        ("backpack: [-anvil]", "'-anvil' in 'story'"),
        ("weaknesses: [{name: shy, scratched: true}]", "never scratched"),
        ("statuses: [+odd-1, {name: odd, tier: 2, helpful: false}]", "both + and -"),
        (f"npcs: [{TWO}]", FIRST_OF_TWO),
        (f"kind: scene\nchallenges: [{TWO}]", FIRST_OF_TWO),
        ("Imp: {tags: [sly], limits: {harm: 2}}\nOrc: {tags: [big]}", FIRST_OF_TWO),
    ],
)
def test_a_sheet_that_is_not_read_whole_opens_with_the_line_to_write(bare, typed, said):
    bare.write("cy", typed)
    assert said in " ".join(bare.warning("show cy").split())


@pytest.mark.parametrize(
    ("typed", "lines"),
    [
        ("tags: {power: [axe], weakness: [slow]}", ["tags: [axe]", "weaknesses: [slow]"]),
        ("tags: {positive: axe, negative: slow}", ["tags: [axe]", "weaknesses: [slow]"]),
        ("tags: {axe: Her father's., oar: Ash wood.}", ["tags: [axe, oar]"]),
        ("tags: [ear, power: [axe], weakness: [slow]]", ["tags: [ear, axe]", "weaknesses: [slow]"]),
        ("tags: {nimble: +1, clumsy: -1}", ["tags: [nimble, -clumsy]"]),
        ("story: {helpful: [wind], hindering: [mud]}", ["story: [+wind, -mud]"]),
        ("statuses: {positive: [odd-1], negative: {wet: 2}}", ["statuses: [+odd-1, -wet-2]"]),
        ("statuses: [{bad: [{name: wet, tier: 2}]}]", ["statuses: [-wet-2]"]),
    ],
)
def test_a_grouped_list_is_refused_with_lines_that_are_read(bare, typed, lines):
    bare.write("cy", typed)
    assert [line.strip() for line in bare.refusal("show cy").splitlines()[1:]] == lines
    bare.write("cy", "\n".join(lines))
    assert bare("validate")["problems"] == []


def test_a_list_of_sheets_is_refused_with_the_first_as_a_file(bare):
    bare.write("cy", f"[{TWO}]")
    assert FIRST_OF_TWO in " ".join(bare.refusal("show cy").split())


@pytest.mark.parametrize(("key", "kind"), [("challenge", "challenge"), ("Character", "hero")])
def test_a_kind_that_is_used_as_the_key_of_the_name_is_pointed_out(play, key, kind):
    play.write("storm", f"{key}: Wild Storm\ntags: [wind]\n")
    told = " ".join(play.warning("quick storm.yaml -t wind").split())
    assert f"Write 'name: Wild Storm', and 'kind: {kind}'" in told
    play.write("storm", f"name: Storm\n{key}: of its own\ntags: [wind]\n")
    assert play.warning("quick storm.yaml -t wind") == ""


@pytest.mark.parametrize(
    ("line", "advice"),
    [("immune: [charm]", "'charm: immune'"), ("conditions: {bold: +2, sore: -1}", "-sore-1")],
)
def test_the_advice_on_a_guessed_key_keeps_all_that_it_said(play, line, advice):
    play.write("troll", f"limits: {{harm: 3}}\n{line}\n")
    assert advice in " ".join(play.text("validate troll").split())
