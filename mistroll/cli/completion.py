"""Tab completion in the shells: turns a raw command line into the text to insert.

The scripts in `completions/` only send the line here and hand the reply to the shell.
"""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated

from mistroll.cli import output
from mistroll.cli.call import Call, terminal_command
from mistroll.cli.candidates import candidates
from mistroll.cli.console import Console
from mistroll.cli.lines import Word, scan
from mistroll.engine.completion import Candidate
from mistroll.model.requests import Argument
from mistroll.names import fold
from mistroll.quoting import powershell_word
from mistroll.storage.paths import shipped

SCRIPTS = {
    "bash": "mistroll.bash",
    "zsh": "_mistroll",
    "fish": "mistroll.fish",
    "powershell": "mistroll.ps1",
}


@terminal_command()
def completions(
    call: Call,
    shell: Annotated[str, Argument("SHELL", "bash, zsh, fish or powershell.", choices=[*SCRIPTS])],
) -> None:
    """Print the script that gives a shell Tab completion.

    Its first lines say where to put it.

    mistroll completions bash
    """
    script = shipped("completions") / SCRIPTS[shell]
    call.console.say("script", script.read_text("utf-8"))


def answer_shell(args: Sequence[str], console: Console) -> int:
    """Print completions for the text before and after the cursor. bash adds a part to replace."""
    if list(args) == ["powershell"]:
        return _answer_powershell(console)
    if len(args) < 2:
        return 0
    before, after, *fragment = args
    words = scan(before)
    before = before[words[0].end :] if words else ""
    found = offers(before, after, console)
    if fragment:
        found = replacements(found, before, fragment[0])
    output.write_documents(f"{each}\n" for each in found)
    return 0


def offers(before: str, after: str, console: Console) -> list[str]:
    """Return the completions for a line that does not start with the program's name."""
    _, found = at_cursor(before, after, console)
    return [each.word for each in found]


def at_cursor(before: str, after: str, console: Console) -> tuple[Word, list[Candidate]]:
    """Return the word that ends at the cursor, and the candidates to replace that word."""
    prose = console.colons  # The line is the prompt's, and not a shell's.
    earlier, current = _split_at_cursor(before, prose=prose)
    later = [word.text for word in scan(before + after, prose=prose) if word.start > len(before)]
    return current, candidates(earlier, current.text, later, console)


def replacements(found: Sequence[str], before: str, fragment: str) -> list[str]:
    """Adapt completions to bash, which replaces only the word's last `fragment`, unquoted."""
    _, current = _split_at_cursor(before)
    start = current.start
    if before.endswith(fragment):
        start = max(start, len(before) - len(fragment))
    _, kept = _split_at_cursor(before[:start])
    opening = ""
    if not kept.open_quote and fragment.startswith(("'", '"')):
        opening = fragment[0]
    quote = kept.open_quote or opening
    cut = len(kept.text)
    replies = []
    for each in found:
        if fold(each[:cut]) == fold(kept.text):
            reply = opening + _quoted(each[cut:], quote)
            if quote and (opening or reply.endswith(quote)):
                reply += quote  # Otherwise bash would treat the quote as already closed.
            replies.append(reply)
    return replies


def _answer_powershell(console: Console) -> int:
    """Complete a line that PowerShell split. Use JSON, as its arguments and pipes garble text."""
    with suppress(ValueError, KeyError):
        line = json.loads(os.environ["MISTROLL_LINE"])
        found = candidates(line["before"], line["word"], line["after"], console)
        replies = [{"word": each.word, "quoted": powershell_word(each.word)} for each in found]
        output.write(output.json_line({"replies": replies}))
    return 0


def _split_at_cursor(before: str, *, prose: bool = False) -> tuple[list[str], Word]:
    """Return the finished words, and the word that ends at the cursor."""
    words = scan(before, prose=prose)
    if words and words[-1].end == len(before):
        current = words.pop()
    else:
        current = Word("", start=len(before), end=len(before))
    return [word.text for word in words], current


def _quoted(text: str, quote: str) -> str:
    if quote == "'":
        return text.replace("'", "'\\''")
    if quote:
        return re.sub(r'[\\"$`]', r"\\\g<0>", text).replace("!", '"\\!"')
    # This matches each character that is special to the shell, such as the ' in "fox's".
    return re.sub(r"""[ \\'"$`!#&()*;<>?\[\]^{|}]|^~(?!/)""", r"\\\g<0>", text)
