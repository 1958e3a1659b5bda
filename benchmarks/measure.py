"""The measurements. Each yields rows of (work, figures, result, relation, target)."""

import operator
import os
import platform
import resource
import shlex
import subprocess
import sys
import tempfile
from functools import partial
from timeit import timeit

from bench import Bench, medians, paired
from forecast import scene_forecast
from importing import stat_blocks
from library import library
from players import busy_link, players_pages
from tables import tables

from mistroll.games.mist.reading.cast import Cast, Member
from mistroll.games.mist.reading.reader import read_consequence

# The weakness marks Improve, so every roll edits a sheet as well as the journal.
ROLL = "quick Leap -H wren -c market-guard -t nimble -t slips -t athletic -s hastened-3"
BATCH_LINES = 2000
# A batch's roll, its label, and how many times as fast as a process a line it must be.
BATCHES = [(ROLL.replace("slips", "sling"), "no edit", 100), (ROLL, "edits", 50)]
RELATIONS = {"at most": operator.le, "at least": operator.ge}
# The median time of the slowest key of a line.
KEYS = """
import statistics, time
from mistroll.cli.console import new_console
from mistroll.cli.preview import Preview
line, rounds = "d wren h1 light fingers sling! slips jaws water +1", []
for _ in range(15):
    preview = Preview(new_console())
    preview.bar("")
    rounds.append([])
    for end in range(1, len(line) + 1):
        start = time.perf_counter()
        preview.menu(line[:end]), preview.bar(line[:end])
        rounds[-1].append(time.perf_counter() - start)
print(max(map(statistics.median, zip(*rounds))))
"""
D20_RATE = """
import time, d20
start = time.perf_counter()
for _ in range(50_000):
    d20.roll("2d6+3")
print(50_000 / (time.perf_counter() - start))
"""


def ms(*seconds):
    return " vs ".join(f"{each * 1000:.0f} ms" for each in seconds)


def one_roll(new):
    bench = new()
    bare, libraries, peer, as_json, card, tab = medians(
        41,
        bench.timer("python -c pass"),
        bench.timer("python -c 'import typer, yaml'"),
        bench.timer("roll 2d6+3"),
        bench.timer(f"mistroll {ROLL} --json"),
        bench.timer(f"mistroll {ROLL}", terminal=True),
        bench.timer(f"mistroll __complete {shlex.quote(f'mistroll {ROLL} -t ')} ''"),
    )
    yield "saved roll / Python alone", ms(as_json, bare), as_json / bare, None, None
    yield (
        "saved roll / importing libraries",
        ms(as_json, libraries),
        as_json / libraries,
        None,
        None,
    )
    yield "saved roll, --json / dice", ms(as_json, peer), as_json / peer, "at most", 1.15
    yield "saved roll, colour card / dice", ms(card, peer), card / peer, "at most", 1.4
    yield "one Tab / --json roll", ms(tab, as_json), tab / as_json, "at most", 1


def roll_against_release(new):
    """Each has a campaign of its own, so that neither reads what the other stored."""
    released = os.environ["RELEASED_MISTROLL"]
    ours = new()
    theirs = new(released)
    for form, options in (("--json", {}), ("", {"terminal": True})):
        now, then, ratio = paired(
            201,
            ours.timer(f"mistroll {ROLL} {form}", **options),
            theirs.timer(f"{released} {ROLL} {form}", **options),
        )
        yield f"saved roll, {form or 'colour card'} / 1.2", ms(now, then), ratio, "at most", 0.9


def in_a_scene(bench):
    """Three heroes against four foes."""
    bench.run("mistroll scene start drowned-chapel")
    bench.run("mistroll scene add mire-hound --count 2")
    return bench


def scene(new):
    inside, outside = medians(
        41, *(b.timer(f"mistroll {ROLL} --json") for b in (in_a_scene(new()), new()))
    )
    yield (
        "saved roll, scene of seven / no scene",
        ms(inside, outside),
        inside / outside,
        "at most",
        1.3,
    )


def keys(new):
    bench = in_a_scene(new())
    roll = medians(21, bench.timer(f"mistroll {ROLL} --json"))[0]
    printed = subprocess.check_output([sys.executable, "-c", KEYS], cwd=bench.folder, env=bench.env)
    slowest = float(printed)
    yield (
        "menu and bar after a key / roll",
        f"{slowest * 1000:.1f} ms vs {ms(roll)}",
        slowest / roll,
        "at most",
        0.1,
    )


