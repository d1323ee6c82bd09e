"""Solves take-away games at any size: the winner, the move and the proof.

>>> import lastone
>>> lastone.Game("nim-game").solve(10**18).winner
'second'
"""

from . import _native
from ._classic import can_win_nim, first_will_win
from ._errors import Error, InputError, RulesError, Undecided
from ._game import Game, games, shelf, verify
from ._results import (
    Answer,
    Arrow,
    Automaton,
    Change,
    Check,
    Checked,
    Claim,
    Count,
    Counterexample,
    Coverage,
    Explanation,
    Grid,
    Group,
    Input,
    Longest,
    LosingPositions,
    Move,
    NamedGame,
    Obstacle,
    Pattern,
    Pick,
    Plot,
    Presentation,
    Quotient,
    RareHeaps,
    Record,
    Recurrence,
    Reply,
    Score,
    StateMove,
    Summary,
    SurveyRecords,
    Table,
    Verified,
)
from ._survey import survey

__version__: str = _native.VERSION

__all__ = [
    "Answer",
    "Arrow",
    "Automaton",
    "Change",
    "Check",
    "Checked",
    "Claim",
    "Count",
    "Counterexample",
    "Coverage",
    "Error",
    "Explanation",
    "Game",
    "Grid",
    "Group",
    "Input",
    "InputError",
    "Longest",
    "LosingPositions",
    "Move",
    "NamedGame",
    "Obstacle",
    "Pattern",
    "Pick",
    "Plot",
    "Presentation",
    "Quotient",
    "RareHeaps",
    "Record",
    "Recurrence",
    "Reply",
    "RulesError",
    "Score",
    "StateMove",
    "Summary",
    "SurveyRecords",
    "Table",
    "Undecided",
    "Verified",
    "can_win_nim",
    "first_will_win",
    "games",
    "shelf",
    "survey",
    "verify",
]

# Tracebacks and pickles then hold the public names, and no private module's.
for _name in __all__:
    globals()[_name].__module__ = __name__
del _name
