"""The games, options and positions that generated code is checked on."""

import json
import random
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

LOOP_LIMIT = 40
TO = f"--to {LOOP_LIMIT}"
# A position by name. One-line rules have one list, `heaps` or `coins`.
Position = dict[str, int | list[int]]

# Proved in normal and in misere play.
PATTERNS = [
    *("nim-game", "nim", "1,3,4", "4,9,12", "2..7,20", "odd", "even", "1..10^18", "10^9..10^12", "10^15..n"),
    *("1..10^30", "2^62..2^63", "1,2^64", "10^17..10^18,3*10^18", "1..1000,10^6..10^6+5", "1,70000", "any but 2,5"),
    *("powers of 2", "divisors", "1..n/2", "1..n/2000", "fibonacci-nim", "1..last; first move 1..n-1", "0.123"),
    *("1..5*last; first move 1..n-1", "2,5; second player 3,4,9", "1..3 where k != last; first move 1..3"),
    *("1..3; first move 2", "kayles"),
]
NORMAL_PATTERNS = ["dawsons-chess", "lasker", "proper divisors", "0.156", "100,300,400"]
VALUES = ["nim", "nim-game", "1,3,4", "70..100", "80..n", "even", "1..n/3", "powers of 2", "any but 2,5", "1..10^18"]
AUTOMATA = ["1..n/2,7", "1..2*last; first move 1..n/2", "1..3 where k < n", "1, n-n/2"]
# The first has a formula in the number of digits. The automata of the others align the numbers at the left.
HALVING = [
    "move a = a/2 if a > 0; move b -= k for k in 1..3",
    "move a -= k for k in 1..a; move b -= k for k in 1..b/2",
    "move a = a/2 if a > 0 && a <= b; move b -= k for k in 1..b/2",
    "move a -= k for k in 1..a; move b -= k for k in 1..2*b/3",
]
# No proved pattern, or asked for with a method.
LOOPS = [
    *("squares", "cubes,2", "triangular,factorials", "fibonacci", "primes", "prime powers,1", "powers of 3,2", "odd,4"),
    *("even,5..30", "divisors,5", "proper divisors", "any but squares,cubes,7..20", "any but primes,n/2 where k > 1"),
    *("any but triangular,fibonacci,factorials,prime powers", "1..isqrt(n)", "n/2,n/3,1", "(n-20)/3..(n-50)%7"),
    *(
        "n%(0-4)+5,(0-n)/(0-3)",
        "100/n",
        "min(n,3)..max(n/5,4)",
        "any where gcd(n,k) == 1 && k < n",
        "0.2[012]",
        "10^30",
    ),
    *("1..9 where !(k%2 == 0 || n%3 == 0) || k^2 > n", "2 where n%2 == 0 or 3", "any where (0-2)^(k%5) < n-30"),
]
SPLITTING = ["grundy", "lasker", "0.3F", "0.F!7!", "4.[37]", "C.1", "squares or split"]
TURNS = [
    *("1..2*last; first move 1..3", "1..most+1; first move 1", "any but squares; second player any but cubes"),
    *("last,most+1; first move 1,2", "1,2; second player 1..last+1", "1..n/2; first move any where k%2 == 1"),
]
WINDOWS = ["2..7,20", "0.123", "1,2; second player 1,3", "1..5 where k >= most; first move 2"]
COINS = ["1", "1..3", "2,5", "1..n/2", "1..2*most; first move 1..2", "1; second player 1,2"]
ROLLING = ["coins-in-a-line-ii", "coins-in-a-line-iii", "stone-game-vii", "stone-game-viii"]
FAMILIES = [
    "given m; take 1..m",
    "given a, b; take a..b",
    "given a, b; take 1, a, b",
    "given m; take m, squares; misere",
]
# Names that are keywords, macros or the generator's own.
NAMES = """given class, EOF, state_, wins[]; state type, Type, fn[], main = 2
move type -= def, fn[0] += 1 for def in 1..class if def != EOF
move Type -= 1, main = (main + state_) % 3 if Type > len(wins) for _ in wins"""
# Ways to declare the start of a proved game, each with its inputs.
STARTS = {
    "state x, y": "xy",
    "state x, y = 5": "x",
    "state x, y = isqrt(x)": "x",
    "given w[]; state x = sum(w), y = len(w)": "w",
    "given m; state x = 60, y = m": "m",
}
PROVED_MOVES = [
    "move x -= k for k in 1..3; move y -= k for k in 1..3",
    "move x -= k for k in 1..x; move y -= k for k in 1..y; misere",
    "move x -= k for k in 1..x; move y -= k for k in 1..y; move x -= k, y -= k for k in 1..x",
    "move x -= 2, y += 1; move y -= 2; win if x + y == 1",
]
RECURSIONS = [
    "given m; state n, p{} = 1..m; tie if n == len(p); move p -= [x], n += x % 2 for x in p if x != max(p) || n > 2",
    "given m; state n, p{} = 0..m; move p -= [x], n = x gain n * x - sum(p) * player for x in p",
    "given m; state n; tie if n == m; move n -= k for k in [1, 3]; misere",
    "given m; state n; lose if m == 0; tie if m == 1; win if n == m; move n = n / k if n > 0 for k in 2..3",
]
WINDOWED = [
    "given m; state n; move n += k gain n * k - 5 for k in 1..3 if n + k <= m",
    "state m, n; move m -= 2 gain n if m > n; move n -= 1 gain m - 4 if m > n",
]
NUMBERS = [
    *("a", "b", "m", "1", "2", "3", "(# + #)", "(# - #)", "(# * #)", "(# / (abs(#) + 1))", "(# % -3)", "min(#, #)"),
    *("max(#, #)", "gcd(#, #)", "xor(#, #)", "(# & #)", "(# | #)", "(# >> 1)", "(# << abs(#) % 3)", "popcount(abs(#))"),
    *(
        "isqrt(abs(#))",
        "lowbit(#)",
        "log2(abs(#) + 1)",
        "(# if ? else #)",
        "(?)",
        "len(@)",
        "sum(@)",
        "xor(@)",
        "gcd(@)",
    ),
    *("count(@, #)", "max(@ + [#])", "min([#] + @)", "sum(w[#:#])", "w[abs(#) % len(w)]", "-#", "(#)^2"),
]
TESTS = ["# < #", "# == #", "# >= #", "(? && ?)", "(? || ?)", "!(?)", "# in @", "# in primes", "# in odd", "(@ == @)"]
LISTS = [
    *(
        "w",
        "[#, #]",
        "(@ + @)",
        "(@ * (# % 3))",
        "(# % 3..# % 5)",
        "w[#:]",
        "w[#:#]",
        "indices(@)",
        "sorted(@)",
        "reversed(@)",
    ),
    *("distinct(@)", "digits(abs(#))", "divisors(abs(#) % 20)", "[x% + # for x% in @ if ?]", "(@ if ? else @)"),
]
SHAPES = [
    "state a, b; move a -= k for k in 1..3 if ?; move b -= abs(#) % 3 + 1",
    "state a, b; lose if ? && a < 3; move a -= k, b += 1 for k in @ if k > 0; misere",
    "state a, b; tie if ? && b == 1; move a = # % 5; move b = # % 4 if ?",
    "state a, b; move a -= 1 gain #; move b -= k gain # * player for k in 1..2 if ?",
    "heap a, b; move a = [k, a - k - 1] for k in 0..a if ?; move b -= 1; move a = [a / 2] * (# % 4) if a > 0",
    "state a, b, c{} = w; move c -= [x], c += [x - 1] * (# % 2) for x in c if ?; move c -= [# % 4], a -= 1",
    "state a, b, c[] = w; move c[i] -= k, a -= 1 for i in indices(c) for k in 0..1 if ?"
    "; move b -= sum(s) + 1 for s in subsets(c[:2])",
    "state a, b; win if a == b + 3; move a = max(p), b = len(p) % 2 for p in partitions(a) if len(p) > 1 && ?",
]

