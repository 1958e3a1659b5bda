"""The `command` decorator, which turns a method into a command.

The method loads sheets through `self._transaction`, calls a rule, and returns the rule's `Result`,
or a `Check` for a roll. The command validates the request, runs the method, saves, and returns the
report. A method that returns any other value saves nothing, and its caller gets that value.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, wraps
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Concatenate,
    Generic,
    Literal,
    ParamSpec,
    Protocol,
    TypedDict,
    TypeVar,
    Unpack,
    cast,
    get_args,
    get_origin,
    overload,
)

from mistroll.caching import cached_property
from mistroll.dice.odds import Exact, Trials, as_text
from mistroll.dice.source import RandomDice
from mistroll.engine.context import Context, FollowUpWriter
from mistroll.engine.declaration import (
    DRY_RUN,
    GET,
    JSON,
    MANY_ROLLS,
    TABULAR,
    YES,
    Declaration,
    Field,
    Terminal,
)
from mistroll.engine.doubts import Doubts, check_tiers
from mistroll.engine.transaction import Access, Transaction
from mistroll.errors import UsageError
from mistroll.model.requests import Argument, BareWords, Request, Texts
from mistroll.model.results import Check, Counts, Odds, Result
from mistroll.model.shapes import Data
from mistroll.model.story import Recapper
from mistroll.rendering.view import View

if TYPE_CHECKING:
    from mistroll.engine.completion import Completer

P = ParamSpec("P")
R = TypeVar("R")
T = TypeVar("T", covariant=True)

MOST_TIMES = 100_000_000

Prepare = Callable[[Terminal, Request], Request]
# It takes a saved roll and the campaign's settings.
Predict = Callable[[Any, Data], Mapping[str, Exact]]

# Takes a transaction, the words and the fields that flags gave, and returns the whole request.
Reader = Callable[[Transaction, Sequence[str], Request], Request]


# `dashed` matches the start of a signed name such as "-tired", but not "-t" or "--tag".
_WORDS = Argument(
    "[WORD]...", "Names, with no flag before them.", complete="words", dashed=r"-(?!-|[a-zA-Z]$)"
)
WORDS = Field("words", Annotated[Texts, _WORDS])


class Permission:
    """The fields of a command that a seat may give, and what happens to the command.

    With "read" it runs and saves nothing, with "play" it is saved at once, and with "propose" it
    waits for the Narrator, unless it is a roll and a house rule lets it through. `check` refuses
    values that are too much for a seat, and sees `odds` among them. `resolve` returns a proposal's
    fields with whole names, since a part of a name could later fit something else.
    """

    def __init__(
        self,
        mode: Literal["read", "play", "propose"],
        *fields: str,
        check: Callable[[Request], None] = lambda request: None,
        resolve: Callable[[Transaction, Any], Request] = lambda transaction, request: {},
    ) -> None:
        self.resolve = resolve
        self.mode = mode
        self.fields = fields
        self.check = check


class Commands:
    """A group of commands. `_word` precedes their names when typed, as in `camp rest`."""

    _system: ClassVar[str | None] = None
    _word: ClassVar[str] = ""
    # Set only on the instance of the group that is created for each run of a command.
    _transaction: Transaction

    def __init__(self, context: Context) -> None:
        self._context = context


class Settings(TypedDict, total=False):
    """The less common options of the `command` decorator."""

    name: str  # the typed name, if not the method's name; "" means the group's word alone
    writes: bool  # the command writes files without a journal line, so `undo` cannot reverse it
    amendable: bool  # lets `amend` redo a command without odds; a saved roll is amendable anyway
    aside: (
        bool  # the command is no step of play, as `note` and `new` are, so `amend` passes over it
    )
    saves_if: Callable[[Request], bool]  # with any other request, the command only reads
    previewed: bool  # the prompt shows the command's result while the line is typed
    predict: Predict  # returns the chances that a saved roll had, for `log --stats`
    seat: Permission  # what a player's seat may do with the command; by default, nothing
    scope: object  # tells the game's loader which sheets to use when the request names none
    extras: Sequence[Field]  # flags that only the command line takes
    completer: "type[Completer]"  # completes the fields, in place of the game's completer
    implied: Callable[[Transaction], Request]  # the fields that a house rule gives by default
    bare_words: BareWords
    prepare: Prepare  # turns what was typed, including the extras, into the method's request


class Command(Declaration):
    """A method declared as a command. A command with a `recap` is written to the journal."""

    def __init__(
        self,
        function: Callable[..., Any],
        view: View[Any],
        recap: Recapper[Any] | None,
        settings: Settings,
    ) -> None:
        self.view = view
        self.recap = recap
        self._name = settings.get("name")
        self.is_roll = getattr(function.__annotations__["return"], "__origin__", None) is Check
        self.access: Access = "read"
        if recap or settings.get("writes"):
            self.access = "write"
        self.aside = settings.get("aside", False)
        self.saves_if = settings.get("saves_if")
        self.amendable = settings.get("amendable", self.is_roll and bool(recap) and not self.aside)
        self.previewed = settings.get("previewed", False)
        self.scope = settings.get("scope")
        self.implied = settings.get("implied")
        self._bare_words = settings.get("bare_words")
        self.completer = settings.get("completer")
        self.predict = settings.get("predict")
        self.seat = settings.get("seat")
        self.prepare: Prepare = settings.get("prepare", lambda terminal, request: request)
        extras = list(settings.get("extras", ()))
        if self.is_roll:
            extras += MANY_ROLLS
        if self.is_roll or self.amendable:
            extras += TABULAR
        if not settings.get("writes"):  # Such a command could not be refused before it writes.
            extras.append(GET)
        if self.access == "write" or self.is_roll:
            extras.append(DRY_RUN)
        if DRY_RUN in extras:
            extras.append(YES)
        super().__init__(function, [*extras, JSON])

    def attach(self, owner: type[Commands], name: str) -> None:
        """Register the command as the method `name` of a group."""
        self.owner = owner
        self.system = owner._system
        if self._name is not None:
            name = self._name
        self.register(f"{owner._word} {name}".strip())

    @property
    def result_type(self) -> Any:
        returns = self.signature.returns
        if get_origin(returns) in (Result, Check):
            return get_args(returns)[-1]
        return returns

    def run(
        self,
        context: Context,
        args: Sequence[Any],
        keywords: Request,
        before: Callable[[Transaction], None] | None = None,
        *,
        form: "ShortForm | None" = None,
    ) -> Any:
        """Run the command and return its report. `before` runs first, in the same transaction."""
        access = self._access_for(context, args, keywords)
        with self.transaction(context, access) as transaction:
            self.take_request(transaction, args, keywords, form)
            if before:
                before(transaction)
            doubts = self.doubts(transaction)
            with doubts.before_refusals():
                result = self._played(transaction, doubts)
            if not isinstance(result, Result):
                return result
            doubts.settle(result.doubts)
            if self.recap is None or access == "read" or result.read_only:
                report = transaction.report(result)
            elif self.amendable:
                report = transaction.commit(result, transaction.request)
            else:
                report = transaction.commit(result, request={})
            return transaction.with_own_follow_ups(report, result)

    def _access_for(self, context: Context, args: Sequence[Any], keywords: Request) -> Access:
        """Return the access for one run. A command with `saves_if` never saves at a seat."""
        if self.saves_if is None:
            return self.access
        given = dict(zip(self.signature.positional, args, strict=False)) | keywords
        if self.saves_if(given) and not context.audience:
            return "write"
        return "read"

    def _played(self, transaction: Transaction, doubts: Doubts) -> Any:
        """Call the method, and roll the dice if it returns a roll."""
        doubts.look_at_the_request()
        if self.recap is None:  # The method itself may write files.
            doubts.raise_questions()
        result = self.call_method(transaction)
        if isinstance(result, Check):
            transaction.warnings += result.warnings
            result = result.settle(result.judge(transaction.dice))
        if isinstance(result, Result) and "dice" in self.signature.fields:
            transaction.dice.finish()
        return result

    def rehearse(self, transaction: Transaction) -> Any:
        """Call the method without rolling or saving, and refuse if it raises a question."""
        doubts = self.doubts(transaction)
        with doubts.before_refusals():
            result = self.call_method(transaction)
        doubts.raise_questions()
        return result

    def doubts(self, transaction: Transaction) -> Doubts:
        if self.seat and transaction.context.audience:
            return Doubts(self, transaction, allowed=self.seat.fields)
        return Doubts(self, transaction, allowed=None)

    def is_bare_word(self, word: str) -> bool:
        return bool(self._bare_words and self._bare_words.pattern.fullmatch(word))

    def read_bare_word(self, word: str, request: Request) -> Request:
        return cast(BareWords, self._bare_words).read(word, request)

    def take_request(
        self,
        transaction: Transaction,
        args: Sequence[Any],
        keywords: Request,
        form: "ShortForm | None" = None,
    ) -> None:
        """Check the fields, and make them the transaction's request. `form` expands its words."""
        keywords = dict(keywords)
        if YES.checked(keywords.pop(YES.name, None) or False):
            transaction.takes_defaults = True
        if form:
            check_tiers(keywords.get(WORDS.name, ()))
            keywords = form.expand(transaction, keywords)
        request = self.signature.request(args, keywords)
        if self.implied:
            request = self.implied(transaction) | request
        transaction.request = request

    def call_method(self, transaction: Transaction) -> Any:
        request = transaction.request
        if request.get("no_hero") and (request.get("hero") or request.get("heroes")):
            raise UsageError("--hero and --no-hero are opposites. Pick one.")
        group = self.owner(transaction.context)
        group._transaction = transaction
        return self.function(group, **self.signature.with_defaults(request))


