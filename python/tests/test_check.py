import pytest

import lastone


def test_a_formula_is_proved_or_refuted():
    assert lastone.Game("nim-game").check(wins="n % 4 != 0").verdict == "proved"
    wrong = lastone.Game("coins-in-a-line").check(wins="n % 4 != 0")
    assert (wrong.verdict, wrong.counterexample.position) == ("wrong", {"n": 3})
    with pytest.raises(lastone.RulesError, match="`m`"):
        lastone.Game("nim-game").check(wins="m % 4")


def test_a_function_is_called_as_the_judge_would():
    game = lastone.Game("nim-game")
    assert game.check(lambda n: n % 4 != 0, count=40).verdict == "agrees"
    assert game.check(loses=lambda n: n == 4, count=40).counterexample.position == {"n": 8}
    assert "ZeroDivisionError" in game.check(lambda n: 1 // (n - n), count=40).sentence


def test_a_string_arrives_as_a_string():
    game = lastone.Game('state s[] of "-+"; move s[i] = 0 for i in indices(s) if s[i]; limit len(s) in 1..4')
    assert game.check(lambda s: s.count("+") % 2 == 1).checked.positions == 2 + 4 + 8 + 16


def test_an_interruption_is_no_counterexample():
    def interrupted(n):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lastone.Game("nim-game").check(interrupted)


def test_one_thing_is_checked_at_a_time():
    with pytest.raises(TypeError):
        lastone.Game("nim-game").check(wins="1", loses="0")