# Games with a law of lists: the rules, whether the law is only observed, and the range of the entries.
LAWS = [
    ("state a{}; move a -= [x] gain x for x in distinct(a)", False, range(30)),
    ("state a{}; move a -= [x] gain x % 5 - 2 for x in a", False, range(30)),
    ("state a{}; move a -= [x] gain (x % 3 if player == 1 else 4 - x) for x in a", False, range(30)),
    (
        "given a[], b[]; state left{} = indices(a)"
        "; move left -= [i] gain (a[i] if player == 1 else b[i]) for i in left",
        False,
        range(-9, 30),
    ),
    ("state a[]; move a[i] = a[i] - k for i in indices(a) for k in [1, 3, 4]", False, range(30)),
    ("state a[]; limit a in 0..1; move a[i] = 0, a[i+1] = 0 for i in 0..len(a)-2 if a[i] && a[i+1]", False, range(2)),
    (
        "state a[]; limit a in 0..1"
        "; move a[i] = 1 for i in indices(a) if !a[i] && (i == 0 || !a[i-1]) && (i == len(a)-1 || !a[i+1])",
        False,
        range(2),
    ),
    ("state a[]; move a[i] -= 1, a[j] += 1 for i in indices(a) for j in 0..i-1", True, range(2)),
    ("state a[]; move a[i] -= k, a[i+2] += k for i in 0..len(a)-3 for k in 1..a[i]", True, range(3)),
    ("state a[]; move a[i] = x for i in indices(a) for x in (a[i-1] if i > 0 else 0)..a[i]-1", True, range(5)),
    ("state a[]; move a = a[k+1:] gain a[k] for k in indices(a)", True, range(30)),
    ("state a{}; move a -= s gain min(s) for s in subsets(a) if len(s) > 0", True, range(30)),
    (
        "given a[], b[]; state used[] = [0] * len(a)"
        "; move used[i] = 1 gain (2 * a[i] if player == 1 else b[i]) for i in indices(a) if !used[i]",
        True,
        range(1, 30),
    ),
    (
        "state a{}, mine = 0, yours = 0; win if len(a) == 0 && (mine > 2 * yours) == (player == 1); lose if len(a) == 0"
        "; move a -= [x], mine += x for x in a if player == 1; move a -= [x], yours += x for x in a if player == 2",
        True,
        range(1, 30),
    ),
    (
        "state a{}, total = 0; limit a in 1..99; win if total > 0 && total % 3 == 0; win if len(a) == 0 && player == 2"
        "; move a -= [x], total += x for x in distinct(a)",
        True,
        range(1, 30),
    ),
]
SIZED = """given n; state a{} = [1] * n; misere
move a -= [x] * k, a += [x * k] for x in distinct(a) for k in 2..count(a, x)"""


