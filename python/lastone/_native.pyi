from collections.abc import Iterable, Sequence
from typing import Any, Final, final

from ._options import Commas, Number, Numbers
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
    SurveyRecords,
    Table,
    Verified,
)

__all__ = [
    "VERSION",
    "Column",
    "Limits",
    "Rules",
    "Survey",
    "can_win_nim",
    "certificate",
    "check",
    "code",
    "first_will_win",
    "games",
    "number",
    "plot",
    "shelf",
    "verify",
]

VERSION: Final[str]

@final
class Column:
    @property
    def __array_interface__(self) -> dict[str, Any]: ...

@final
class Limits:
    def __new__(cls, timeout: float | None, memory: int | str, threads: int | None) -> Limits: ...

@final
class Rules:
    def __new__(cls, text: str) -> Rules: ...
    @staticmethod
    def of_amounts(amounts: Iterable[Number]) -> Rules: ...
    @property
    def text(self) -> str: ...
    @property
    def text_with_problem(self) -> str: ...
    @property
    def convention(self) -> Convention: ...
    @property
    def is_program(self) -> bool: ...
    @property
    def inputs(self) -> list[Input]: ...
    def given(self, values: Sequence[tuple[str, object]]) -> Rules: ...
    def misere(self) -> Rules: ...
    @staticmethod
    def solve(
        groups: Sequence[tuple[Rules, object]],
        method: str,
        limit: int | None,
        length: bool,
        conjecture: bool,
        last: Number | None,
        commas: Commas,
        limits: Limits,
    ) -> Answer: ...
    def judge(self, input: str | None, position: object | None, limits: Limits) -> list[str]: ...
    def explain(self, to: Number | None, limits: Limits) -> Explanation: ...
    def table(
        self, from_: Number, to: Number, losing: bool, summary: bool, genus: bool, conjecture: bool, limits: Limits
    ) -> Table | Grid | Summary: ...
    def count(
        self,
        from_: Number,
        to: Number,
        heaps: Number | None,
        unordered: bool,
        modulus: Number | None,
        conjecture: bool,
        sum: bool,
        total: Number | None,
        limits: Limits,
    ) -> Count: ...
    def score(
        self, values: Numbers | None, stones: Number | None, end: str, commas: Commas, limits: Limits
    ) -> Score: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Survey:
    def __new__(
        cls,
        games: Sequence[Rules] | None,
        largest: Number | None,
        size: Number | None,
        octal_digits: Number | None,
        to: Number | None,
        effort: Number | None,
        misere: bool,
    ) -> Survey: ...
    @property
    def games(self) -> int: ...
    def shard_records(self, number: int, count: int, limits: Limits) -> str: ...
    @staticmethod
    def merge(shards: Iterable[str]) -> SurveyRecords: ...

def can_win_nim(n: int) -> bool: ...
def first_will_win(n: int) -> bool: ...
def games() -> list[NamedGame]: ...
def shelf() -> list[NamedGame]: ...
def number(name: str, value: Number) -> int: ...
def code(rules: Rules, keywords: dict[str, object], limits: Limits) -> str: ...
def plot(rules: Rules, to: Number, pairs: bool, width: int | None, limits: Limits) -> Plot: ...
def certificate(rules: Rules, to: Number | None, limits: Limits) -> str: ...
def verify(certificate: bytes, limits: Limits) -> Verified: ...
def check(rules: Rules, quantity: str, candidate: object, count: int | None, seed: int, limits: Limits) -> Check: ...
