"""Redraws the README's pictures, the reference page and the output shown in the manual."""

import io
import json
import os
import pty
import re
import select
import subprocess
import tempfile
import termios
import textwrap
import time
from base64 import b64encode
from collections import Counter
from itertools import groupby
from operator import itemgetter

import pyte
from browser import PHONE, SCREEN, chromium
from examples import DOCS, MISTROLL, PAGES, environment, replayed
from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

from mistroll.catalog import GAMES, MODULES, SECTIONS
from mistroll.engine.command import ShortForm
from mistroll.engine.registry import all_commands, subcommands

# The last line is left unfinished, with its menu open.
PICTURED = ["d hal guard reach iron 3,4 : run him through\r", "s stabbed\r", "r 1 helmet "]
PLAYED = [
    "scene start drowned-chapel",
    "d hal guard reach iron 6,4",
    "s stabbed",
    "t collector",
    "q mael collector 4,4",
]
FRAMES = """
    main { display: flex; gap: 24px; width: max-content }
    img { border: 6px solid #555; border-radius: 18px }
"""
SECONDS_TO_DRAW = 2  # The prompt redraws by itself, so its output never goes quiet.
SHARED_FROM = 4  # A flag that fewer commands take is described under each of them.
# Flags that commands take together: a group's title, a command that has them, and their labels.
GROUPS = [
    ("Action", "quick", "[DESCRIPTION] --stance"),
    ("Sheets", "quick", "--hero --challenge --no-challenge --no-hero"),
    ("Invoking", "quick", "--tag --status --against --burn --all-statuses --might --modifier"),
    ("Effects", "spend", "--status --reduce --tag --scratch --recover --single-use --limit --on"),
    ("Setting", "scene start", "--hero --challenge --tag --status --threat --clock"),
    ("Class", "ladder skill", "--hero --challenge --no-challenge --no-hero --class --die --pip"),
    ("Theme", "theme add", "--quest --might --type"),
    ("Server", "serve", "--lan --host --port --new-links"),
    ("Rolling", "quick", "--dice --seed --odds --times --each"),
    ("Output", "quick", "--format --output"),
    ("Saving", "quick", "--dry-run --yes --get"),
]
KEEPS_LINES = "\b\n"  # how a paragraph of help starts if it is not to be wrapped
INTRODUCTION = """\
# Commands

Type these after the word `mistroll`. `mistroll COMMAND --help` has more examples, and
`mistroll --version` gives the release. Every command but `completions` takes
`--json`, which prints one JSON object instead of a card. Under a command, "Also" names the
[shared flags](#shared-flags) that it takes, singly or by their group. `u` is short for `undo`.
This page is drawn from the code by `docs/redraw.py`.
"""


def picture(folder):
    """The screen of `mistroll play`, as a terminal draws it."""
    options = {"cwd": folder, "env": environment(folder) | {"TERM": "xterm"}}
    for line in ("init", "scene start drowned-chapel", "threat guard cudgel"):
        subprocess.run([*MISTROLL, *line.split()], stdout=subprocess.DEVNULL, check=True, **options)
    keyboard, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (60, 80))
    screen = pyte.Screen(80, 60)
    stream = pyte.ByteStream(screen)
    with subprocess.Popen([*MISTROLL, "play"], stdin=terminal, stdout=terminal, **options) as play:
        for keys in ["", *PICTURED]:
            os.write(keyboard, keys.encode())
            end = time.monotonic() + SECONDS_TO_DRAW
            while time.monotonic() < end:
                if select.select([keyboard], [], [], 0.1)[0]:
                    stream.feed(os.read(keyboard, 65536))
        play.kill()
    console = Console(record=True, width=80, file=io.StringIO())
    for row in range(1, max(n for n, line in enumerate(screen.display) if line.strip()) + 1):
        runs = groupby((screen.buffer[row][column] for column in range(80)), style_of)
        console.print(Text.assemble(*(("".join(c.data for c in run), s) for s, run in runs)))
    svg = console.export_svg(title="mistroll play", theme=MONOKAI, unique_id="play")
    # The picture fetches nothing, so it goes without rich's web font.
    return re.sub(r"(?s)\s*@font-face \{.*?\}|<!--.*?-->", "", svg)


def pages_picture(folder):
    """Wren's page on a phone, beside the shared screen."""
    options = {"cwd": folder, "env": environment(folder)}
    for line in ("init", *PLAYED):
        subprocess.run([*MISTROLL, *line.split()], stdout=subprocess.DEVNULL, check=True, **options)
    serve = [*MISTROLL, "serve", "--port", "0", "--json"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, **options) as server, chromium() as web:
        try:
            links = json.loads(server.stdout.readline())
            phone = web.new_page(viewport=PHONE)
            screen = web.new_page(viewport=SCREEN, color_scheme="dark")
            phone.goto(links["heroes"]["wren"])
            screen.goto(links["table"])
            for name in ("Target Market Guard", "stabbed-2", "light fingers", "nimble"):
                phone.get_by_role("button", name=name).first.click()
            phone.get_by_label("What you do").fill("I lift his keys")
            phone.get_by_label("What you do").blur()
            phone.evaluate("scrollTo(0, 0)")
            phone.locator("#odds", has_text="+4").wait_for()
            shots = [b64encode(page.screenshot()).decode() for page in (phone, screen)]
        finally:
            server.terminate()
        images = "".join(f'<img src="data:image/png;base64,{shot}">' for shot in shots)
        screen.goto("about:blank")
        screen.set_content(f"<style>{FRAMES}</style><main>{images}</main>")
        return screen.locator("main").screenshot(omit_background=True)


