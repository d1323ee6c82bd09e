"""How many games get a proved automaton, how soon, and what the look costs where it is of no use."""

import random
import statistics
import subprocess
import time

from measure import Job, side_by_side
from tools import WORK, faster, header, lastone, row

GAMES = 200
GAMES_OF_A_KIND = 25
SECONDS_EACH = 2
HUGE = ["10^18", "618033988749894848", "414213562373095048"]
# Without its `if` it would be read as the vectors that Wythoff's theorem is about.
WYTHOFF = (
    "state a, b; move a -= k for k in 1..a; move b -= k for k in 1..b; move a -= k, b -= k for k in 1..a if k <= b + a"
)

# A table or a search answers each of these, and no automaton is found.
ANSWERED_OTHERWISE = [
    ("table", "1..n/3 or 2", ["5*10^6"]),
    ("table", "(k,0), (0,k), (k,k), (k,2*k)", ["6000", "5000"]),
    ("search", "state n; move n -= k for k in [2, 7]; move n = 2*n/3 if n > 0; move n = 4*n/5 if n > 0", ["10^7"]),
]


def random_move(dice: random.Random) -> str:
    """A constant step, any multiple of one, or a part of a heap; half of them under a condition."""
    x, y = dice.sample("ab", 2)
    p, q = dice.randint(1, 3), dice.randint(1, 3)
    change = dice.choice(
        [
            f"{x} -= {p}",
            f"{x} -= {p}, {y} -= {q}",
            f"{x} -= {p + q}, {y} += {q}",
            f"{x} -= k for k in 1..{p + 1}",
            f"{x} -= k for k in 1..{x}",
            f"{x} -= k for k in 1..{x}/2",
            f"{x} -= k, {y} -= k for k in 1..{x}",
            f"{x} -= {p}*k, {y} -= {q}*k for k in 1..{x}",
            f"{x} = {x}/2 if {x} > 0",
        ]
    )
    condition = dice.choice([f"{x} > {y}", f"{x} <= {y}", f"{x} % 2 == {p % 2}", f"{y} % 3 != 0", f"{y} >= {p + q}"])
    return f"move {change}" + dice.choice(["", f" if {condition}"])


def random_games() -> list[str]:
    dice = random.Random(12)
    games: dict[str, None] = {}
    while len(games) < GAMES:
        moves = sorted(random_move(dice) for _ in range(dice.randint(2, 3)))
        games["; ".join(["state a, b", *moves])] = None
    return list(games)


def amounts(dice: random.Random, most: int) -> str:
    return str(sorted(dice.sample(range(1, most + 1), dice.randint(2, 3))))


def with_a_counter(dice: random.Random) -> tuple[str, list[str]]:
    """Constant amounts, and others that may be used only a few times."""
    extra = dice.choice(["move p -= 1 if a > 0", f"move a -= k, p -= 1 for k in {amounts(dice, 30)}"])
    return f"state a, p = {dice.randint(1, 7)}; move a -= k for k in {amounts(dice, 30)}; {extra}", HUGE[:1]


def with_a_small_heap(dice: random.Random) -> tuple[str, list[str]]:
    """The moves of `random_move` and some amounts, all only while `b` is small."""
    most = dice.randint(2, 9)
    moves = [f"move a -= k for k in {amounts(dice, 12)}", random_move(dice), random_move(dice)]
    return "; ".join(["state a, b", *(f"{move} if b <= {most}" for move in moves)]), [HUGE[0], str(most)]


def on_three_heaps(dice: random.Random) -> tuple[str, list[str]]:
    """Each heap has amounts of its own."""
    return "; ".join(["state a, b, c", *(f"move {x} -= k for k in {amounts(dice, 30)}" for x in "abc")]), HUGE


def discarding_and_splitting(dice: random.Random) -> tuple[str, list[str]]:
    """One pile is thrown away and the other is split, so the total need not fall."""
    least = dice.randint(1, 3)
    moves = [f"move a = x, b = {x} - x for x in {least}..{x} - {least}" for x in "ab"]
    extra = f"move {dice.choice('ab')} -= k for k in {amounts(dice, 6)}"
    return "; ".join(["state a, b", *moves, extra]), HUGE[:2]


def kinds_of_games() -> dict[str, list[tuple[str, list[str]]]]:
    """For each kind, its games and the position to solve."""
    kinds = {"two heaps with random moves": [(game, HUGE[:2]) for game in random_games()]}
    dice = random.Random(24)
    for kind, draw in [
        ("one heap and a counter", with_a_counter),
        ("a large heap and a small one", with_a_small_heap),
        ("three heaps with amounts up to 30", on_three_heaps),
        ("discarding and splitting", discarding_and_splitting),
    ]:
        kinds[kind] = [draw(dice) for _ in range(GAMES_OF_A_KIND)]
    return kinds


def seconds_to_prove(game: str, position: list[str]) -> float | None:
    command = lastone("solve", game, *position, "--method", "pattern", "--timeout", SECONDS_EACH).command
    start = time.perf_counter()
    code = subprocess.run(command, capture_output=True, check=False).returncode
    seconds = time.perf_counter() - start
    assert code in (0, 3), game
    return seconds if code == 0 and seconds <= SECONDS_EACH else None


def added_by_provers(job: Job, runs: int) -> float:
    """The samples of a profile that have the provers on their stack, as a part of all the others."""
    profile, looking, others = WORK / "perf.data", 0, 0
    for _ in range(runs):
        record = ["perf", "record", "--freq=1000", "--call-graph=dwarf,16384", f"--output={profile}", *job.command]
        subprocess.run(record, capture_output=True, check=True)
        script = ["perf", "script", "--fields=ip,sym", "--no-inline", f"--input={profile}"]
        stacks = subprocess.run(script, capture_output=True, text=True, check=True).stdout.strip().split("\n\n")
        found = sum("take_turns" in stack or "automata::" in stack for stack in stacks)
        looking, others = looking + found, others + len(stacks) - found
    return looking / others


def discover() -> None:
    kinds = {kind: [seconds_to_prove(*game) for game in games] for kind, games in kinds_of_games().items()}
    times = [seconds for own in kinds.values() for seconds in own]
    median = statistics.median(SECONDS_EACH if seconds is None else seconds for seconds in times)
    (wythoff,) = side_by_side(lastone("solve", WYTHOFF, *HUGE[:2], "--method", "pattern"))
    header("Question", "Measured")
    for kind, own in [*kinds.items(), ("all kinds", times)]:
        share = sum(seconds is not None for seconds in own) / len(own)
        row(f"{kind}: of {len(own)} games, proved within {SECONDS_EACH} s each", f"{share:.0%}")
    row("the median time of all of them", f"{median * 1000:.1f} ms")
    row("Wythoff's game as a program", f"{wythoff.seconds * 1000:.1f} ms")
    print()
    header("Question", "Time", "The look for an automaton adds", "Over the method alone")
    for method, rules, heaps in ANSWERED_OTHERWISE:
        question = ["solve", rules, *heaps]
        looking, plain = side_by_side(lastone(*question), lastone(*question, "--method", method), seconds_each=10)
        added = added_by_provers(lastone(*question), runs=min(40, 1 + int(2 / looking.seconds)))
        ratio = f"{faster(plain, looking)} the `{method}`"
        row(f"`{rules}` at {' '.join(heaps)}", looking, f"{added:.0%}", ratio)
