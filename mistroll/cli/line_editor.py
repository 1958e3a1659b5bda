"""Reads one line with prompt_toolkit, showing a bar and a menu below the input."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from prompt_toolkit import Application
from prompt_toolkit.buffer import Buffer, CompletionState
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, has_focus, is_done
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import History
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import (
    AnyContainer,
    BufferControl,
    ConditionalContainer,
    FormattedTextControl,
    HSplit,
    Layout,
    Window,
)
from prompt_toolkit.layout.menus import CompletionsMenu
from prompt_toolkit.layout.processors import BeforeInput
from prompt_toolkit.output import create_output
from prompt_toolkit.styles import Style
from prompt_toolkit.utils import get_cwidth
from prompt_toolkit.widgets import SearchToolbar

from mistroll.cli.preview import Preview
from mistroll.quoting import harmless
from mistroll.rendering.card import Span

HISTORY_LINES = 1000
MENU_LINES = 6
SECONDS_BETWEEN_LOOKS = 0.5  # for what the players do
STYLE = Style.from_dict(
    {
        "strong": "bold",
        "dim": "ansibrightblack",
        "good": "ansigreen",
        "mixed": "ansiyellow",
        "bad": "ansired",
        "helps": "ansigreen",
        "hinders": "ansired",
        "completion-menu": "bg:default fg:default",
        "completion-menu.completion.current": "bg:default fg:default reverse",
        "completion-menu.meta.completion": "bg:default ansibrightblack",
        "completion-menu.meta.completion.current": "bg:default fg:default",
    }
)


class PlainHistory(History):
    """A history file with one entry on each line, as readline wrote for release 1.0."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path

    def load_history_strings(self) -> Iterable[str]:
        lines: list[str] = []
        with suppress(OSError):
            lines = self._path.read_text("utf-8", "replace").splitlines()
            if lines[:1] == ["_HiStOrY_V2_"] or len(lines) > 2 * HISTORY_LINES:
                # libedit, the readline of macOS, wrote this header line and escaped spaces.
                lines = [line.replace("\\040", " ") for line in lines[1:][-HISTORY_LINES:]]
                self._path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return reversed(lines)

    def store_string(self, string: str) -> None:
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("a", encoding="utf-8", errors="replace") as file:
                file.write(f"{string}\n")


class _Menu(Completer):
    def __init__(self, preview: Preview) -> None:
        self._preview = preview

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        for item in self._preview.menu(document.text_before_cursor, document.text_after_cursor):
            yield Completion(item.text, -item.replaced, harmless(item.word), harmless(item.about))


def read_line(prompt: str, preview: Preview, history: History, text: str) -> str:
    """Read a line, preset to `text`. Raise KeyboardInterrupt on Ctrl-C, EOFError on Ctrl-D."""
    buffer = Buffer(
        completer=_Menu(preview),
        complete_while_typing=True,
        history=history,
        document=Document(text),
        multiline=False,
    )

    @lru_cache(maxsize=1)
    def bar(line: str) -> list[Span]:
        return preview.bar(line)

    def bars() -> StyleAndTextTuples:
        if preview.catch_up():
            bar.cache_clear()
        lines = [bar(buffer.text), *preview.news()]
        width = output.get_size().columns
        pieces: StyleAndTextTuples = []
        for spans in lines:
            pieces += _styled(spans, width)
        return pieces[1:]  # The first line needs no line break before it.

    search = SearchToolbar()
    line = BufferControl(buffer, [BeforeInput(prompt)], search_buffer_control=search.control)
    below = Window(FormattedTextControl(bars), wrap_lines=True, dont_extend_height=True)
    rows: list[AnyContainer] = [
        Window(line, wrap_lines=True, dont_extend_height=True),
        search,
        ConditionalContainer(below, ~is_done),
        CompletionsMenu(max_height=MENU_LINES, scroll_offset=1),
    ]
    output = create_output()
    # Nothing is pinned to the bottom of the screen, so cursor position requests are not needed.
    vars(output)["enable_cpr"] = False
    application = Application[str](
        Layout(HSplit(rows)),
        STYLE,
        key_bindings=_key_bindings(buffer),
        output=output,
        refresh_interval=SECONDS_BETWEEN_LOOKS,
    )
    return application.run()


def _styled(spans: list[Span], width: int) -> StyleAndTextTuples:
    """Return the spans on a new line, indented and wrapped between words."""
    new_line = [("", "\n"), ("", "  ")]
    pieces: StyleAndTextTuples = [*new_line]
    column = 2
    for span in spans:
        for word in re.findall(r"\s*\S+|\s+", harmless(span.text)):
            if column + get_cwidth(word) >= width:
                pieces += new_line
                word = word.lstrip()
                column = 2
            pieces.append((f"class:{span.tone}", word))
            column += get_cwidth(word)
    return pieces


def _key_bindings(buffer: Buffer) -> KeyBindings:
    keys = KeyBindings()
    editing = has_focus(buffer)

    @keys.add("enter", filter=editing)
    def accept(event: KeyPressEvent) -> None:
        buffer.append_to_history()
        event.app.exit(result=buffer.text)

    @keys.add("tab", filter=editing)
    def complete(event: KeyPressEvent) -> None:
        """Complete synchronously, so that keys typed ahead come after the completed word."""
        if buffer.complete_state is None:
            found = list(buffer.completer.get_completions(buffer.document, CompleteEvent()))
            if found:
                buffer.complete_state = CompletionState(buffer.document, found)
        state = buffer.complete_state
        if state and len(state.completions) == 1:
            buffer.apply_completion(state.completions[0])
        elif state:
            buffer.complete_next()

    @keys.add("c-c", filter=editing)
    def interrupt(event: KeyPressEvent) -> None:
        event.app.exit(exception=KeyboardInterrupt)

    @keys.add("c-d", filter=editing & Condition(lambda: not buffer.text))
    def leave(event: KeyPressEvent) -> None:
        event.app.exit(exception=EOFError)

    return keys
