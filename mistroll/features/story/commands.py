"""The commands that keep the story: `session`, `note` and `recap`."""

from functools import partial
from typing import Annotated

from mistroll.engine.command import Commands, Permission, command
from mistroll.engine.declaration import HANDOUT, TO_FILE
from mistroll.errors import Meaning, Question
from mistroll.features.story import views
from mistroll.features.story.recap import Note, Recap, Session, recap_of
from mistroll.model.annotations import Within
from mistroll.model.requests import Argument, Option
from mistroll.model.results import Result
from mistroll.model.state import SESSION
from mistroll.model.story import left_out


def _about_a_subcommand(title: str) -> list[Question]:
    """Ask about `session end` and `session start`, which are typed by analogy with `scene`."""
    first, _, rest = title.partition(" ")
    ask = partial(Question, fields=["title"], typed=title, default=Meaning(f"Start '{title}'"))
    if title in ("end", "stop", "close", "finish"):
        return [ask(f"A session lasts until the next starts. Start one called '{title}'?")]
    if first == "start":
        other = Meaning("Leave 'start' out", [rest] if rest else [])
        return [ask("'session' alone starts one. Is 'start' part of its title?", others=[other])]
    return []


class StoryCommands(Commands):
    @command(saves=True, view=views.SessionView(), recap=left_out)
    def session(
        self,
        title: Annotated[
            str | None, Argument("[TITLE]...", "What it is called.", joined=True)
        ] = None,
    ) -> Result[Session]:
        """Start a session, which a recap tells by itself.

        mistroll session The harvest fair
        """
        self._transaction.ask(*_about_a_subcommand(title or ""))
        previous = self._transaction.state.get(SESSION, int) or 0
        number = previous + 1
        return Result({"number": number, "title": title}, state={SESSION: number})

    @command(saves=True, view=views.NoteView(), recap=views.tell_note, aside=True)
    def note(
        self,
        text: Annotated[str, Argument("TEXT...", "What to remember.", joined=True)],
        *,
        secret: Annotated[
            bool, Option("--secret", "Keep it out of recaps and of the log's story.")
        ] = False,
    ) -> Result[Note]:
        """Write a note in the journal.

        mistroll note "The miller owes them a favour."
        """
        return Result({"text": text, "secret": secret})

    @command(view=views.RecapView(), extras=[HANDOUT, TO_FILE], seat=Permission("read"))
    def recap(
        self,
        *,
        session: Annotated[
            int | None, Within(0, 10**6), Option("--session N", "Left out, the latest.")
        ] = None,
    ) -> Result[Recap]:
        """Tell a session to an absent player.

        It has no bookkeeping and no secrets.

        mistroll recap
        mistroll recap --format html
        """
        return Result(recap_of(self._transaction, session))
