"""What the questions return. The fields are those of the command line's JSON, with `from_` for `from`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from ._display import SHOWN, Result, brief, html_table
from ._errors import exception

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import DTypeLike, NDArray

Convention: TypeAlias = Literal["normal", "misere"]
Values: TypeAlias = dict[str, int | list[int] | list[list[int]]]
Status: TypeAlias = Literal["proved", "observed", "open"]


@dataclass(frozen=True, kw_only=True, repr=False)
class NamedGame(Result):
    """A game that can be given by name."""

    name: str
    title: str = ""
    rules: str
    description: str


@dataclass(frozen=True, kw_only=True, repr=False)
class Checked(Result):
    """The cases that an observed formula was fitted to, and the larger ones that it was then tested on."""

    fitted: int
    tested: int
    cases: str


@dataclass(frozen=True, kw_only=True, repr=False)
class Founded(Result):
    """A result that is proved, or that rests on a formula which is only ``observed``."""

    status: Status = "proved"
    formula: str | None = None
    holds_for: str | None = None
    """The values of the ``given``s that the formula holds for, if not for all."""
    sentence: str | None = None
    checked: Checked | None = None

    def _shown(self) -> Iterator[tuple[str, object]]:
        return (item for item in super()._shown() if item[0] != "status" or self.sentence)


@dataclass(frozen=True, kw_only=True, repr=False)
class LosingPositions(Founded):
    """Where the player to move loses. The `formula` is true exactly there, or None if there is no short one."""

    scope: str = ""
    """The positions that it speaks of, in words, such as ``a single heap``."""
    names: list[str] = field(default_factory=list)
    """What a start is made of."""
    legend: str = ""
    """What each of the names is."""
    first: list[Any] = field(default_factory=list)
    """The first starts that lose: each is the value of the one name, or a list with a value for each."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Obstacle(Result):
    """What stood in the way of a proof."""

    sentence: str
    span: list[int] | None
    """The start and the end of the part at fault, in the explanation's `rules`."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Recurrence(Result):
    """How each position of a program is worked out: what an entry means, its equation line by line, and the cost."""

    entry: str
    equation: list[str]
    answer: str
    cost: str


@dataclass(frozen=True, kw_only=True, repr=False)
class Arrow(Result):
    """A step of an `Automaton`: one digit of each number, and the next state."""

    digits: list[int]
    to: int


@dataclass(frozen=True, kw_only=True, repr=False)
class Automaton(Result):
    """Reads a position's digits from the largest place on, starting in state 0, and accepts it if it loses."""

    numeration: str
    places: list[int]
    reads: list[str]
    accepting: list[int]
    states: list[list[Arrow]]


@dataclass(frozen=True, kw_only=True, repr=False)
class Change(Result):
    """What a move does to one heap."""

    heap: int
    """The number of the heap, from 1."""
    from_: int
    to: list[int]
    """The non-empty heaps left of it, smallest first."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Move(Result):
    """A move. `str` gives it in words."""

    take: int
    """The fall in the total of all heaps: 0 for a plain split."""
    changes: list[Change]
    _words: str | None = field(default=None, repr=False, compare=False)

    def __str__(self) -> str:
        return self._words or repr(self)


@dataclass(frozen=True, kw_only=True, repr=False)
class StateMove(Move):
    """A move of a program. It changes the `state`, and so has no `take` and no `changes` of heaps."""

    take: int = field(default=0, repr=False)
    changes: list[Change] = field(default_factory=list, repr=False)
    text: str
    """The move in the program's own terms, such as ``a[2] -= 3``."""
    words: str | None = None
    """The move in the words of its statement's ``as``, if that has one."""
    again: bool = False
    """Whether the same player moves next."""
    gain: int | None
    game: int | None
    """In a sum of games, the number of the one that is played in, from 1."""
    heap: int | None
    state: Values
    """What the move leaves."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Input(Result):
    """Something that a position of a program gives, or with `has_start` may give."""

    name: str
    kind: Literal["number", "list", "bag", "heaps", "lists"]
    is_given: bool
    has_start: bool
    label: str | None = None
    """What the game's ``function`` calls it, where that is another name."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Reply(Result):
    """A move from a lost position, and the winner's answer to it, unless the game is over."""

    move: Move
    reply: Move | None

    def __str__(self) -> str:
        return f"if they {self.move}, " + (f"then {self.reply}" if self.reply else "that ends the game")


