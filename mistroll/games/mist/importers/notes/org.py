"""Part of step 1: turns Org-mode, whose headings look like bullets, into Markdown."""

import re

# This matches a row that only Org has: `#+TITLE: Fens`, `:PROPERTIES:` or `* Eel  :foe:`.
_SURELY_ORG = re.compile(r"#\+\w+[:_]| *:PROPERTIES:$|\*+ .* :[\w:@]+:$")
_OTHER_HEADING = re.compile(r"#+ |=+ ?\w|h\d\. ")
# This matches `** TODO [#A] Eel`.
_HEADING = re.compile(r"(\*+) +(?:(?:TODO|DONE|NEXT|WAITING) )?(?:\[#\w\] )?(.*)")
_KINDS = ("journey", "scene", "challenge", "npc", "hero", "pc", "theme")
# This matches `*bold*`, `/italic/`, `=verbatim=` or `~code~`.
_EMPHASIS = re.compile(r"(?<![^\s(])([*/=~])(\w[^*/=~]{0,200})(?<! )\1(?![^\s.,:;)])")


def is_org(rows: list[str]) -> bool:
    if any(map(_SURELY_ORG.match, rows)):
        return True
    if any(map(_OTHER_HEADING.match, rows)):
        return False
    # A wiki also nests with `**`, but it has no other bullets.
    has_subheadings = any(re.match(r"\*{2,} \w", row) for row in rows)
    return has_subheadings and any(re.match(r" *[-+] ", row) for row in rows)


def as_markdown(row: str) -> str:
    if setting := re.match(r"#\+(\w+):? *(.*)", row.lstrip()):
        return f"# {setting[2]}" if setting[1].lower() == "title" else ""
    if re.fullmatch(r" *:[A-Z]+:", row):  # the edge of a drawer
        return ""
    if heading := _HEADING.fullmatch(row):
        level = min(len(heading[1]) + 1, 6)
        return f"{'#' * level} {_title(heading[2])}"
    row = re.sub(r"^ *:(\w+): +", r"\1: ", row)
    row = re.sub(r"\[\[[^\[\]]*\]\[([^\[\]]*)\]\]", r"\1", row)  # `[[target][text]]`
    row = row.replace("[[*", "[[")
    return _EMPHASIS.sub(_emphasized, row)


def _title(text: str) -> str:
    """Return a heading without its Org tags, apart from one that says its kind."""
    title, _, last_word = text.rpartition(" ")
    if not re.fullmatch(r":[\w:@]+:", last_word):
        return text
    kinds = [f" ({tag})" for tag in last_word.lower().split(":") if tag in _KINDS]
    return title.rstrip() + "".join(kinds[:1])


def _emphasized(found: re.Match[str]) -> str:
    stars = "**" if found[1] == "*" else "*"
    return f"{stars}{found[2]}{stars}"
