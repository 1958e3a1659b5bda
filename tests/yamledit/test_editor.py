import re
from random import Random

import pytest
import yaml

from mistroll.model.sheet import Origin
from mistroll.yamledit.editor import edit, same
from mistroll.yamledit.reader import read_sheet
from mistroll.yamledit.splices import Source

NAMES = [
    "rope",
    "no",
    "010",
    "fox's eye",
    "salt, flour",
    "a: b",
    "#1",
    "épée",
    "[x]",
    "-odd",
    "🦊 paw",
]
STATUSES = ["hurt", "tired", "on fire", "água"]


class Typist:
    """Types sheets in many styles, as blocks of lines by top-level key."""

    def __init__(self, random):
        self.random = random
        self.comments = 0

    def comment(self):
        self.comments += 1
        return f"{self.random.choice([' ', '   '])}# note {self.comments}" * (
            self.random.random() < 0.35
        )

    def scalar(self, text):
        styles = ['"' + text + '"', "'" + text.replace("'", "''") + "'"]
        return self.random.choice(styles + [text] * 3 * bool(re.fullmatch(r"\w[\w '-]*", text)))

    def listing(self, key, items, indent=""):
        items = list(map(self.scalar, items))
        inner = indent + " " * self.random.choice([0, 2, 3, 5])
        head = f"{indent}{key}:"
        style = self.random.choice(["flow", "lines", "block", "commas"])
        if not items:
            return [head + self.random.choice(["", " []", " [ ]", " ~", " none"]) + self.comment()]
        if self.random.random() < 0.3 and all(each[0] not in "'\"" for each in items):
            return self.loosely(head, items, inner, tiered=key == "statuses")
        if style == "block":
            gap = " " * self.random.choice([1, 1, 3])
            return [
                head + self.comment(),
                *(f"{inner}-{gap}{each}{self.comment()}" for each in items),
            ]
        if style == "lines":
            ends = [","] * (len(items) - 1) + [self.random.choice([",", ""])]
            rows = [
                f"{inner} {each}{end}{self.comment()}"
                for each, end in zip(items, ends, strict=True)
            ]
            return [f"{head} [{self.comment()}", *rows, f"{indent} ]"]
        if style == "commas" and all(each[0] not in "'\"" for each in items):
            return [f"{head} {', '.join(items)}{self.comment()}"]
        return [f"{head} [{self.random.choice([', ', ',', ' , ']).join(items)}]{self.comment()}"]

    def loosely(self, head, items, inner, tiered):
        """The ways that are YAML only by chance."""
        joint = self.random.choice(["; ", "、", "，"])
        ways = [
            [f"{head} {joint.join(items)}{self.comment()}"],
            [f"{head} |{self.comment()}", *(f"{inner} {each}" for each in items)],
            [head, *(f"{inner}- • {each}{self.comment()}" for each in items)],
        ]
        if tiered:
            ways.append([head, f"{inner}- {', '.join(items)}{self.comment()}"])
            ways.append([f"{head} {' '.join(items)}{self.comment()}"])
        else:
            rows = ([f"{inner}- name: {each}", f"{inner}  description: x"] for each in items)
            ways.append([head, *(row for pair in rows for row in pair)])
        return self.random.choice(ways)

    def statuses(self):
        names = self.random.sample(STATUSES, self.random.randrange(4))
        tracks = {
            name: sorted(self.random.sample(range(1, 7), self.random.randint(1, 2)))
            for name in names
        }
        pairs = [f"{name}: {marks if marks[1:] else marks[0]}" for name, marks in tracks.items()]
        style = (
            self.random.choice(["names", "names", "block", "flow", "items"]) if names else "names"
        )
        if style == "names":
            joint = self.random.choice("- ")
            return self.listing("statuses", [f"{n}{joint}{m}" for n in tracks for m in tracks[n]])
        if style == "flow":
            return [f"statuses: {{{', '.join(pairs)}}}{self.comment()}"]
        return [
            "statuses:",
            *(f"  {'- ' * (style == 'items')}{pair}{self.comment()}" for pair in pairs),
        ]

    def themes(self):
        lines = ["themes:"]
        dash = self.random.choice(["- ", "  - ", "    -   "])
        for name in ("cook", "thief"):
            improve = self.random.choice(["", "improve: 1", "improve: '2'", "improve:"])
            if self.random.random() < 0.3:
                lines.append(f"{dash}{{name: {name}, tags: [pan], {improve} }}{self.comment()}")
                continue
            indent = " " * len(dash)
            lines += [
                f"{dash}name: {name}{self.comment()}",
                *self.listing("tags", self.some(), indent),
            ]
            lines += [indent + improve + self.comment()] if improve else []
            lines += self.random.choice([[], [f"{indent}quest: |", f"{indent}  Far # away", ""]])
        return lines

    def some(self):
        return self.random.sample(NAMES, self.random.randrange(4))

    def sheet(self):
        blocks = {key: self.listing(key, self.some()) for key in ("story", "scratched", "backpack")}
        blocks |= {
            "statuses": self.statuses(),
            "mine": ["mine:   {a:  1}"],
            "notes": ["notes: >", "  Hm."],
        }
        keys = self.random.sample(sorted(blocks), self.random.randrange(len(blocks) + 1))
        blocks["themes"] = self.themes()
        keys.insert(self.random.randint(0, len(keys)), "themes")
        return {
            key: blocks[key] + self.random.choice([[], [""], [self.comment().strip()]])
            for key in keys
        }