@dataclass(frozen=True, kw_only=True, repr=False)
class Group(Result):
    """Heaps that are played under the same rules."""

    rules: str
    heaps: list[int]

    def __str__(self) -> str:
        return f"{brief(self.heaps)} under {self.rules}"


@dataclass(frozen=True, kw_only=True, repr=False)
class Answer(Founded):
    """Who wins a position, how, and why."""

    rules: str
    convention: Convention
    winner: Literal["first", "second", "tie"]
    """``first`` is the player about to move. Only programs tie."""
    grundy: int | None
    move: Move | None
    """A winning move, if there is one. For a program it is the first best move, and a `StateMove`."""
    method: Literal["search", "table", "rolling", "pattern"]
    reason: str
    groups: list[Group] = field(default_factory=list)
    moves: list[Move] | None
    """With ``moves=True``, the winning moves up to the limit."""
    move_count: int | None
    """With ``moves=True``, how many moves win, where that can be counted."""
    replies: list[Reply] | None = None
    """For a lost position with few moves, the reply to each."""
    length: int | None = None
    """With ``length=True``, the number of moves when the winner hurries and the loser stalls."""
    given: Values | None = None
    state: Values | None = None
    lead: int | None = None
    """With ``gain``, the first player's total less the second's."""
    line: list[StateMove] | None = None
    """With ``gain``, best play by both in turn."""
    line_is_cut: bool | None = None

    def _shown(self) -> Iterator[tuple[str, object]]:
        shown = ((name, value) for name, value in super()._shown() if name != "replies")
        return ((name, value) for name, value in shown if value or name not in ("groups", "given"))

    def _repr_html_(self) -> str:
        replies = (("" if index else "replies", reply) for index, reply in enumerate(self.replies or []))
        return html_table((name, [value]) for name, value in [*self._shown(), *replies])

    def __bool__(self) -> bool:
        raise TypeError('an Answer is neither true nor false: ask whether its winner == "first"')


@dataclass(frozen=True, kw_only=True, repr=False)
class Pattern(Result):
    """``value(n + period) == value(n) + saltus`` for all `n` from `preperiod` on, with the least such numbers."""

    status: Status
    """An ``observed`` pattern is not proved, and may break later."""
    preperiod: int
    period: int
    saltus: int


@dataclass(frozen=True, kw_only=True, repr=False)
class RareHeaps(Result):
    """The heaps whose Grundy value has an even number of ones under the mask that makes them fewest."""

    mask: int
    uses_parity: bool
    count: int
    last: int | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Record(Result):
    """Facts about the Grundy values that were computed."""

    max: int
    max_at: int
    rare: RareHeaps | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Presentation(Result):
    """A commutative monoid by generators and relations. `str` gives ``<a, b | a^2=1, b^3=b>``."""

    generators: list[str]
    relations: list[str]
    _words: str | None = field(default=None, repr=False, compare=False)

    def __str__(self) -> str:
        return self._words or repr(self)


