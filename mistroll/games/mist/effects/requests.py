"""The fields of `spend` and `mark`."""

from collections.abc import Mapping, Sequence
from typing import Annotated, TypedDict

from mistroll.errors import UsageError
from mistroll.games.mist.common.requests import OnFlags, ScratchFlags, Who
from mistroll.model.requests import Assignments, HeroFlag, Option, Texts


class Effects(TypedDict, total=False):
    """The Effects that `spend`, `suffer` and `mark` have in common."""

    statuses: Annotated[
        Texts,
        Option(
            "--status -s NAME-TIER",
            "Give a status; +NAME is good, -NAME is bad.",
            complete="new-status",
        ),
    ]
    reduce: Annotated[
        Texts, Option("--reduce NAME[-N]", "Reduce a status by N, or by 1.", complete="statuses")
    ]
    tags: Annotated[Texts, Option("--tag -t NAME", "Add a story tag.")]
    scratch: ScratchFlags
    recover: Annotated[
        Texts, Option("--recover NAME", "Bring a scratched tag back.", complete="scratched")
    ]
    single_use: Annotated[Texts, Option("--single-use NAME", "Add a single-use tag.")]
    limit: Annotated[
        str | None,
        Option("--limit NAME", "Make the given status feed this limit.", complete="limits"),
    ]


class Spend(Effects, Who, total=False):
    on: OnFlags
    discoveries: Annotated[Texts, Option("--discover TEXT", "A valuable detail.")]
    feats: Annotated[Texts, Option("--feat TEXT", "An extra feat, after another Effect.")]


class Upkeep(TypedDict, total=False):
    """The edits that only `mark` can make."""

    improve: Annotated[Texts, Option("--improve THEME", "Mark Improve.", complete="themes")]
    milestone: Annotated[Texts, Option("--milestone THEME", "Mark a Milestone.", complete="themes")]
    abandon: Annotated[Texts, Option("--abandon THEME", "Mark Abandon.", complete="themes")]
    backpack: Annotated[Texts, Option("--backpack NAME", "Put a tag in the backpack.")]
    theme: Annotated[
        str | None,
        Option("--theme THEME", "Where a new --tag goes; -NAME is a weakness.", complete="themes"),
    ]
    remove: Annotated[
        Texts,
        Option(
            "--remove NAME", "Take a tag or status off the sheet.", complete="removable statuses"
        ),
    ]
    link: Annotated[Texts, Option("--link STATUS=LIMIT", "Make a status feed a limit.")]
    merge: Annotated[
        Texts, Option("--merge STATUS=STATUS", "Stack the first on the second's track.")
    ]
    hide: Annotated[
        Texts,
        Option(
            "--hide NAME",
            "Hide a member, a tag or a status from players.",
            complete="tags statuses member",
        ),
    ]
    reveal: Annotated[Texts, Option("--reveal NAME", "Stop hiding it.", complete="hidden")]
    reset: Annotated[bool, Option("--reset", "Go back to how it first joined a scene.")]
    recover_all: Annotated[bool, Option("--recover-all", "Bring back every scratched tag.")]
    clear_story: Annotated[bool, Option("--clear-story", "Remove every story tag.")]
    clear_statuses: Annotated[bool, Option("--clear-statuses", "Remove every status.")]


class Mark(Effects, Upkeep, total=False):
    on: OnFlags
    hero: HeroFlag
    set: Assignments


def effects_of(
    statuses: Sequence[str] = (), tags: Sequence[str] = (), scratch: Sequence[str] = ()
) -> Effects:
    """Return `Effects` with the given statuses, tags and scratches, and all other fields empty."""
    return Effects(
        statuses=statuses,
        reduce=(),
        tags=tags,
        scratch=scratch,
        recover=(),
        single_use=(),
        limit=None,
    )


def check_has_effect(command: str, request: Mapping[str, object]) -> None:
    """Refuse a request that has no Effect, even if it names sheets."""
    no_effects = {*Who.__annotations__, "on", "lessen"}
    if not any(value for name, value in request.items() if name not in no_effects):
        raise UsageError(
            f"{command} needs an Effect, such as --status wounded-2 or --tag 'high ground'. "
            f"See 'mistroll {command} --help'."
        )
