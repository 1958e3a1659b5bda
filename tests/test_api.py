"""The names that `mistroll` offers to programs."""

import ast
import json
import re
import runpy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import UnionType
from typing import Union, get_args, get_origin

import pytest
from examples import DOCS

import mistroll
from mistroll import Campaign, Refusal, render, roll, run
from mistroll.catalog import SECTIONS
from mistroll.cli.embedding import NOT_PLAY
from mistroll.engine.registry import all_commands, command_at

EXPORTED = """
    Campaign Refusal render roll run
    ActionResult ActivityResult Board CheckResult CombatResult Counts Defaults DistractResult
    Declined Deleted Outlook Preview Withdrawn
    Proposal Renamed Seat
    DrawResult ExertResult FactionResult ForecastResult GrowthResult HazardResult InitiativeResult
    ImportResult
    InspireResult InvokeResult Listing MagicResult MapTagResult MarkResult NotationResult Note Odds
    OddsTable PrayerResult PushResult ReactionResult Recap Report ResetResult RestResult RoundResult
    SacrificeResult SceneResult Session SkillResult SpellResult SpendResult StanceResult Started
    Statistics StepResult SufferResult ThreatResult Undone Validation Written SceneForecast
""".split()  # noqa: SIM905
UNIONS = (Union, UnionType)
# Played in this order, each as a command line and as a call.
EVENING = [
    ("session One", lambda t: t.session("One")),
    ("use -H wren", lambda t: t.use(hero="wren")),
    ("new challenge Rat --limit harm=2", lambda t: t.new("challenge", "Rat", limits=["harm=2"])),
    ("show wren", lambda t: t.show("wren")),
    ("show", lambda t: t.show()),
    ("list", lambda t: t.list()),
    ("validate", lambda t: t.validate()),
    ("schema", lambda t: t.schema()),
    ("export market-guard", lambda t: t.export("market-guard")),
    ("import guard.json -o more", lambda t: t.import_("guard.json", output="more")),
    ("odds", lambda t: t.mist.odds()),
    (
        "forecast -c rat --limit harm --suffer hurt-2",
        lambda t: t.mist.forecast(challenges=["rat"], limit="harm", suffer="hurt-2"),
    ),
    ("scene start drowned-chapel", lambda t: t.scene.start("drowned-chapel")),
    ("scene add rat", lambda t: t.scene.add(["rat"])),
    ("scene drop rat", lambda t: t.scene.drop(["rat"])),
    ("threat market-guard cudgel", lambda t: t.mist.threat("market-guard", "cudgel")),
    ("scene", lambda t: t.scene.board()),
    ("quick -H wren --odds", lambda t: t.mist.quick.odds(hero="wren")),
    ("quick -H wren --times 50 --seed 3", lambda t: t.mist.quick.counts(50, hero="wren", seed=3)),
    ("simple -H wren", lambda t: t.mist.simple(hero="wren")),
    ("trade -H wren --seed 2", lambda t: t.mist.trade(hero="wren", seed=2)),
    (
        "quick Run -H wren --with maelis --dice 2,3",
        lambda t: t.mist.quick("Run", hero="wren", allies=["maelis"], dice=[2, 3]),
    ),
    ("amend -t nimble", lambda t: t.amend(tags=["nimble"])),
    ("reaction -H wren --dice 5,5", lambda t: t.mist.reaction(hero="wren", dice=[5, 5])),
    ("suffer -H wren -s cut-3", lambda t: t.mist.suffer(hero="wren", statuses=["cut-3"])),
    (
        "detailed -H wren -c market-guard -t sling --dice 5,5",
        lambda t: t.mist.detailed(
            hero="wren", challenges=["market-guard"], tags=["sling"], dice=[5, 5]
        ),
    ),
    ("push -H wren", lambda t: t.mist.push(hero="wren")),
    ("spend -H wren -s hurt-1", lambda t: t.mist.spend(hero="wren", statuses=["hurt-1"])),
    ("undo -H wren", lambda t: t.undo(hero="wren")),
    (
        "sacrifice -H wren --level painful --dice 5,5",
        lambda t: t.mist.sacrifice(hero="wren", level="painful", dice=[5, 5]),
    ),
    ("scene end", lambda t: t.scene.end()),
    ("camp start", lambda t: t.camp.start()),
    ("camp", lambda t: t.camp.board()),
    ("camp rest wren", lambda t: t.camp.rest(hero="wren")),
    ("camp reflect halvard cook", lambda t: t.camp.reflect("halvard", "cook")),
    ("camp end", lambda t: t.camp.end()),
    (
        "mark wren --set 'themes.honest face.improve=3'",
        lambda t: t.mist.mark(["wren"], set=["themes.honest face.improve=3"]),
    ),
    (
        "theme improve wren honest -t grin",
        lambda t: t.theme.improve("wren", "honest", tags=["grin"]),
    ),
    ("theme add maelis tar -w rum", lambda t: t.theme.add("maelis", "tar", weaknesses=["rum"])),
    (
        "theme evolve wren honest envoy --free",
        lambda t: t.theme.evolve("wren", "honest", "envoy", free=True),
    ),
    (
        "theme replace wren thief spy -w sly --free",
        lambda t: t.theme.replace("wren", "thief", "spy", weaknesses=["sly"], free=True),
    ),
    ("note Hush --secret", lambda t: t.note("Hush", secret=True)),
    ("draw twists --seed 3 --log", lambda t: t.draw("twists", seed=3, log=True)),
    ("recap", lambda t: t.recap()),
    ("use -H hedda -c toll-bridge", lambda t: t.use(hero="hedda", challenges=["toll-bridge"])),
    (
        "ladder distract -H quill --enemy hound --seed 1",
        lambda t: t.ladder.distract(hero="quill", enemy="hound", seed=1),
    ),
    ("ladder combat --enemy brute --dice 8", lambda t: t.ladder.combat(enemy="brute", dice=[8])),
    ("ladder skill --seed 1", lambda t: t.ladder.skill(seed=1)),
    ("ladder hazard --seed 1", lambda t: t.ladder.hazard(seed=1)),
    ("ladder magic -H anselm --seed 1", lambda t: t.ladder.magic(hero="anselm", seed=1)),
    ("ladder pray -H anselm", lambda t: t.ladder.pray(hero="anselm")),
    ("ladder round", lambda t: t.ladder.round()),
    ("ladder step up", lambda t: t.ladder.step("up")),
    ("use -H ysolde", lambda t: t.use(hero="ysolde")),
    ("forts initiative --seed 1", lambda t: t.forts.initiative(seed=1)),
    ("forts spell --effects 1 --seed 1", lambda t: t.forts.spell(effects=1, seed=1)),
    ("forts exert --con 1", lambda t: t.forts.exert(con=1)),
    ("forts rest", lambda t: t.forts.rest()),
    ("forts inspire --ally corvin", lambda t: t.forts.inspire(allies=["corvin"])),
    ("use -H ravi --map salt", lambda t: t.use(hero="ravi", map="salt")),
    (
        "overworld check --attribute deft --seed 1",
        lambda t: t.overworld.check(attribute="deft", seed=1),
    ),
    ("overworld tag ford", lambda t: t.overworld.tag("ford")),
    ("overworld invoke curfew", lambda t: t.overworld.invoke("curfew")),
    ("overworld faction abbey ally", lambda t: t.overworld.faction("abbey", "ally")),
    ("overworld stance all", lambda t: t.overworld.stance("all")),
    ("overworld reset", lambda t: t.overworld.reset()),
    ("rename weir-keeper Warden", lambda t: t.rename("weir-keeper", "Warden")),
    ("delete warden --force", lambda t: t.delete("warden", force=True)),
]