def style_of(cell):
    colour = {"brown": "yellow", "brightblack": "grey58"}.get(cell.fg, cell.fg)
    return colour + " bold" * cell.bold + " reverse" * cell.reverse


def flag_list(specs):
    lines = []
    for spec in specs:
        usage = " ".join(filter(None, [", ".join(spec.names), spec.metavar]))
        lines.append(f"- `{usage}`: {spec.help}\n")
    return "\n" + "".join(lines) if lines else ""


def example_of(command):
    """The first of a command's examples that says more than its name."""
    for line in command.examples:
        typed = line.removeprefix("mistroll ")
        if typed != command.path:
            return f"\n    {typed}\n"
    return ""


def specs_of(command):
    """A command's flags and arguments, apart from `--json`, which the introduction covers."""
    return [field.option for field in command.fields.values() if field.option.label != "--json"]


def flag_groups(commands):
    groups = {}
    for title, path, labels in GROUPS:
        by_label = {spec.label: spec for spec in specs_of(commands[path])}
        groups[title] = [by_label[label] for label in labels.split()]
    return groups


def grouped(command, groups):
    """The titles of the groups that a command takes whole, and the rest of its flags."""
    titles = []
    rest = specs_of(command)
    for title, group in groups.items():
        if all(spec in rest for spec in group):
            titles.append(title)
            rest = [spec for spec in rest if spec not in group]
    return titles, rest


def single_flags(long_forms, groups):
    """For each label, its most common meaning outside the groups, if commands share that."""
    uses = Counter(spec for each in long_forms for spec in grouped(each, groups)[1])
    singles = {}
    for spec, count in uses.most_common():
        # An argument stays under its command, where its order shows, unless it always comes last.
        if count >= SHARED_FROM and (spec.names or spec.label == "[DESCRIPTION]"):
            singles.setdefault(spec.label, spec)
    return [singles[label] for label in sorted(singles)]


def flags_of(command, groups, singles):
    titles, rest = grouped(command, groups)
    text = flag_list(spec for spec in rest if spec not in singles)
    shared = [f"[{title}](#{title.lower()})" for title in titles]
    shared += [f"`{spec.label}`" for spec in rest if spec in singles]
    if shared:
        text += f"\nAlso: {', '.join(shared)}.\n"
    return text


def words_of(form, explained):
    """The help of a short form's words, and a link to the flags of its long form.

    `explained` has the first form that showed each paragraph, so that none is shown twice.
    """
    text = ""
    earlier = None
    for paragraph in form.description.split("\n\n")[1:]:
        if paragraph in explained:
            earlier = explained[paragraph]
        elif paragraph.startswith(KEEPS_LINES):
            text += f"\n```text\n{paragraph.removeprefix(KEEPS_LINES)}\n```\n"
        else:
            text += f"\n{textwrap.fill(paragraph, 100)}\n"
        explained.setdefault(paragraph, form.path)
    text += "\nAlso: "
    if earlier:
        text += f"the words of [{earlier}](#{earlier}), and "
    return f"{text}the flags of [{form.long.path}](#{form.long.path}).\n"


def reference():
    commands = all_commands()
    long_forms = [each for each in commands.values() if not isinstance(each, ShortForm)]
    groups = flag_groups(commands)
    singles = single_flags(long_forms, groups)
    sections = {title: [w for w in words if w in commands] for title, words in SECTIONS.items()}
    for prefix in filter(subcommands, MODULES):
        title = GAMES[prefix].title if prefix in GAMES else f"{prefix}s"
        paths = [each.path for each in subcommands(prefix).values()]
        sections[title[0].upper() + title[1:]] = paths
    page = INTRODUCTION
    explained = {}
    for title, paths in filter(itemgetter(1), sections.items()):
        page += f"\n## {title}\n"
        for command in map(commands.get, paths):
            page += f"\n### {command.path}\n\n{command.summary}\n{example_of(command)}"
            if isinstance(command, ShortForm):
                page += words_of(command, explained)
            else:
                page += flags_of(command, groups, singles)
    page += "\n## Shared flags\n"
    for title, specs in (groups | {"Single flags": singles}).items():
        page += f"\n### {title}\n{flag_list(specs)}"
    return page


if __name__ == "__main__":
    (DOCS / "commands.md").write_text(reference(), "utf-8")
    for page in PAGES:
        with tempfile.TemporaryDirectory() as folder:
            page.write_text(replayed(page, folder), "utf-8")
    with tempfile.TemporaryDirectory() as folder:
        (DOCS / "play.svg").write_text(picture(folder), "utf-8")
    with tempfile.TemporaryDirectory() as folder:
        (DOCS / "players.png").write_bytes(pages_picture(folder))