@dataclass(frozen=True, kw_only=True, repr=False)
class Quotient(Result):
    """A misère quotient: the player to move loses exactly if the heaps' `values` multiply to a `losing` element."""

    status: Literal["proved", "partial"]
    """A ``partial`` one is exact for any number of heaps up to `checked_to`."""
    order: int
    losing_order: int
    period: int | None
    preperiod: int | None
    checked_to: int
    presentation: Presentation
    losing: list[str]
    values: list[str]
    """Of each heap from 0 on: to the end of the first period, or as far as was verified."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Explanation(Result):
    """What is known about a game's single heaps, and why."""

    rules: str
    convention: Convention
    status: Status
    """That of the Grundy values, or of the outcomes where the game has none. A closed form is proved."""
    grundy: Pattern | None
    values: list[int] | None = None
    """Where that pattern is proved and short, the Grundy values from heap 0 to the end of its first period."""
    outcome: Pattern | None
    checked_to: int | None
    theorem: str | None
    statement: str
    strategy: str | None
    proof: str | None
    record: Record | None
    quotient: Quotient | None = None
    losing: LosingPositions | None = None
    automaton: Automaton | None = None
    left_automaton: Automaton | None = None
    """In its place, one whose numbers start together. A number that has ended gives the base as its digit."""
    obstacle: Obstacle | None = None
    recurrence: Recurrence | None = None
    stopped: str | None
    """Why the work ended early, if the budget ran out."""


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Table(Founded):
    """Single heaps from `from_` to `to`. In each array, index `i` is the heap ``from_ + i``."""

    rules: str
    convention: Convention
    from_: int
    to: int
    loses: "NDArray[np.bool_]" = field(repr=False)
    """Whether the player to move loses."""
    grundy: "NDArray[np.int64] | None" = field(repr=False)
    """The Grundy values, if the game has them. If one is 2^63 or more, the array holds Python's integers."""
    genus: list[str] | None = field(default=None, repr=False)
    """With ``genus=True``, each heap's genus, such as ``4^146``."""
    leads: list[int] | None = field(default=None, repr=False)
    """With ``gain``, the lead of the player to move."""
    _ties: Sequence[int] = field(default=(), repr=False)

    @cached_property
    def outcomes(self) -> str:
        """``L`` or ``W`` for each heap, for the player to move, or ``T`` where a program ties."""
        letters = bytearray(self.loses.tobytes().translate(bytes.maketrans(b"\0\1", b"WL")))
        for index in self._ties:
            letters[index] = ord("T")
        return letters.decode()

    @cached_property
    def losing(self) -> list[int]:
        """The heaps that lose for the player to move."""
        return [self.from_ + index for index in self.loses.nonzero()[0].tolist()]

    def __len__(self) -> int:
        return len(self.loses)

    def __array__(self, dtype: "DTypeLike | None" = None, copy: bool | None = None) -> "NDArray[Any]":
        """The Grundy values."""
        import numpy as np

        if self.grundy is None:
            raise exception("unsupported", "this table has no Grundy values", "its outcomes are the array `loses`")
        if copy is None:
            return np.asarray(self.grundy, dtype=dtype)
        return np.array(self.grundy, dtype=dtype, copy=copy)

    def _head(self) -> Iterator[tuple[str, Sequence[object]]]:
        more = ["…"] if len(self) > SHOWN else []
        ties = self._ties[:SHOWN]
        yield "outcomes", ["T" if i in ties else "WL"[int(loses)] for i, loses in enumerate(self.loses[:SHOWN])] + more
        if self.grundy is not None:
            yield "grundy", self.grundy[:SHOWN].tolist() + more
        if self.genus is not None:
            yield "genus", self.genus[:SHOWN] + more
        if self.leads is not None:
            yield "leads", [*self.leads[:SHOWN], *more]

    def __repr__(self) -> str:
        head = {name: [brief(cell, quoted=False) for cell in cells] for name, cells in self._head()}
        grundy = f", grundy=[{', '.join(head['grundy'])}]" if "grundy" in head else ""
        return f"{super().__repr__()[:-1]}, outcomes={''.join(head['outcomes'])!r}{grundy})"

    def _repr_html_(self) -> str:
        heaps = range(self.from_, self.from_ + min(len(self), SHOWN))
        return super()._repr_html_() + html_table([("heap", heaps), *self._head()])


