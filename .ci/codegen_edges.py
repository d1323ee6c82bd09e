"""The cases at the edges: passes, cycles, bags in any order, extreme and bad inputs, and conjectures."""

import itertools
import random
from collections.abc import Iterator

from codegen_cases import TO, Case, Position, lone, random_text

# `#`, `?` and `@` are filled in at random, and may read `a`, `b`, `m` and the bag `w`.
SHAPES = [
    "state a, b; move a -= 1 gain #; move b -= k gain # for k in 1..2; move a += 0 if player == 1 && ?",
    "state a, b; move a -= 1 gain w[a % len(w)]; move b -= 1; move b += 0 gain # if player == 2",
    "state a, b; move a -= 1 gain b - m; move b -= 1 gain -a; move a -= k gain k for k in 0..1 if player == 1",
    "state a, b; move a -= 1 if b > m; move b -= 2; move b += 0 if player == 1 && a > 1",
    "state a, b; move a -= k for k in 0..2 if ?; move b -= 1 if player == 1",
    "state a, b; move a -= 1 if ?; move a += 0 if player == 2 && b > 0; move b -= 2; misere",
    "state a, b; move a = (a + #) % 5; move b -= w[0] if ?",
    "state a, b, c{}; move c[i] -= 1, a -= i for i in indices(c) if ?; move b -= 1 if c[0] < 2",
    "state a, b, c{}; move c -= [c[0]] gain c[0] * # if len(c) > 0; move a -= 1 gain sum(w[1:]) - b",
    "heap a, b; move a -= w[0] + 1 if ?; move b -= w[len(w) - 1] + 1",
]
# A formula is proved, or a table is safe, for some values of the givens only.
PARTLY_PROVED = [
    "given m, f; state n; win if n == 0 && f == 1; move n -= k for k in 1..m",
    "given m, f; state n; move n -= k for k in m..f",
    "given m, f; state n; move n -= 1; move n -= m if f > 0",
    "given m, f; state n, total = 0; lose if total >= n; move total += k for k in 1..m",
    "given m, f; state n, x = 2 * n + 50; move x -= k for k in 1..m",
    "given m, f; take m..f",
    "given m, f; take 1..m+1",
    "given m, f; take 1, m+f; misere",
]
CONJECTURES = [
    "state c{}; move c[i] = x for i in indices(c) for x in (c[i-1] if i > 0 else 0)..c[i]-1",
    "state c{}; move c -= [x], c += [y] for x in c for y in 0..x-1",
    "state c[]; win if xor(c) == 0; move c = c[:i] + c[i+1:] for i in indices(c)",
]
LARGEST = 2**63 - 1


def of_shapes(chance: random.Random) -> Iterator[Case]:
    def position(shape: str) -> Position:
        values: Position = {"m": chance.randint(-2, 2), "w": chance.choices(range(4), k=chance.randint(1, 4))}
        for name in "ab":
            values[name] = chance.choices(range(6), k=2) if "heap" in shape else chance.randrange(6)
        if "c{}" in shape:
            values["c"] = chance.choices(range(4), k=chance.randint(1, 3))
        return values

    for shape in SHAPES * 2:
        rules = "given m, w{}; " + random_text(shape, chance, depth=1)
        yield Case(rules, chance.choice(["", "", "--returns move"]), [position(shape) for _ in range(16)])


def of_givens() -> Iterator[Case]:
    for rules in PARTLY_PROVED:
        values = itertools.product((-1, 0, 1, 3), (-1, 0, 1, 2), (0, 1, 4, 9))
        positions: list[Position] = [
            {"m": m, "f": f, "heaps": [n]} if "take" in rules else {"m": m, "f": f, "n": n} for m, f, n in values
        ]
        # A negative amount lets a heap grow for ever, so that nothing could answer.
        if "k in m..f" in rules or "n -= m" in rules:
            positions = [position for position in positions if position["m"] != -1]
        yield from (Case(rules, options, positions) for options in ("", "--returns move"))
    flags: list[Position] = [{"w": [2, 3], "f": f, "n": n} for f in (-1, 0, 1) for n in range(9)]
    yield Case("given f; state n; given w[]; move n -= x gain x for x in w if f == 1 || x < 3", "", flags)
    yield Case("given m; take 1, m", "--method pattern", [{"m": 4, "heaps": [9]}], refused=("0 2", "-1 2"))


def of_extremes() -> Iterator[Case]:
    roots = (1, 2, 3, 4, 2 * 10**9, 2**32 - 2, 2**32 - 1)
    near = [root * (root + 1) // 2 + step for root in roots for step in (-1, 0, 1)] + [LARGEST, -LARGEST]
    givens: list[Position] = [{"m": m, "n": 1} for m in near]
    for test in ("m in triangular", "m in squares", "m in fibonacci", "m % 10 == 3", "m % -10 == -3"):
        yield Case(f"given m; state n; move n -= 1 if {test}", "--method search", givens)
    for method in ("table", "search"):
        yield Case("stone-game-iii", f"--method {method}", [{"a": [-(9 * 10**18) + step]} for step in (-1, 0, 1)])
        yield Case("stone-game-iii", f"--method {method}", [{"a": [-(10**30), -(10**40)]}], needs_big_integers=True)
    yield Case("stone-game-viii", "", [{"a": [-(9 * 10**18), step]} for step in (-1, 0, 1)])
    yield Case("nim", "--returns grundy", lone([10**5000 + 1]), needs_big_integers=True)


def of_refusals() -> Iterator[Case]:
    yield Case("kayles", "--returns grundy", lone([4]), refused=("-4",))
    yield Case("nim", "--many", lone([4]), refused=("1 -4",))
    lists: list[Position] = [{"n": 4, "k": 2, "a": [1, 3]}]
    yield Case("state n; given k, a[]; move n -= x gain x for x in a", "", lists, refused=("4 2", "4", "-1 2 1"))
    pairs: list[Position] = [{"a": [3], "b": [2]}]
    yield Case("heap a, b; move a -= b + 1", "", pairs, refused=("2 1 2 3", "-1 1 2", "9 1 2", "1 1 -2"))
    yield Case("given m; state n = m; move n -= 1 gain n", "", [{"m": 3}], refused=("-1",))
    yield Case("heap n; move n -= k for k in 0..2 if n > 3 || k > 0", "", [{"n": [3, 1]}], refused=("4",))
    yield Case("state n; move n -= 1 gain 1; move n += 2 if n == 5", "", [{"n": 4}], refused=("6",))


def of_edges() -> Iterator[Case]:
    chance = random.Random(3)
    yield from of_shapes(chance)
    yield from of_givens()
    yield from of_extremes()
    yield from of_refusals()
    for rules in CONJECTURES:
        bags: list[Position] = [{"c": chance.choices(range(5), k=size % 4 + 1)} for size in range(40)]
        yield from (Case(rules, f"--conjecture {options}", bags) for options in ("", "--returns move"))
    yield Case("heap n; move n -= 1; move n += 0 if n == 2; misere", "", [{"n": [size, 1]} for size in range(5)])
    yield Case("kayles; misere", "", lone(range(30)))
    heaps: list[Position] = [{"heaps": chance.choices(range(41), k=size % 6 + 1)} for size in range(60)]
    for rules in ("1..n/2; misere", "1..n/3; misere"):
        yield from (Case(rules, f"{TO} --many --method table --returns {to}", heaps) for to in ("winner", "move"))
