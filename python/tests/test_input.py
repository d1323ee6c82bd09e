import numpy as np
import pytest

import lastone
from lastone import Game

NIM = Game("nim")


@pytest.mark.parametrize(
    "heaps",
    [
        (3, 4, 10**9),
        ([3, 4, 10**9],),
        ((n for n in (3, 4, 10**9)),),
        (np.array([3, 4, 10**9]),),
        (np.uint8(3), np.array(4), np.int64(10**9)),
        (3.0, np.float64(4), 1e9),
        ("3", 4, "10⁹"),
        ("[3, 4, 10^9]",),
        ("piles = [3,4,1e9]",),
        ("３ 4 1,000,000,000",),
    ],
)
def test_heaps_are_read_in_any_form(heaps):
    assert NIM.solve(*heaps).groups[0].heaps == [3, 4, 10**9]


@pytest.mark.parametrize(
    ("heaps", "cause"),
    [
        ((), "no heap"),
        (([],), "no heap"),
        ((-1,), "negative"),
        ((True,), "bool"),
        ((np.array([True]),), "bool"),
        ((2.5,), "not whole"),
        ((float("nan"),), "not whole"),
        ((float("inf"),), "not whole"),
        ((1e23,), "rounded"),
        ((None,), "NoneType"),
        ((b"12",), "bytes"),
        (({3, 4},), "set"),
        (({3: 4},), "dict"),
        (([3], [4]), "list"),
        ((["3 4"],), "2 numbers"),
        (("100,200",), 'commas="heaps"'),
        (("3 \ud800",), "3"),
        ((1 << 7_000_000,), "limit"),
        (("10^10^10",), "limit"),
    ],
)
def test_bad_heaps_are_refused_with_the_cause(heaps, cause):
    with pytest.raises(lastone.InputError, match=cause) as caught:
        NIM.solve(*heaps)
    assert isinstance(caught.value, ValueError)


@pytest.mark.parametrize(
    ("keyword", "value"),
    [
        ("method", "quick"),
        ("last", -1),
        ("commas", "both"),
        ("and_", ("kayles", 5)),
        ("timeout", 0),
        ("timeout", float("nan")),
        ("timeout", True),
        ("memory", 500),
        ("memory", "plenty"),
        ("threads", 0),
    ],
)
def test_bad_options_are_named(keyword, value):
    with pytest.raises(lastone.InputError, match=keyword):
        NIM.solve(1, **{keyword: value})


@pytest.mark.parametrize(
    "question",
    [
        lambda: lastone.can_win_nim(-4),
        lambda: lastone.first_will_win(True),
        lambda: Game("(1,0,0), (0,1,1)").table(5),
        lambda: NIM.table(3, from_=4),
        lambda: NIM.table(3, from_=9),
        lambda: NIM.count(5, mod=0),
        lambda: NIM.score(),
        lambda: NIM.score([1], stones=1),
        lambda: NIM.score([2**127]),
        lambda: NIM.score([1], end="middle"),
        lambda: NIM.score(stones=10**12),
        lambda: Game(0.77),
        lambda: Game([]),
        lambda: Game([1, 0]),
        lambda: Game([1, "2 or split"]),
    ],
)
def test_every_question_refuses_bad_input(question):
    with pytest.raises(lastone.InputError):
        question()


def test_rules_may_be_a_collection_of_amounts():
    assert Game([3, 2, 1]) == Game({1, 2, 3}) == Game(range(1, 4)) == Game(np.arange(1, 4)) == Game("nim-game")
    assert Game([100, 200]) == Game("100 or 200")


def test_a_mistake_in_the_rules_is_underlined():
    with pytest.raises(lastone.RulesError) as caught:
        Game("take 1–3 or sqares")
    error = caught.value
    assert (error.kind, error.text[slice(*error.span)]) == ("rules", "sqares")
    assert str(error).splitlines()[1:3] == ["  take 1–3 or sqares", "              ^^^^^^"]
    assert "squares" in error.help


def test_only_a_short_piece_of_long_rules_is_quoted():
    with pytest.raises(lastone.RulesError) as caught:
        Game("1," * 50_000 + "?" + ",1" * 50_000)
    assert len(str(caught.value)) < 400


def test_a_number_from_a_spreadsheet_warns_at_the_users_line():
    with pytest.warns(UserWarning, match="rounded") as caught:
        NIM.solve("1.23457E+18")
    assert caught[0].filename == __file__