@dataclass(frozen=True, kw_only=True, repr=False)
class Grid(Founded):
    """A table of two numbers. Row `i` and column `j` are the pair ``starts[0] + i, starts[1] + j``."""

    rules: str
    convention: Convention
    from_: int
    to: int
    names: list[str]
    starts: list[int]
    """The first value of each number, which for a ``given`` is at least 1."""
    outcomes: list[str]
    """``L``, ``W`` or ``T`` for the player to move."""
    grundy: list[list[int]] | None = field(repr=False)
    """The Grundy values, if the game has them."""
    leads: list[list[int]] | None = field(repr=False)
    """With ``gain``, the lead of the player to move."""

    @cached_property
    def losing(self) -> list[tuple[int, int]]:
        """The pairs that lose for the player to move."""
        rows = enumerate(self.outcomes, self.starts[0])
        return [(i, j) for i, row in rows for j, outcome in enumerate(row, self.starts[1]) if outcome == "L"]

    def _repr_html_(self) -> str:
        cells: Sequence[Sequence[object]] = self.grundy or self.leads or self.outcomes
        columns = range(self.starts[1], self.starts[1] + min(len(cells[0]), SHOWN))
        rows = ((brief(i), row[:SHOWN]) for i, row in enumerate(cells[:SHOWN], self.starts[0]))
        return html_table([(" \\ ".join(self.names), columns), *rows])


@dataclass(frozen=True, kw_only=True, repr=False)
class Summary(Founded):
    """The totals of a table. `max`, `sum` and `last` are of the Grundy values, if it has them."""

    rules: str
    convention: Convention
    from_: int
    to: int
    losing_count: int
    max: int | None
    sum: int | None
    last: int | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Count(Founded):
    """How many positions lose and win for the player to move."""

    rules: str
    losing: int
    winning: int
    modulus: int | None
    """The number that both counts are remainders of, unless they are exact."""
    ties: int | None = None
    """How many positions tie, if any do. Only a program has them."""
    losing_sum: int | None = None
    """With ``sum=True``, the total of all heaps of all losing positions."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Pick(Result):
    """A move in a row of coins."""

    take: int
    end: Literal["left", "right"]

    def __str__(self) -> str:
        return f"take {self.take} from the {self.end}"


@dataclass(frozen=True, kw_only=True, repr=False)
class Score(Result):
    """How a row of coins is shared when each player makes their lead as large as they can."""

    rules: str
    first: int
    second: int
    winner: Literal["first", "second", "tie"]
    move: Pick | None
    line: list[Pick]
    """Best play to the end, the players taking turns."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Longest(Result):
    """A record of a survey, and the games that hold it."""

    value: int
    count: int
    """How many games reach it. Where they are many, `rules` lists only the first."""
    rules: list[str]


@dataclass(frozen=True, kw_only=True, repr=False)
class SurveyRecords(Result):
    """The longest proved periods and preperiods in a family of games."""

    games: int
    unproved: int
    """How many games have no proved pattern. Any of those might beat a record."""
    outcome_period: Longest | None
    outcome_preperiod: Longest | None
    grundy_period: Longest | None
    grundy_preperiod: Longest | None
    quotients: int = 0
    """How many games have a misère quotient that is proved for all heaps."""
    quotient_order: Longest | None = None
    quotient_period: Longest | None = None
    unproved_rules: list[str]
    errors: list[str]
    """The games that could not be explained, each with the cause."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Plot:
    """A picture, which a notebook shows. Write `svg` or `png` to a file to keep it."""

    caption: str
    svg: str = field(repr=False)
    png: bytes = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg

    def _repr_png_(self) -> bytes:
        return self.png


@dataclass(frozen=True, kw_only=True, repr=False)
class Claim:
    """What a certificate says of every heap."""

    of: str
    preperiod: int
    period: int
    saltus: int


@dataclass(frozen=True, kw_only=True, repr=False)
class Verified:
    """What a true certificate proves, by which theorem, and the last heap that was checked against the definition."""

    rules: str
    convention: Convention
    claim: Claim
    theorem: str
    checked_to: int | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Coverage(Result):
    """How many tests were passed, the range of their inputs, and how many more had no answer."""

    positions: int
    range: str
    skipped: int


@dataclass(frozen=True, kw_only=True, repr=False)
class Counterexample(Result):
    """A start with a wrong answer. `truth` says who wins there, and how."""

    position: Values
    input: str | None
    expected: str
    got: str
    truth: str


@dataclass(frozen=True, kw_only=True, repr=False)
class Check(Result):
    """Whether a formula or a function answers a game rightly."""

    rules: str
    convention: Convention
    verdict: Literal["proved", "agrees", "wrong", "undecided"]
    sentence: str
    checked: Coverage
    counterexample: Counterexample | None