@dataclass
class Case:
    rules: str
    options: str
    positions: list[Position]
    # The inputs of runs that must fail.
    refused: tuple[str, ...] = ()
    # Whether it is only for the languages whose numbers have no end.
    needs_big_integers: bool = False


def both(games: list[str]) -> list[str]:
    return games + [f"{rules}; misere" for rules in games]


def lone(heaps: range | list[int]) -> list[Position]:
    return [{"heaps": [heap]} for heap in heaps]


def of_rules() -> Iterator[Case]:
    chance = random.Random(1)
    marks = [2**31, 2**32, 2**62, 10**9, 10**12 + 10**9, 10**15, 7540113804746346429, 2**63 - 4]
    large = [mark + step for mark in marks for step in range(-3, 4)] + [
        chance.getrandbits(bits) for bits in range(8, 64)
    ]
    far = [heap for heap in large if heap <= 10**18]

    def lists(sizes: range | list[int], counts: range = range(1, 5), name: str = "heaps") -> list[Position]:
        return [{name: chance.choices(sizes, k=chance.choice(counts))} for _ in range(40)]

    def mixed(counts: range = range(1, 5)) -> list[Position]:
        return lists(range(4), counts) + lists(range(200), counts) + lists(far, counts)

    small, few = lone(range(LOOP_LIMIT + 1)), lists(range(7), range(1, 4))
    sets = [",".join(map(str, chance.sample(range(1, 40), chance.randint(2, 5)))) for _ in range(4)]
    for rules in both(PATTERNS + sets) + NORMAL_PATTERNS:
        yield Case(rules, "", lone([*range(300), *large]))
    for rules in VALUES + ["kayles", "lasker", "divisors", "100,300,400"]:
        yield Case(rules, "--returns grundy" + chance.choice(["", " --many"]), lone([*range(300), *far]))
    for rules in both(VALUES) + ["kayles"]:
        yield Case(rules, "--many --returns " + chance.choice(["winner", "move"]), few if "but" in rules else mixed())
        yield Case(rules, "--returns move", lone(range(250) if "but" in rules else [*range(250), *far]))
    for rules in both(["fibonacci-nim", "1..5*last; first move 1..n-1"]):
        yield Case(rules, "--returns move", lone([*range(100), *far]))
    for rules in ["kayles; misere", "0.123; misere"]:
        yield Case(rules, "--layout sized", mixed())
    for returns in ("--returns winner", "--returns move"):
        pairs: list[Position] = [{"heaps": [a, b]} for a in range(14) for b in range(14)]
        pairs += [{"heaps": [a, a * 1618033988749894848205 // 10**21 + more]} for a in far for more in range(3)]
        yield from (Case(rules, returns, pairs) for rules in both(["wythoff", "euclid"]))
        yield from (Case(rules, returns, mixed(range(1, 7))) for rules in both(["moore 2"]) + ["staircase"])
        for rules in ["(1,2),(k,0),(0,3) where k < 4", "(2*k,-k),(0,1); misere", "1 or (k,k); first move (1,1)"]:
            yield Case(rules, returns, pairs[:196])
        for rules in ["staircase; misere", "grundy; misere", "1..last+1; first move 1", "1,2; second player 1..2,4"]:
            yield Case(rules, f"--many {TO} {returns}", few)
    for rules in AUTOMATA:
        yield Case(rules, "", lone([*range(200), *far]))
    yield from (Case(rules, "--many", mixed()) for rules in [AUTOMATA[-1], "1..(n+1)/2"])
    # The values of the first have a short formula, and those of the second only a table.
    yield from (Case(rules, "--returns grundy", lone([*range(200), *far])) for rules in ["1..(n+1)/2", "1..n/2,7"])
    for moves in HALVING:
        sizes = [*range(12), *far[:4], *(size // 8 for size in far[:4]), 10**18]
        yield Case(f"state a, b; {moves}", "--method pattern", [{"a": a, "b": b} for a in sizes for b in sizes])
    yield from (Case(rules, "", pairs) for rules in ["(k,0),(0,k),(k,k),(k,k+1),(k+1,k)", "(k,0),(0,k),(1,1)"])
    yield Case("euclid", "--returns grundy", lists(range(20), range(2, 3)))
    yield Case("0.6; misere", "--method search", lone(range(12)))
    for index, rules in enumerate(LOOPS + SPLITTING):
        too_large = (str(LOOP_LIMIT + 1),) if index % 10 == 0 else ()
        misere = "" if rules in SPLITTING else chance.choice(["", "; misere"])
        yield Case(rules + misere, f"{TO} --method table", small, refused=too_large)
        question = chance.choice(["--returns move", "--returns grundy", "--many", "--many --returns move"])
        positions = lists(range(LOOP_LIMIT + 1)) if "many" in question else small
        yield Case(rules, f"{TO} --method {chance.choice(['table', 'search', 'memo'])} {question}", positions)
    for rules in TURNS + ["0.77; first move split", "1,2; first move split"]:
        yield Case(rules, f"{TO} --method table", small)
    for rules in TURNS:
        yield Case(
            f"{rules}; misere", f"{TO} --method {chance.choice(['table', 'search', 'memo'])} --returns move", small
        )
    yield from (Case(rules, f"{TO} --method rolling", small) for rules in both(WINDOWS))
    for rules in both(["nim-game", "coins-in-a-line"]):
        yield from (
            Case(rules, f"--method {method}", lone([*range(9), 900])) for method in ("memo", "table", "rolling")
        )
    for rules in COINS:
        for end in ("left", "right", "either"):
            returns = "winner" if end == "right" else "lead"
            yield Case(rules, f"--end {end} --returns {returns}", lists(range(-9, 10), range(1, 12), "coins"))
    for rules in FAMILIES:
        names = re.findall(r"\w+", rules.split(";")[0])[1:]
        for options in ("", "--returns move", "--many"):
            givens = [
                dict(zip(names, sorted(chance.choices(range(1, 9), k=len(names))), strict=True)) for _ in range(40)
            ]
            heaps = lists(range(60), range(1, 4 if options == "--many" else 2))
            yield Case(rules, options, [{**own, **more} for own, more in zip(givens, heaps, strict=True)])
    yield Case("nim-game", "--layout counted", small, refused=("3\n1\n2",))
    yield Case("nim-game", "--layout ended", small[1:], refused=("1 2\n0",))
    yield Case("squares", f"{TO} --layout single", few[:1], refused=("3 1 2", f"{2**63 - 1} 1"))


def random_text(template: str, chance: random.Random, depth: int = 2) -> str:
    """Fills in each `#` with a number, each `?` with a test and each `@` with a list."""

    def filled(hole: re.Match[str]) -> str:
        choices = {"#": NUMBERS, "?": TESTS, "@": LISTS}[hole[0]]
        leaves = {"#": 6, "?": 3, "@": 2}[hole[0]]
        chosen = chance.choice(choices if depth > 0 else choices[:leaves])
        return random_text(chosen.replace("x%", f"x{depth}"), chance, depth - 1)

    return re.sub("[#?@]", filled, template)


def of_laws() -> Iterator[Case]:
    """`--method pattern` allows no search in place of the law. The lists are short, so the answers are exact."""
    chance = random.Random(3)
    for rules, is_observed, entries in LAWS:
        order = sorted if "a[i-1] if" in rules else list
        positions: list[Position] = [
            {name: order(chance.choices(entries, k=size % 7 + 1)) for name in ("ab" if "b[]" in rules else "a")}
            for size in range(48)
        ]
        yield Case(rules, "--method pattern --timeout 200" + " --conjecture" * is_observed, positions)
    yield Case(SIZED, "--method pattern --timeout 200 --conjecture", [{"n": size} for size in range(1, 16)])


def of_programs(lastone: str) -> Iterator[Case]:
    chance = random.Random(2)
    for path in sorted(Path("games").glob("*.game")):
        # The group `judge` has those with a list of lists.
        if "[][]" in path.read_text():
            continue
        shown = subprocess.run([lastone, "games", path.stem, "--json"], capture_output=True, check=True).stdout
        # A quantity is a decimal string there.
        samples = json.loads(re.sub(rb'"(-?\d+)"', rb"\1", shown))["samples"]
        positions = [position for sample in samples for position in sample["positions"]]
        yield Case(str(path), "", positions)
        yield Case(str(path), chance.choice(["--returns move", "--method search"]), positions)
        if path.stem in ROLLING:
            yield from (Case(str(path), f"--method {method}", positions) for method in ("rolling", "memo"))
    for shape in SHAPES * 4:
        rules = "given m, w[]; " + random_text(shape, chance)
        positions = [
            {"m": chance.randint(-3, 5), "w": chance.choices(range(4), k=chance.randint(1, 3))}
            | {name: chance.choices(range(7), k=2) if "heap" in shape else chance.randrange(7) for name in "ab"}
            for _ in range(12)
        ]
        yield Case(rules, chance.choice(["", "", "--returns move"]), positions)
    for state, names in STARTS.items():
        positions = [
            {name: chance.choices(range(9), k=size % 4 + 1) if name == "w" else chance.randrange(30) for name in names}
            for size in range(30)
        ]
        for moves in PROVED_MOVES:
            yield Case(f"{state}; {moves}", chance.choice(["", "", "--returns move"]), positions)
    for rules in RECURSIONS:
        bags: list[Position] = [{"m": m, "n": n} for m in range(-1, 6) for n in range(8)]
        yield from (Case(rules, f"--method memo {returns}", bags) for returns in ("", "--returns move"))
    for rules in WINDOWED:
        yield Case(rules, "--method rolling", [{"m": m, "n": n} for m in range(9) for n in range(9)])
    stones: list[Position] = [{"a": chance.choices(range(1, 7), k=size % 25 + 1)} for size in range(200)]
    yield Case("stone-game-ix", "--method pattern", stones)
    awkward: Position = {"class": 3, "EOF": 2, "state_": 1, "wins": [1], "type": 0, "Type": 4, "fn": [0]}
    yield Case(NAMES, "", [awkward | {"type": size} for size in range(9)])
    yield Case("heap n; move n = [i, n - 2 - i] for i in 0..n-2; misere", "", [{"n": [size, 3]} for size in range(12)])
    yield Case("chalkboard-xor", "--conjecture", [{"a": chance.choices(range(4), k=size)} for size in range(1, 9)])
    # Deeper than any language's stack.
    yield Case("state n; move n -= 1 + n % 2", "--method search", [{"n": 200_000}])