def random_change(random):
    name = random.choice(NAMES)
    status = random.choice(STATUSES)
    theme = random.choice(["cook", "thief"])
    marks = sorted(random.sample(range(1, 7), random.randint(1, 3)))
    track = {"name": status, "sign": random.choice(["", "+", "-"]), "marks": marks}
    return random.choice(
        [
            (
                (random.choice(["story", "scratched", "backpack"]), name),
                random.choice([[name], None]),
            ),
            (("statuses", status), random.choice([track, track, None])),
            (("themes", theme, "tags", name), random.choice([[name], None])),
            (("themes", theme, random.choice(["improve", "improvements"])), random.randrange(4)),
        ]
    )


@pytest.mark.parametrize("seed", range(40))
def test_an_edit_changes_its_entry_and_nothing_else(seed):
    random = Random(seed)
    for _ in range(12):
        blocks = Typist(random).sheet()
        newline = random.choice(["\n", "\r\n"])
        text = newline.join(line for lines in blocks.values() for line in lines) + random.choice(
            ["", newline]
        )
        reading = read_sheet(text.encode())
        touched = set()
        # The only warning is the right one for `-odd` in a backpack.
        assert all("counts as helpful" in each.message for each in reading.problems)
        wanted = reading.model(Origin("", "", ""), reading.data)
        for _ in range(6):
            entry, value = random_change(random)
            before = reading.text.content
            reading, splices = edit(reading, [(entry, value)])
            wanted = wanted.changed(entry, value)
            after = reading.text.content
            touched.add(entry[0])
            assert same(read_sheet(after.encode()).data, wanted.data)
            assert isinstance(yaml.safe_load(after), dict)
            assert re.findall(r"# note \d+", after) == re.findall(r"# note \d+", text)
            assert set(re.findall(r"\r?\n|\r", after)) == {newline}
            assert all(newline.join(blocks[key]) in after for key in blocks.keys() - touched)
            for splice in reversed(splices):
                after = splice.reverse().apply(after)
            assert after == before