@pytest.fixture
def table(bare):
    return Campaign.create(bare.folder)


def timeless(result):
    return json.loads(re.sub(r'"time": "[^"]*"', '"time": ""', json.dumps(result)))


def test_the_exported_names_are_pinned_and_type_checkers_see_the_same():
    assert mistroll.__all__ == sorted(EXPORTED)
    imports = ast.walk(ast.parse(Path(mistroll.__file__).read_text("utf-8")))
    assert {n.asname for n in imports if isinstance(n, ast.alias)} - {None} == set(EXPORTED)
    assert all(getattr(mistroll, name) for name in EXPORTED)


def test_every_result_type_is_exported():
    methods = [command_at(path) for path in list(all_commands())]
    types = [each.result_type for each in methods if each]
    types = [t for e in types for t in (get_args(e) if get_origin(e) in UNIONS else [e])]
    assert {each.__name__ for each in types} - {"dict", "Iterator"} <= set(EXPORTED)


def test_importing_the_package_loads_nothing_else():
    code = "import sys; had = set(sys.modules); import mistroll; print(*set(sys.modules) - had)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["mistroll"]


def test_methods_and_run_return_what_their_commands_print_and_print_nothing(bare):
    bare("init .")
    by_call, by_line = (Campaign.create(bare.folder.parent / name) for name in ("call", "line"))
    for folder in (bare.folder, bare.folder.parent / "call"):
        (folder / "guard.json").write_text(json.dumps(by_call.export("market-guard")))
    for line, call in EVENING:
        returned = call(by_call)
        if line.split()[0] not in NOT_PLAY:
            ran = run(by_line, line)
            assert line.split()[0] in ("list", "validate") or timeless(ran) == timeless(returned)
            assert render(ran, "markdown").strip(), line
        assert bare.printed() == ("", ""), line
        assert json.loads(json.dumps(returned)) == returned, line
        assert timeless(returned) == timeless(bare(line)), line
    for form in ("text", "markdown"):
        assert "Ysolde" in render(by_call.recap(), form) and "Ysolde" in render(by_call.log(), form)
    assert timeless(by_call.log(last=5)) == timeless(bare.lines("log --last 5"))
    assert run(by_call, "log -n 5")["entries"] == by_call.log(last=5)
    assert roll("4d6kh3", seed=4) == run(by_line, "roll 4d6kh3 --seed 4")
    assert roll("4d6kh3", seed=4) == bare("roll 4d6kh3 --seed 4")


