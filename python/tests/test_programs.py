import pickle

import numpy as np
import pytest

import lastone
from lastone import Game

BASH = "given m; state n; move n -= k for k in 1..m"


def test_a_position_is_keywords_values_text_or_a_mapping():
    game, stones = Game("stone-game-vii"), [5, 3, 1, 4, 2]
    answer = game.solve(a=stones)
    assert (answer.winner, answer.lead, answer.given) == ("first", 6, {"a": stones})
    assert (answer.move.text, answer.move.gain, answer.move.state) == ("j -= 1", 13, {"i": 0, "j": 4})
    assert sum(move.gain * (-1) ** turn for turn, move in enumerate(answer.line)) == 6
    for position in [stones, [stones], [np.array(stones)], ["a = [5,3,1,4,2]"], [{"a": stones}]]:
        assert game.solve(*position).lead == 6


def test_values_have_any_size_and_sign():
    values = [-(2**63), 2**63, -(10**30), 10**700]
    answer = Game("given a[]; state i = 0; move i += 1 gain a[i] if i < len(a)").solve(a=values)
    assert (answer.given["a"], answer.lead) == (values, values[0] - values[1] + values[2] - values[3])
    assert "digits" in repr(answer)


def test_a_name_that_is_a_keyword_goes_in_a_mapping():
    game = Game("given limit; state n; move n -= k for k in 1..limit")
    assert game.solve({"limit": 4}, n=10).winner == "second"
    assert [(item.name, item.is_given) for item in game.inputs] == [("limit", True), ("n", False)]


def test_a_mistyped_name_is_refused():
    with pytest.raises(TypeError, match="timout"):
        Game(BASH).solve(3, timout=5)
    with pytest.raises(TypeError, match="mizere"):
        Game("nim").solve(3, mizere=True)
    with pytest.raises(lastone.InputError, match="no input 'x'"):
        Game(BASH).solve({"x": 3}, 4)
    with pytest.raises(lastone.InputError, match="not whole"):
        Game(BASH).solve(m=1.5, n=4)


def test_givens_serve_the_other_questions():
    game = Game(BASH).given(m=2)
    assert game.table(6).outcomes == "LWWLWWL"
    assert game.count(8).losing == 3
    assert game.solve(7, length=True).length == 5
    assert Game("given m; take 1..m").solve(10, 3, m=3).grundy == 1


def test_ties_and_sums():
    assert Game("state n; move n = (n + 1) % 3").solve(0).winner == "tie"
    stuck = Game("state n; move n -= 1 if n < 2; move n = n if n >= 2")
    assert (stuck.table(3).outcomes, stuck.count(3).ties) == ("LWTT", 2)
    assert "LWTT" in repr(stuck.table(3))
    assert Game("nim").solve(2, and_=[("flip-game", {"n": [4]})]).winner == "second"


def test_programs_pickle_and_come_from_files(tmp_path):
    for named in lastone.shelf():
        game = Game(named.rules)
        assert pickle.loads(pickle.dumps(game)) == game, named.name
    answer = Game("can-i-win").solve(m=10, target=12)
    assert pickle.loads(pickle.dumps(answer)) == answer
    (tmp_path / "bash.game").write_text(f"# Größe\n{BASH}", "utf-8-sig")
    assert Game(tmp_path / "bash.game") == Game(BASH)


def test_a_problem_answers_a_judge_and_survives_a_pickle():
    game = Game('given m; 1..m; input t, t cases (m, n); output "{case}: {wins}"')
    assert pickle.loads(pickle.dumps(game)).judge("2  3 4  3 5") == ["1: false", "2: true"]
    assert pickle.loads(pickle.dumps(Game(game, misere=True).given(m=3))).judge("1  0 5") == ["1: false"]
    assert Game("cat-and-mouse-ii").output(grid=["M.C...F"], catJump=1, mouseJump=4) == "true"
    assert Game("grid-game").solve([[2, 5, 4], [1, 5, 1]]).given == {"grid": [[2, 5, 4], [1, 5, 1]]}
    assert Game("colored-pieces").solve(colors="AAABABB").move.words == "remove piece 2"


def test_a_likely_slip_is_a_warning():
    with pytest.warns(UserWarning, match="n/2"):
        Game("take 1..1/2*n")


def test_count_has_a_sum_and_a_total():
    count = Game("nim").count(total=4, heaps=2, sum=True)
    assert (count.losing, count.losing_sum) == (3, 6)