@pytest.mark.parametrize(
    ("before", "flags", "after"),
    [
        ("story: [ a ]  # c\n", "-t b", "story: [ a, b ]  # c\n"),
        ("story:\n    -   'a'  # c\n# d\n", "-t b", "story:\n    -   'a'  # c\n    -   'b'\n# d\n"),
        ("story: a, b\n", "-t c", "story: a, b, c\n"),
        ("story: a, b\n", "-t 'c, d' --yes", 'story: [a, b, "c, d"]\n'),
        ("story:\n  - a  # c\n  - b\n", "--scratch a", "story:\n  # c\n  - b\n"),
        ("tags:\n- a\nname: A", "--scratch a", "tags:\n- a\nname: A\nscratched:\n- a\n"),
        ("story: []\n", "-t no -t 1:30", 'story: ["no", "1:30"]\n'),
        ("Status:\n  hurt: 2 # ow\n", "-s hurt-2", "Status:\n  hurt: [2, 3] # ow\n"),
        ("statuses: [hurt 2]\n", "-s tired-1", "statuses: [hurt 2, tired 1]\n"),
        (
            "statuses:\n- hurt-2 # a\n- hurt-4 # b\n- hurt-1 # c\n",
            "--reduce hurt",
            "statuses:\n- hurt-1 # a\n- hurt-3 # b\n# c\n",
        ),
        ("statuses: [hurt-2, hurt-2]\n", "-s hurt-2", "statuses: [hurt-2, hurt-2, hurt-4]\n"),
        ("statuses:\n  hurt:\n  cold: 1\n", "-s hurt-2", "statuses:\n  cold: 1\n  hurt: 2\n"),
        (
            "themes:\n  cook: a, b\n",
            "--improve cook",
            "themes:\n  cook: {tags: [a, b], improve: 1}\n",
        ),
        (
            "themes:\n  cook:\n  - a\n",
            "--improve cook",
            "themes:\n  cook:\n    tags:\n    - a\n    improve: 1\n",
        ),
        (
            "limits:\n  charm:\n",
            "--link wooed=charm",
            "limits:\n  charm: {tier: immune, by: [wooed]}\n",
        ),
        ("themes: cook, thief\n", "--improve cook", "themes: [{name: cook, improve: 1}, thief]\n"),
        ("themes:\n  name: cook\n", "--improve cook", "themes:\n  name: cook\n  improve: 1\n"),
        ("limits: [harm 3]\n", "--link cut=harm", "limits: [{name: harm, tier: 3, by: [cut]}]\n"),
        (
            "statuses:\n  name: hurt\n  tier: 1\n",
            "-s cold-2",
            "statuses:\n  - name: hurt\n    tier: 1\n  - cold-2\n",
        ),
        ("statuses:\n  hurt: 2, 3\n", "--reduce hurt", "statuses:\n  hurt: 1, 2\n"),
        ("statuses:\n- hurt: 1 # a\n  cold: 1\n", "--reduce hurt", "statuses:\n- # a\n  cold: 1\n"),
        ("{name: A}\n", "-s -odd-1", "{name: A, statuses: [-odd-1]}\n"),
        ("name: A\n...\n", "-t b", "name: A\nstory: [b]\n...\n"),
    ],
)
def test_new_entries_follow_their_neighbours(bare, before, flags, after):
    bare.write("cy", before.encode())
    bare(f"mark cy {flags}")
    assert bare.read("cy") == after


@pytest.mark.parametrize(
    ("content", "flags", "said"),
    [
        (b"story: &both [a]\nbackpack: *both\n", "-t b", "alias"),
        (b"base: &base {story: [a]}\n<<: *base\n", "--scratch a", "alias"),
        ("name: Zoë\n".encode("cp1252"), "-t 剣", "Save it as UTF-8"),
    ],
)
def test_an_unsafe_edit_is_refused(bare, content, flags, said):
    bare.write("cy", content)
    assert said in bare.refusal(f"mark cy {flags}")


def test_an_edit_that_would_change_another_entry_is_refused(bare, monkeypatch):
    def swallow_the_neighbour(source, holder, value):
        return source.replace(holder, f"[{value}]")

    monkeypatch.setattr(Source, "add_item", swallow_the_neighbour)
    bare.write("cy", "story: [a]\n")
    assert "cannot be edited safely" in bare.refusal("mark cy -t b")
