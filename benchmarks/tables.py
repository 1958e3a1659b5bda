"""A draw among many files of tables, and what those files cost an ordinary roll."""

from bench import paired

ROLL = "mistroll quick -H wren -c market-guard -t nimble --json"


def tables(new):
    empty = new()
    full = new()
    (full.folder / "tables").mkdir()
    rows = "".join(f"| **{n}** | A find numbered {n} | [[2d6]] *coins* |\n" for n in range(1, 21))
    for n in range(200):
        pipe = f"## Finds {n}\n\n| d20 | Find | Worth |\n|---|---|---|\n{rows}"
        full.write(f"tables/set-{n}.md", f"{pipe}\n## Names {n}\n\n" + "- A name\n" * 20)
    for work, line, target in (
        ("draw among 200 files / roll", "mistroll draw finds 150 --json", 6),
        ("roll: 200 files of tables / none", ROLL, 1.1),
    ):
        one, other, ratio = paired(9, full.timer(line), empty.timer(ROLL))
        yield work, f"{one * 1000:.0f} ms vs {other * 1000:.0f} ms", ratio, "at most", target
