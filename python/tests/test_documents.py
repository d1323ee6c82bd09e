import pytest

import lastone
from lastone import Game


def test_code_runs_and_agrees_with_solve():
    game, names = Game("1,3,4"), {}
    exec(game.code(returns="grundy", many=True), names)
    assert [names["grundy"]([n, 5]) for n in range(30)] == [game.solve(n, 5).grundy for n in range(30)]


def test_keywords_reach_the_code():
    assert '"Bob"' in Game("nim").code("go", main=True, layout="sized", words=("Alice", "Bob"))
    assert "def canWinNim(self, n: int)" in Game("nim-game").code(judge=True)
    assert "@cache" in Game("nim-game").code(method="memo")
    assert "n % 4 != 1" in Game("nim-game").code("cpp", misere=True)
    assert "def lead(coins" in Game("1..2").code(returns="lead", end="either")
    with pytest.warns(UserWarning, match="may not finish in seconds"):
        Game("primes").code(to="10^8")
    for keywords in ({"lang": "cobol"}, {"layout": "sized"}, {"main": True, "words": ["Alice"]}):
        with pytest.raises(lastone.InputError):
            Game("nim").code(**keywords)


def test_a_notebook_shows_a_plot():
    plot = Game("wythoff").plot(50, pairs=True)
    assert "<svg" in plot._repr_svg_()
    assert plot._repr_png_().startswith(b"\x89PNG")
    assert len(repr(plot)) < 500


def test_a_certificate_is_checked(tmp_path):
    certificate, path = Game("kayles").certificate(), tmp_path / "kayles.json"
    path.write_text(certificate)
    assert lastone.verify(path) == lastone.verify(certificate)
    assert (lastone.verify(path).claim.preperiod, lastone.verify(path).claim.period) == (71, 12)
    with pytest.raises(lastone.Error):
        lastone.verify(certificate.replace("0.77", "0.76"))