class _Method:
    """The descriptor that exposes a command as a method of its group in the Python API."""

    def __init__(self, declared: Command) -> None:
        self._command = declared

    def __set_name__(self, owner: type[Commands], name: str) -> None:
        self._command.attach(owner, name)

    def __get__(self, group: Commands | None, _: type) -> Any:
        if group is None:
            return self._command
        if self._command.is_roll:
            return RollMethod(self._command, group._context)

        @wraps(self._command.function)
        def method(*args: Any, **keywords: Any) -> Any:
            return self._command.run(group._context, args, keywords)

        return method


class RollMethod(Generic[P, R]):
    """A callable that rolls. `odds`, `counts` and `each` take the same fields and never save."""

    def __init__(self, command: Command, context: Context, form: "ShortForm | None" = None) -> None:
        self._form = form
        self._command = command
        self._context = context
        self.__doc__ = command.help

    def __call__(self, *args: P.args, **fields: P.kwargs) -> R:
        return cast(R, self._command.run(self._context, args, fields, form=self._form))

    def odds(self, *args: P.args, **fields: P.kwargs) -> Odds:
        """Return the exact chance of each outcome."""
        with self._command.transaction(self._context, "read") as transaction:
            check, trials = self._prepare(transaction, args, fields, "--odds")
            exact = trials.odds()
            chances = {outcome: float(chance) for outcome, chance in exact.items()}
            facts = {**check.inputs, "form": "odds", "odds": as_text(exact), "chances": chances}
            return cast(Odds, transaction.report(Result({**facts, **check.advice()})))

    def counts(self, times: int, /, *args: P.args, **fields: P.kwargs) -> Counts:
        """Roll `times` times and return how often each outcome occurred."""
        with self._command.transaction(self._context, "read") as transaction:
            check, trials = self._prepare(transaction, args, fields, "--times", times)
            counts = trials.counts(times, transaction.random)
            facts = {**check.inputs, "form": "counts", "times": times, "counts": counts}
            return cast(Counts, transaction.report(Result(facts)))

    def each(self, times: int, /, *args: P.args, **fields: P.kwargs) -> Iterator[R]:
        """Yield `times` rolls from the current sheets. Equal results may be the same object."""
        with self._command.transaction(self._context, "read") as transaction:
            check, trials = self._prepare(transaction, args, fields, "--times", times)
            trials.allow_each(times)
        report = lru_cache(maxsize=1024)(lambda verdict: transaction.report(check.settle(verdict)))
        dice = RandomDice(transaction.random)
        judge = check.judge
        return cast(Iterator[R], (report(judge(dice)) for _ in range(times)))

    def _prepare(
        self,
        transaction: Transaction,
        args: Sequence[Any],
        fields: Request,
        flag: str,
        times: int = 1,
    ) -> tuple[Check[Any, R], Trials]:
        self._command.take_request(transaction, args, fields, self._form)
        if "dice" in transaction.request:
            raise UsageError(f"{flag} and --dice do not go together. Pick one.")
        if transaction.request.get("log"):
            raise UsageError(f"{flag} saves nothing, so it takes no --log. Pick one.")
        if not 1 <= times <= MOST_TIMES:
            raise UsageError(f"--times goes from 1 to 100 million ({MOST_TIMES}), not {times}.")
        check: Check[Any, R] = self._command.rehearse(transaction)
        transaction.warnings += check.warnings
        transaction.release()  # Working out the odds can take seconds.
        if check.trials:
            return check, check.trials()
        return check, Trials(check.judge, check.outcomes)


