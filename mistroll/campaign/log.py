"""Reading the journal as the results of the commands that stand."""

from collections.abc import Iterable, Iterator
from itertools import islice

from mistroll.campaign.methods import method_at
from mistroll.campaign.results import LogEntry
from mistroll.campaign.transaction import Transaction
from mistroll.errors import Refusal, UsageError
from mistroll.model.annotations import conformer
from mistroll.names import fits
from mistroll.storage.journal import Fields

MOST_LAST = 10**9


def entries(transaction: Transaction, last: int | None, hero: str | None) -> Iterator[LogEntry]:
    """The whole journal is read as it is asked for, after the lock is gone."""
    if last is not None and not 0 <= last <= MOST_LAST:
        raise UsageError(f"`last=` goes from 0 to {MOST_LAST:,}, not {last}.")
    journal = transaction.store.journal()
    records: Iterable[Fields] = journal.oldest_first()
    if last is not None:
        records = (line.record for line in journal.newest_first())
    if hero is not None:
        records = _about(transaction, hero, records)
    if last is not None:
        records = reversed(list(islice(records, last)))
    return (report_in(record) | {"time": record["time"]} for record in records)


def report_in(record: Fields) -> LogEntry:
    """A line's result, with the keys that the release which stored it did not have yet."""
    method = method_at(record["call"]["command"])
    report: LogEntry = (
        conformer(method.result_type)(record["report"]) if method else record["report"]
    )
    return report


def _about(transaction: Transaction, hero: str, records: Iterable[Fields]) -> Iterator[Fields]:
    """By the sheet, or else by name: a hero whose sheet is gone is still in the journal."""

    def is_named(record: Fields) -> bool:
        return bool(fits(hero, [record["report"].get("hero") or ""]))

    try:
        origin = transaction.sheets.finder.origin(transaction.find(hero))
    except Refusal:
        if not any(is_named(line.record) for line in transaction.store.journal().newest_first()):
            raise
        return filter(is_named, records)
    return (r for r in records if origin.id in r["about"] or (origin.bundled and is_named(r)))
