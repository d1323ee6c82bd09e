"""A game, and the questions that it answers."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal, TypeAlias, overload

from . import _native
from ._check import Candidate, answering
from ._display import html_table
from ._errors import exception
from ._options import MEMORY, TIMEOUT, Commas, Number, Numbers
from ._results import (
    Answer,
    Check,
    Convention,
    Count,
    Explanation,
    Grid,
    Input,
    NamedGame,
    Plot,
    Score,
    Summary,
    Table,
    Verified,
)

_PICKLE_VERSION = 1

Rules: TypeAlias = "Game | str | os.PathLike[str] | Iterable[Number]"
Value: TypeAlias = Numbers | Iterable[Iterable[Number]]
Position: TypeAlias = Value | Mapping[str, Value]


class Game:
    """The rules of a take-away game.

    `rules` is text as the command line takes it (``"1,3,4"``, ``"0.77"``, ``"wythoff"``, a program), the `Path` of a
    ``.game`` file, or a collection of amounts. Under `misere` the player who cannot move wins. Games are equal if their
    rules have the same normal form.

    Every question has a budget: `timeout` in seconds (None for no limit), `memory` in bytes or as a size such as
    ``"500M"``, and `threads` (None for all). When it runs out, `Undecided` is raised.
    """

    __slots__ = ("_rules",)
    _rules: _native.Rules

    def __init__(self, rules: Rules, *, misere: bool = False) -> None:
        if isinstance(rules, Game):
            self._rules = rules._rules
        elif isinstance(rules, str):
            self._rules = _native.Rules(rules)
        elif isinstance(rules, os.PathLike):
            self._rules = _native.Rules(Path(rules).read_text("utf-8-sig", "replace"))
        elif isinstance(rules, Iterable) and not isinstance(rules, bytes | bytearray | Mapping):
            self._rules = _native.Rules.of_amounts(rules)
        else:
            cause = f"rules cannot be of type {type(rules).__name__}"
            raise exception("rules", cause, 'give text such as "0.77" or "1,3,4", or a list of amounts')
        self._rules = self._under(misere)

    @property
    def rules(self) -> str:
        """The rules in their normal form, as text that gives this game again."""
        return self._rules.text

    @property
    def convention(self) -> Convention:
        """``normal`` if the player who cannot move loses, and ``misere`` if that player wins."""
        return self._rules.convention

    @property
    def inputs(self) -> list[Input]:
        """What a position gives: the ``given``s without a value, and the variables. Plain one-line rules have none."""
        return self._rules.inputs

    def given(self, /, **values: Value) -> Game:
        """The game with these values for some of its ``given``s."""
        game = Game(self)
        game._rules = self._rules.given(list(values.items()))
        return game

    def solve(
        self,
        /,
        *heaps: Position,
        misere: bool = False,
        method: Literal["auto", "search", "table", "rolling", "pattern"] = "auto",
        moves: bool = False,
        limit: int = 100,
        length: bool = False,
        conjecture: bool = False,
        last: Number | None = None,
        and_: Iterable[tuple[Rules, Position]] = (),
        commas: Commas = None,
        timeout: float | None = TIMEOUT,
        memory: int | str = MEMORY,
        threads: int | None = None,
        **inputs: Value,
    ) -> Answer:
        """Who wins the position, with which move, and why.

        The heaps are separate arguments, one list, or one text such as ``"[3, 4, 10^9]"``. `moves` counts the winning
        moves and lists up to `limit` of them. `last` continues a game whose previous move took that many. `and_` adds
        heaps under other rules to the same game, as pairs: ``and_=[("kayles", [5, 7])]``. `commas` says what those in
        ``"100,200"`` mean. `length` adds the number of moves when the winner hurries and the loser stalls.
        With `conjecture`, an observed formula may answer where nothing proved does, and `status` then says so.

        A program's `inputs` are keywords, bare values in the order declared, one text, or a mapping. Use a mapping for
        a name that is one of this method's keywords.
        """
        groups = [_group(self._under(misere), heaps, inputs), *_groups(and_)]
        limits = _native.Limits(timeout, memory, threads)
        return _native.Rules.solve(
            groups, method, limit if moves else None, bool(length), bool(conjecture), last, commas, limits
        )

    def judge(
        self,
        text: str,
        /,
        *,
        timeout: float | None = TIMEOUT,
        memory: int | str = MEMORY,
        threads: int | None = None,
    ) -> list[str]:
        """The game's ``output`` for each position in a judge's input, which is read by the game's ``input``.

        `timeout` counts for each position.
        """
        return self._rules.judge(text, None, _native.Limits(timeout, memory, threads))

    def output(
        self,
        /,
        *heaps: Position,
        timeout: float | None = TIMEOUT,
        memory: int | str = MEMORY,
        threads: int | None = None,
        **inputs: Value,
    ) -> str:
        """The game's ``output`` for one position, which is given as to `solve`."""
        _, position = _group(self._rules, heaps, inputs)
        return self._rules.judge(None, position, _native.Limits(timeout, memory, threads))[0]

    def check(
        self,
        solution: Callable[..., object] | None = None,
        /,
        *,
        wins: Candidate | None = None,
        loses: Candidate | None = None,
        lead: Candidate | None = None,
        grundy: Candidate | None = None,
        count: int | None = None,
        seed: int = 0,
        misere: bool = False,
        timeout: float | None = TIMEOUT,
        memory: int | str = MEMORY,
        threads: int | None = None,
    ) -> Check:
        """Whether a formula or a function is right, and if not, the smallest start found at which it is wrong.

        Give one of: a `solution`, which returns the game's ``output``, or a formula or function for `wins`, `loses`,
        `lead` or `grundy`. A function gets the inputs in the order of the game's ``function``, or else as declared.
        A formula is proved where that can be done. `count` bounds the tests, and `seed` picks the random ones.
        """
        offered = {"output": solution, "wins": wins, "loses": loses, "lead": lead, "grundy": grundy}
        given = [(quantity, candidate) for quantity, candidate in offered.items() if candidate is not None]
        if len(given) != 1 or not (isinstance(given[0][1], str) or callable(given[0][1])):
            raise TypeError("check() takes one function, or one formula or function as wins, loses, lead or grundy")
        [(quantity, candidate)] = given
        asked = candidate if isinstance(candidate, str) else answering(candidate, quantity)
        limits = _native.Limits(timeout, memory, threads)
        return _native.check(self._under(misere), quantity, asked, count, seed, limits)

    def explain(
        self,
        to: Number | None = None,
        *,
        misere: bool = False,
        timeout: float | None = TIMEOUT,
        memory: int | str = MEMORY,
        threads: int | None = None,
    ) -> Explanation:
        """The game's periods, its strategy and the proof, computing no heap past `to`.

        If the budget runs out, the result says what is known so far, and its `stopped` says why.
        """
        return self._under(misere).explain(to, _native.Limits(timeout, memory, threads))

    @overload
    def table(
        self,
        to: Number,
        *,
        from_: Number = 0,
        losing: bool = False,
        summary: Literal[False] = False,
        genus: bool = False,
        conjecture: bool = False,
        misere: bool = False,
        timeout: float | None = None,
        memory: int | str = MEMORY,
        threads: int | None = None,
    ) -> Table | Grid: ...

    @overload
    def table(
        self,
        to: Number,
        *,
        from_: Number = 0,
        losing: bool = False,
        summary: Literal[True],
        conjecture: bool = False,
        misere: bool = False,
        timeout: float | None = None,
        memory: int | str = MEMORY,
        threads: int | None = None,
    ) -> Summary: ...

    def table(
        self,
        to: Number,
        *,
        from_: Number = 0,
        losing: bool = False,
        summary: bool = False,
        genus: bool = False,
        conjecture: bool = False,
        misere: bool = False,
        timeout: float | None = None,
        memory: int | str = MEMORY,
        threads: int | None = None,
    ) -> Table | Grid | Summary:
        """Outcomes and Grundy values of the single heaps from `from_` to `to`, both included.

        The arrays count towards `memory`, at 9 bytes a heap. `losing` computes outcomes alone, at 1 byte a heap.
        `summary` gives totals and keeps no rows. `genus` adds each heap's genus, which is found by search.
        `conjecture` is as for `solve`. A game of two numbers, such as two heaps, gives a `Grid`.
        """
        limits = _native.Limits(timeout, memory, threads)
        return self._under(misere).table(from_, to, bool(losing), bool(summary), bool(genus), bool(conjecture), limits)

    def count(
        self,
        to: Number | None = None,
        *,
        from_: Number = 0,
        heaps: Number | None = None,
        unordered: bool = False,
        mod: Number | None = None,
        conjecture: bool = False,
        sum: bool = False,
        total: Number | None = None,
        misere: bool = False,
        timeout: float | None = None,
        memory: int | str = MEMORY,
        threads: int | None = None,
    ) -> Count:
        """How many positions lose and win, with each heap from `from_` to `to`, exactly or modulo `mod`.

        `heaps` is their number: by default 1, or as many as the rules are written for. `unordered` counts as one the
        positions that differ only in the order of their heaps. `total` bounds the sum of a position's heaps, and
        `sum` adds up all heaps of all losing positions.
        """
        to = total if to is None else to
        if to is None:
            raise TypeError("count() needs `to` or `total`")
        limits = _native.Limits(timeout, memory, threads)
        return self._under(misere).count(
            from_, to, heaps, bool(unordered), mod, bool(conjecture), bool(sum), total, limits
        )

    def score(
        self,
        values: Iterable[Number] | str | None = None,
        *,
        end: Literal["left", "right", "either"] = "left",
        stones: Number | None = None,
        commas: Commas = None,
        timeout: float | None = TIMEOUT,
        memory: int | str = MEMORY,
        threads: int | None = None,
    ) -> Score:
        """Best play on a row of coins with `values`, or of `stones` coins worth 1, where the richer player wins.

        The rules say how many coins a player may take from `end`.
        """
        return self._rules.score(values, stones, end, commas, _native.Limits(timeout, memory, threads))

    def code(
        self,
        lang: Literal["python", "rust", "cpp", "java", "javascript", "go"] = "python",
        *,
        returns: Literal["winner", "lead", "grundy", "move"] | None = None,
        many: bool = False,
        end: Literal["left", "right", "either"] | None = None,
        to: Number | None = None,
        method: Literal["auto", "memo", "search", "table", "rolling", "pattern"] = "auto",
        conjecture: bool = False,
        judge: bool = False,
        main: bool = False,
        layout: Literal["lines", "counted", "sized", "single", "ended"] | None = None,
        words: Sequence[str] | None = None,
        misere: bool = False,
        timeout: float | None = TIMEOUT,
        memory: int | str = MEMORY,
        threads: int | None = None,
    ) -> str:
        """Source code for a function that answers the game, with a comment on why it is right and what it costs.

        With `judge` it is what the game's judge takes. With `main` it is a whole program, which reads positions by
        `layout` and prints `words`. Code that accepts more than it could finish in seconds comes with a warning.
        """
        if not main and (layout or words):
            raise exception("input", "layout and words are for a whole program", "add main=True")
        keywords = {"lang": lang, "returns": returns, "many": many, "end": end, "to": to, "method": method}
        whole = {"judge": judge, "layout": (layout or "lines") if main else None, "words": words}
        limits = _native.Limits(timeout, memory, threads)
        return _native.code(self._under(misere), {**keywords, **whole, "conjecture": conjecture}, limits)

    def plot(
        self,
        to: Number,
        *,
        pairs: bool = False,
        width: int | None = None,
        misere: bool = False,
        timeout: float | None = TIMEOUT,
        memory: int | str = MEMORY,
        threads: int | None = None,
    ) -> Plot:
        """A picture of the heaps up to `to`, or with `pairs` of the losing pairs of heaps. A notebook shows it."""
        return _native.plot(self._under(misere), to, pairs, width, _native.Limits(timeout, memory, threads))

    def certificate(
        self,
        to: Number | None = None,
        *,
        misere: bool = False,
        timeout: float | None = TIMEOUT,
        memory: int | str = MEMORY,
        threads: int | None = None,
    ) -> str:
        """The proof that `explain` finds, as JSON that `verify` checks."""
        return _native.certificate(self._under(misere), to, _native.Limits(timeout, memory, threads))

    def _under(self, misere: bool) -> _native.Rules:
        return self._rules.misere() if misere else self._rules

    def __eq__(self, other: object) -> bool:
        return self._rules == other._rules if isinstance(other, Game) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._rules)

    def __str__(self) -> str:
        return self.rules

    def __repr__(self) -> str:
        return f"Game({self.rules!r})"

    def _repr_html_(self) -> str:
        ending = "wins" if self.convention == "misere" else "loses"
        return html_table([("rules", [self.rules]), ("who cannot move", [ending])])

    def __getstate__(self) -> tuple[int, str]:
        return _PICKLE_VERSION, self._rules.text_with_problem

    def __setstate__(self, state: tuple[int, str]) -> None:
        if state[0] != _PICKLE_VERSION:
            cause = f"this game was pickled in format {state[0]!r}, and this release reads format {_PICKLE_VERSION}"
            raise exception("input", cause, "upgrade lastone")
        self._rules = _native.Rules(state[1])