class Declared(Protocol[T]):
    """How type checkers see a declared method: a `Command` on the class, a `T` on an instance."""

    @overload
    def __get__(self, group: None, owner: type, /) -> Command: ...
    @overload
    def __get__(self, group: Commands, owner: type, /) -> T: ...


class Decorator(Protocol[R]):
    """The type of `command(...)`, which accepts only a method whose result the view can draw."""

    @overload
    def __call__(
        self, method: Callable[Concatenate[Any, P], Check[Any, R]], /
    ) -> Declared[RollMethod[P, R]]: ...
    @overload
    def __call__(
        self, method: Callable[Concatenate[Any, P], Result[R] | R], /
    ) -> Declared[Callable[P, R]]: ...


@overload
def command(*, view: View[R], **settings: Unpack[Settings]) -> Decorator[R]: ...


@overload
def command(
    *, saves: Literal[True], view: View[R], recap: Recapper[R], **settings: Unpack[Settings]
) -> Decorator[R]: ...


def command(
    *,
    saves: bool = False,
    view: View[Any],
    recap: Recapper[Any] | None = None,
    **settings: Unpack[Settings],
) -> Any:
    """Declare a method of a `Commands` class as a command.

    `view` draws the result. With `saves`, the result is saved with a line in the journal, and
    `recap` adds the result to the recap of a session.
    """
    if saves != (recap is not None):
        raise TypeError("A command needs a recap if it saves, and takes none if it does not.")
    return lambda method: _Method(Command(method, view, recap, settings))


class ShortForm(Declaration):
    """A short form, with its long form's flags. After one dash, only a lone letter is a flag."""

    takes_colon = True

    def __init__(
        self, name: str, long: Command, read: Reader, write_follow_up: FollowUpWriter, help: str
    ) -> None:
        super().__init__(long.function, long.extras)
        self.long = long
        self._read = read
        self.write_follow_up = write_follow_up
        self.help = help
        self.system = long.system
        self.scope = long.scope
        self.register(name)

    @cached_property
    def fields(self) -> dict[str, Field]:
        flags = {name: each for name, each in self.long.fields.items() if each.option.names}
        return {WORDS.name: WORDS, **flags}

    def expand(self, transaction: Transaction, typed: Request) -> Request:
        """Return the long form's request for the bare words and the flags that were typed."""
        flags = dict(typed)
        words = flags.pop(WORDS.name, ())
        with transaction.browsing():
            return self._read(transaction, words, flags)