def many_rolls(new):
    bench = new()
    peer, counting, streaming = medians(
        5,
        lambda: float(subprocess.check_output([sys.executable, "-c", D20_RATE])),
        bench.timer(f"mistroll {ROLL} --times 20000000"),
        bench.timer(f"mistroll {ROLL} --times 1000000 --each --json"),
    )
    for work, rate, target in (
        ("--times 20000000", 20e6 / counting, 100),
        ("--times --each --json", 1e6 / streaming, 2),
    ):
        yield f"{work} / d20", f"{rate:,.0f}/s vs {peer:,.0f}/s", rate / peer, "at least", target


def script(bench, lines, roll=ROLL):
    """No two lines are alike, so nothing is gained by remembering one."""
    rolls = (roll.replace("Leap", f"Leap-{n}") + f" -m {n % 5}\n" for n in range(lines))
    return bench.write(f"rolls-{lines}.txt", "".join(rolls))


def dry_batch(bench, program, roll, form):
    """Returns a timer for a dry run of BATCH_LINES rolls."""
    return bench.timer(f"{program} batch {script(bench, BATCH_LINES, roll)} --dry-run {form}")


def ms_a_line(seconds):
    return f"{seconds * 1000 / BATCH_LINES:.2f} ms"


def batch(new):
    bench = new()
    for roll, edits, target in BATCHES:
        for form in ("--json", ""):
            alone, together, ratio = paired(
                9,
                partial(
                    lambda line: medians(5, bench.timer(line))[0],
                    f"mistroll {roll} --dry-run {form}",
                ),
                dry_batch(bench, "mistroll", roll, form),
            )
            figures = f"{ms_a_line(together)} a line vs {ms(alone)}"
            work = f"dry batch, {edits}, {form or 'cards'} / processes"
            yield work, figures, ratio * BATCH_LINES, "at least", target


def batch_against_release(new):
    """The same batches as `batch` runs, in a campaign for each program."""
    released = os.environ["RELEASED_MISTROLL"]
    ours = new()
    theirs = new(released)
    for roll, edits, _ in BATCHES:
        for form in ("--json", ""):
            now, then, ratio = paired(
                9, dry_batch(ours, "mistroll", roll, form), dry_batch(theirs, released, roll, form)
            )
            figures = f"{ms_a_line(now)} vs {ms_a_line(then)} a line"
            yield f"dry batch, {edits}, {form or 'cards'} / 1.2", figures, ratio, "at most", 1


def memory(new):
    bench = new()
    for work, line in (
        ("--times", lambda scale: f"{ROLL} --times {10_000_000 * scale}"),
        ("--times --each", lambda scale: f"{ROLL} --times {200_000 * scale} --each --json"),
        ("batch", lambda scale: f"batch {script(bench, 1000 * scale)} --dry-run --json"),
        ("batch --rows", lambda scale: for_rows(bench, 2000 * scale)),
    ):
        small, large = (bench.run(f"mistroll {line(scale)}")[1] for scale in (1, 10))
        yield f"memory of {work}, MB", "at ten times the size", large, "at most", 100
        yield "  its growth", f"{large:.1f} MB vs {small:.1f} MB", large / small, "at most", 1.1


def for_rows(bench, count):
    table = "name,power\n" + "".join(f"npc {n},{n % 9 - 3}\n" for n in range(count))
    line = "'quick $name --no-hero -m $power'"
    return f"batch --rows {bench.write(f'{count}.csv', table)} -e {line} --dry-run --format csv"


def spreadsheet(new):
    bench = new()
    one, many = medians(
        3,
        bench.timer("mistroll quick npc --no-hero -m 1 --dry-run --format csv"),
        bench.timer(f"mistroll {for_rows(bench, 20_000)}"),
    )
    figures = f"{many / 20:.2f} ms a row vs {ms(one)}"
    yield "20,000 dry rows as CSV / processes", figures, one * 20_000 / many, "at least", 100


def journal(new):
    benches = new(), new()
    for bench, entries in zip(benches, (100_000, 10), strict=True):
        bench.run(f"mistroll {ROLL}")
        path = bench.folder / ".mistroll/journal.jsonl"
        line = path.read_bytes()
        with path.open("ab") as file:
            for number in range(1, entries):
                # Each line follows the one before, or they would look like a merge of many clones.
                copy = line.replace(b'"follows":0', b'"follows":%d' % number)
                file.write(copy.replace(b'"id":"', b'"id":"%d-' % number))
        # As after a pull, the first command replays the journal.
        bench.run("mistroll log --last 1")
    os.sync()  # Or the rolls would wait for all that to reach the disk.
    lines = {"a roll": ROLL, "undo": "undo", "log --last 10": "log --last 10"}
    times = medians(41, *(b.timer(f"mistroll {line}") for line in lines.values() for b in benches))
    for work, long, short in zip(lines, times[::2], times[1::2], strict=True):
        yield f"{work}, 100,000 entries / 10", ms(long, short), long / short, "at most", 1.2