def test_that_evening_has_every_command():
    others = {*SECTIONS["Short forms"], "log", "roll", "init", "play", "batch"}
    others |= {*SECTIONS["Players"]}  # test_seats.py has these.
    for path in set(all_commands()) - others - {"completions"}:
        assert any(f"{line} ".startswith(f"{path} ") for line, _ in EVENING), path


@pytest.mark.parametrize("line", ["q wren nimble --odds", "show wren", "recap", "log", "list"])
def test_text_is_what_the_command_shows(table, bare, line):
    table.mist.quick(hero="wren")
    assert render(run(table, line)) == bare.text(line)


def test_markdown_keeps_a_players_text_as_text(table):
    text = render(run(table, "d wren nimble 5,5 : *so* <b>[bold](x)"), "markdown")
    assert r"\*so\* \<b\>\[bold\](x)" in text and "- `mistroll push -H wren`\n" in text
    with pytest.raises(Refusal) as refused:
        run(table, "show <b>_x_")
    assert r"\<b\>\_x\_" in render(refused.value, "markdown")


def test_warnings_come_with_the_result_and_to_whoever_listens(table, bare):
    bare.write("sheets/odo", "name: Odo\nkind: hero\ntgas: [quiet]\n")
    heard = []
    table = Campaign(bare.folder, warn=heard.extend)
    assert "tgas" in table.show("odo")["warnings"][0]
    assert "tgas" in table.mist.quick(hero="odo")["warnings"][0]
    with pytest.raises(Refusal):
        table.mist.spend(hero="odo", statuses=["hurt-6"])
    assert len(heard) == 3 and bare.printed() == ("", "")


def test_the_command_lines_variables_are_ignored(table, bare, monkeypatch):
    monkeypatch.setenv("MISTROLL_HERO", "wren")
    monkeypatch.setenv("MISTROLL_CAMPAIGN", str(bare.folder / "nowhere"))
    assert Campaign(bare.folder).mist.quick()["hero"] is None
    assert run(Campaign(bare.folder), "quick")["hero"] is None
    assert run(Campaign(bare.folder, hero="halvard"), "q")["hero"] == "Halvard"


