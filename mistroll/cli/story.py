"""The story: sessions, notes and recaps."""

from mistroll.cli.call import Call
from mistroll.cli.flags import JSON, SAVING
from mistroll.cli.grammar import Flag, command
from mistroll.cli.sheets import FORMAT, show_pages


@command(Flag("[TITLE]...", "What it is called.", list), *SAVING)
def session(call: Call) -> None:
    """Start a session, which a recap tells by itself.

    mistroll session The harvest fair
    """
    call.show(call.campaign.session(call.prose("title")))


@command(
    Flag("TEXT...", "What to remember.", list),
    Flag("--secret", "Keep it out of recaps and of the log's story."),
    *SAVING,
)
def note(call: Call) -> None:
    """Write a note in the journal.

    mistroll note "The miller owes them a favour."
    """
    call.request["text"] = call.prose("text")
    call.show(call.campaign.note(**call.request))


@command(Flag("--session N", "Left out, the latest.", int), FORMAT, JSON)
def recap(call: Call) -> None:
    """Tell a session to an absent player.

    It has no bookkeeping and no secrets.

    mistroll recap
    mistroll recap --format html
    """
    format = call.format()
    show_pages(call, call.campaign.recap(**call.request), format)