def sheet_size(new):
    from timeit import timeit

    from mistroll.yamledit.reader import read_sheet

    def sheet(themes):
        theme = "  - name: theme {}\n    tags: [one, two, three]\n    weaknesses: [four]\n"
        return ("name: A\nthemes:\n" + "".join(map(theme.format, range(themes)))).encode()

    timers = (partial(timeit, partial(read_sheet, sheet(n)), number=100) for n in (40, 4))
    large, usual = medians(15, *timers)
    figures = f"{large * 10:.2f} ms vs {usual * 10:.2f} ms"
    yield "reading 40 themes / 4", figures, large / usual, "at most", 10


def growth(new):
    def listing(sheets):
        bench = new()
        for number in range(sheets):
            bench.write(f"sheets/foe-{number}.yaml", "tags: [claws]\nlimits: {harm: 3}\n")
        return bench.timer("mistroll list")

    def clearing(tags, joint):
        bench = new()
        names = joint.join(f"tag {number}" for number in range(tags))
        bench.write("cy.yaml", f"story: [{names}]\n" if "," in joint else f"story:{joint}{names}\n")
        return bench.timer("mistroll mark cy --clear-story --dry-run")

    for work, timer, size in (
        ("list, sheets", listing, 400),
        ("--clear-story, tags on a line", partial(clearing, joint=", "), 1000),
        ("--clear-story, a tag a line", partial(clearing, joint="\n- "), 1000),
    ):
        large, small = medians(5, timer(size * 10), timer(size))
        yield f"{work}, {size * 10:,} / {size:,}", ms(large, small), large / small, "at most", 11


def bombs(new):
    bench = new()
    aliases = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
    lines = [
        "show " + bench.write("large.yaml", "notes: " + "x" * 2_000_000),
        "show " + bench.write("deep.yaml", "tags: " + "[" * 500_000),
        "show " + bench.write("aliases.yaml", "\n".join(["a0: &a0 [x]", *aliases])),
        "import " + bench.write("large.json", " " * 21_000_000),
        "import " + bench.write("deep.json", '{"a":' * 900_000),
        "import " + bench.write("deep.toml", "a = " + "[" * 500_000),
        "import " + bench.write("dotted.toml", "a." * 400_000 + "a = 1"),
    ]
    limits = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (512 << 20, limits[1]))
    slowest = max(medians(3, *(bench.timer(f"mistroll {line}", status=1) for line in lines)))
    resource.setrlimit(resource.RLIMIT_AS, limits)
    yield "refusing a bomb, s", f"slowest of {len(lines)}, under 512 MB", slowest, "at most", 1


def reading_consequences(new):
    """The time of the reader alone, which a whole process would hide."""
    sentence = "It bites hard (wounded-2, and scratch lantern), and the Witch gets alert-1. "
    cast = Cast.named("Marsh Ogre")._replace(hero=Member("Ann", tags=["lantern"]))

    def timer(length):
        text = (sentence * length)[:length]
        return lambda: timeit(lambda: read_consequence(text, cast), number=1)

    long, short, ratio = paired(9, timer(10_000), timer(1_000))
    yield "reading 10,000 characters / 1,000", ms(long, short), ratio, "at most", 11


def main(word=""):
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}")
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        # A child's peak memory starts from ours, so `memory` goes before we have grown.
        for measure in (
            memory,
            one_roll,
            roll_against_release,
            scene,
            scene_forecast,
            keys,
            many_rolls,
            batch,
            batch_against_release,
            spreadsheet,
            journal,
            sheet_size,
            growth,
            library,
            tables,
            players_pages,
            busy_link,
            bombs,
            stat_blocks,
            reading_consequences,
        ):
            rows = measure(partial(Bench, folder)) if word in measure.__name__ else ()
            for work, figures, result, relation, target in rows:
                verdict = "no target"
                if relation:
                    holds = RELATIONS[relation](result, target)
                    missed |= not holds
                    verdict = f"{relation} {target}: {'ok' if holds else 'MISSED'}"
                print(f"{work:42} {result:8.2f}  {verdict:22} {figures}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