def test_a_seed_repeats_the_dice(table, bare):
    def dice():
        seeded = Campaign(bare.folder, seed=7).dry_run()
        return [seeded.mist.quick()["dice"] for _ in range(6)]

    assert dice() == dice() and table.log() == []


def test_a_folder_that_is_no_campaign_is_refused(bare):
    with pytest.raises(Refusal, match=r"Campaign\.create"):
        Campaign(bare.folder)


@pytest.mark.parametrize("name", ["../spy.yaml", "../absent", "sheets/../../spy.yaml", "{}", "~/x"])
@pytest.mark.parametrize(
    "line",
    [
        "show {}",
        "quick -H {}",
        "mark {} -s cut-1",
        "use --with {}",
        "validate {}",
        "scene start X -c {}",
        "new hero X --from {}",
        "new hero X -o {}",
        "new scene X -H {}",
        "log -H {}",
    ],
)
def test_a_name_cannot_lead_out_of_the_campaign(table, bare, line, name):
    spy = bare.write("../spy.yaml", "kind: hero\nname: Spy\n").resolve()
    before = bare.files()
    with pytest.raises(Refusal, match="leads out of"):
        run(table, line.format(f"'{name.format(spy.as_posix())}'"))
    assert bare.files() == before


def test_nor_can_another_sheet_a_default_an_import_or_a_dry_run(table, bare):
    bare.write("../band.yaml", "kind: fellowship\nname: Band\ntags: [hidden]\n")
    bare.write("sheets/odo", "kind: hero\nname: Odo\nfellowship: ../../band.yaml\n")
    bare("use --with ../band.yaml")
    for attempt in (
        lambda: table.mist.quick(hero="wren"),
        lambda: table.import_("../band.yaml"),
        lambda: table.init("../other"),
        lambda: table.dry_run().show("../band.yaml"),
    ):
        with pytest.raises(Refusal, match="leads out of"):
            attempt()
    table.use(clear=True)
    assert "leads out of" in table.mist.quick(hero="odo")["warnings"][0]
    assert Campaign(bare.folder, confined=False).show("../band.yaml")["name"] == "Band"


@pytest.mark.unix("symbolic links for every user")
def test_nor_can_a_link(table, bare):
    spy = bare.write("../away/spy.yaml", "kind: hero\nname: Secret Agent\n")
    (bare.folder / "sheets/spy.yaml").symlink_to(spy)
    (bare.folder / "out").symlink_to(spy.parent)
    for line in ("show spy", "show out/spy.yaml", "new hero X -o out/"):
        with pytest.raises(Refusal, match="leads out of"):
            run(table, line)
    with pytest.raises(Refusal, match="No sheet"):
        table.show("secret agent")
    assert "Secret" not in json.dumps(table.list())


@pytest.mark.parametrize(
    "line",
    [
        *NOT_PLAY,
        *("", "ladder", "help", "q --help", "q 'open", "note \0", "note " + "x" * 10_000),
        *("b --watch", "new hero --ask", "q --times 2 --each", "recap --format html"),
    ],
    ids=lambda line: repr(line[:20]),
)
def test_run_refuses_what_is_not_play(table, bare, line):
    with pytest.raises(Refusal) as refused:
        run(table, line)
    assert refused.value.code == "usage" and bare.printed() == ("", "")


@pytest.mark.parametrize("shared", [True, False])
def test_ten_threads_keep_ten_updates(table, bare, shared):
    def mark(number):
        run(table if shared else Campaign(bare.folder), f"mark wren -s -ache{'x' * number}-1")

    with ThreadPoolExecutor(10) as pool:
        list(pool.map(mark, range(10)))
    assert len(table.show("wren")["statuses"]) == len(table.log()) == 10


def test_the_manuals_examples_run(bare):
    blocks = re.findall(r"(?s)```python\n(.*?)```", (DOCS / "python.md").read_text("utf-8"))
    names = runpy.run_path(str(bare.write("examples.py", "\n".join(blocks))))
    assert names["answer"](names["table"], "hello") is None
    assert bare.printed() == ("", "")
