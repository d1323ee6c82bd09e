"""Turns what a user's function returns into the words that a judge would compare."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

Candidate: TypeAlias = str | Callable[..., Any]


def answering(function: Callable[..., Any], quantity: str) -> Callable[..., tuple[bool, str]]:
    """The function, made to return whether it answered, and its answer or what happened in its place."""

    def answer(*arguments: object) -> tuple[bool, str]:
        try:
            result = function(*arguments)
            return True, _words(bool(result) if quantity in ("wins", "loses") else result)
        except Exception as error:
            return False, f"raised {error!r}"

    return answer


def _words(result: object) -> str:
    if isinstance(result, bool):
        return "true" if result else "false"
    if isinstance(result, Iterable) and not isinstance(result, str):
        return " ".join(map(_words, result))
    return str(result)