def verify(
    certificate: str | bytes | os.PathLike[str],
    *,
    timeout: float | None = TIMEOUT,
    memory: int | str = MEMORY,
    threads: int | None = None,
) -> Verified:
    """Checks a certificate, given as its text or as a `Path`. One that does not prove its claim raises an `Error`."""
    content = Path(certificate).read_bytes() if isinstance(certificate, os.PathLike) else certificate
    limits = _native.Limits(timeout, memory, threads)
    return _native.verify(content.encode() if isinstance(content, str) else content, limits)


def games() -> list[NamedGame]:
    """The games that can be given by name."""
    return _native.games()


def shelf() -> list[NamedGame]:
    """The programs that can be given by name. Each one's `rules` is its commented text."""
    return _native.shelf()


def _group(
    rules: _native.Rules, values: tuple[Position, ...], keywords: Mapping[str, Value]
) -> tuple[_native.Rules, object]:
    """The rules with their position: heaps, text, or pairs of a name or None and a value."""
    names = [name for declared in rules.inputs for name in (declared.name, declared.label) if name]
    if unknown := [name for name in keywords if name not in names]:
        inputs = f"; the game's inputs are {', '.join(names)}" if names else ""
        raise TypeError(f"solve() got an unexpected keyword argument {unknown[0]!r}{inputs}")
    if not names and not rules.is_program:
        return rules, values[0] if len(values) == 1 else values
    if len(values) == 1 and isinstance(values[0], str) and not keywords:
        return rules, values[0]
    pairs: list[tuple[str | None, object]] = []
    for value in (*values, keywords):
        if not isinstance(value, Mapping):
            pairs.append((None, value))
        elif unknown := [name for name in value if name not in names]:
            raise exception("input", f"the game has no input {unknown[0]!r}", f"its inputs are {', '.join(names)}")
        else:
            pairs += value.items()
    return rules, pairs


def _groups(pairs: Iterable[tuple[Rules, Position]]) -> list[tuple[_native.Rules, object]]:
    pairs = list(pairs) if isinstance(pairs, Iterable) else [pairs]
    if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
        raise exception("input", "and_ is not a list of pairs of rules and heaps", 'write and_=[("kayles", [5, 7])]')
    return [_group(Game(rules)._rules, (heaps,), {}) for rules, heaps in pairs]
