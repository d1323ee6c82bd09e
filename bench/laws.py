"""How many random list games get a law, and how many get a wrong one.

Half are built to obey a law. The others are the same kinds of game with one more move, which only long lists or large
entries have. Each answer is held against a search, on longer or larger lists than those that a law is fitted to.

    python3 bench/laws.py [--games N] [--bin LASTONE]
"""

import argparse
import json
import random
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass

from tools import LASTONE, header, row

GAMES = 200
POSITIONS = 4
SECONDS = 10
# A law is searched on lists of up to 12 entries.
LONG = range(13, 16)


@dataclass
class Game:
    kind: str
    rules: str
    # A move that breaks the law, with `{}` for the condition under which it can be made.
    rogue: str
    positions: list[str]
    # The list that a condition may read, and whether its entries get large.
    subject: str = "a"
    has_large_entries: bool = False


def lists(dice: random.Random, entry: Callable[[], int], names: str = "a") -> list[str]:
    lengths = [dice.choice(LONG) for _ in range(POSITIONS)]
    return [" ".join(f"{name}={[entry() for _ in range(length)]}" for name in names) for length in lengths]


def few_coins(dice: random.Random, coins: int) -> list[str]:
    """Long lists that are mostly empty, so that a search gets through them."""
    positions = []
    for _ in range(POSITIONS):
        length = dice.choice(LONG)
        places = dice.choices(range(length), k=coins)
        positions.append(f"a={[places.count(place) for place in range(length)]}")
    return positions


def sliding(dice: random.Random) -> Game:
    steps = sorted(dice.sample(range(1, 4), dice.randint(1, 3)))
    to, is_inside = dice.choice([("i-d", "i >= d"), ("i+d", "i + d < len(a)")])
    rules = f"state a[]; move a[i] -= 1, a[{to}] += 1 for i in indices(a) for d in {steps} if {is_inside}"
    return Game("coins that slide", rules, "move a[i] -= 1 for i in indices(a) if {}", few_coins(dice, 4))


def stairs(dice: random.Random) -> Game:
    step, most = dice.randint(1, 3), dice.choice(["a[i]", "a[i]", "2", "3"])
    rules = f"state a[]; move a[i] -= k, a[i-{step}] += k for i in {step}..len(a)-1 for k in 1..{most}"
    return Game("staircases", rules, "move a[i] -= 1 for i in indices(a) if {}", few_coins(dice, 5))


def turning(dice: random.Random) -> Game:
    first = dice.choice(["0", "max(0, i-2)", "max(0, i-3)"])
    rules = "state a[]; limit a in 0..1; "
    rules += f"move a[i] = 0, a[j] = 1 - a[j] for i in indices(a) if a[i] for j in {first}..i-1"
    rules += dice.choice(["", "; move a[i] = 0 for i in indices(a) if a[i]"])
    rogue = "move a[i] = 0, a[i-1] = 0, a[i-2] = 0 for i in 2..len(a)-1 if a[i] && {}"
    return Game("coins that turn", rules, rogue, lists(dice, lambda: dice.randint(0, 1)))


def pins(dice: random.Random) -> Game:
    def knock(width: int) -> str:
        pins = [f"a[i+{offset}]" for offset in range(width)]
        return f"move {' = 0, '.join(pins)} = 0 for i in 0..len(a)-{width} if {' && '.join(pins)}"

    moves = [knock(width) for width in dice.choice([[2], [3], [1, 2], [1, 3], [2, 3]])]
    # A test of the whole list hides from the proof that the moves are local.
    moves[0] += dice.choice(["", " && sum(a) > 0"])
    rogue = "move a[i] = 0, a[i+2] = 0 for i in 0..len(a)-3 if a[i] && a[i+2] && {}"
    rules = "state a[]; limit a in 0..1; " + "; ".join(moves)
    return Game("rows of pins", rules, rogue, lists(dice, lambda: int(dice.random() < 0.8)))


def gaps(dice: random.Random) -> Game:
    least = dice.randint(0, 1)
    floor = f"(a[i-1] + {least} if i > 0 else 0)"
    reach = dice.choice([floor, f"max(a[i] - 2, {floor})"])
    rules = f"state a[]; move a[i] = x for i in indices(a) for x in {reach}..a[i]-1"
    rogue = f"move a[i] -= 1, a[i+1] -= 1 for i in 0..len(a)-2 if a[i] > {floor} && {{}}"
    positions = []
    for _ in range(POSITIONS):
        room = sorted(dice.choices(range(5), k=dice.choice(LONG)))
        positions.append(f"a={[entry + least * place for place, entry in enumerate(room)]}")
    return Game("coins that cannot pass", rules, rogue, positions)


def keys(dice: random.Random) -> Game:
    first, second = dice.choice([("a[i]", "b[i]"), ("2 * a[i]", "b[i]"), ("a[i] - b[i]", "0"), ("a[i]", "2 * b[i]")])
    gain = f"gain ({first} if player == 1 else {second})"
    rules = "given a[], b[]; state used[] = [0] * len(a); "
    rules += f"move used[i] = 1 {gain} for i in indices(a) if !used[i]"
    rogue = "move used[i] = 1 gain a[i] + b[i] for i in indices(a) if !used[i] && {}"
    return Game("items with a key", rules, rogue, lists(dice, lambda: dice.randint(1, 99), "ab"), "a", True)


def folds(dice: random.Random) -> Game:
    rules = dice.choice(
        [
            "state a[]; move a = a[1:] gain a[0] if len(a) > 0; move a = a[1:] gain -a[0] if len(a) > 0",
            "state a[]; move a = a[k+1:] gain a[k] for k in indices(a)",
            "state a[]; move a = a[:k] gain a[k] for k in indices(a)",
            "state a{}; move a = a[:k] gain a[k] for k in indices(a)",
            "state a{}; move a = a[k+1:] gain a[k] for k in indices(a)",
        ]
    )
    rogue = "move a = a[2:] gain a[0] + a[1] if len(a) > 1 && {}"
    return Game("folds", rules, rogue, lists(dice, lambda: dice.randint(1, 99)), "a", True)


def classes(dice: random.Random) -> Game:
    modulus = dice.randint(2, 4)
    ending = dice.choice(["win", "lose"])
    rules = f"state a{{}}, total = 0, moved = 0; {ending} if moved && total == {dice.randrange(modulus)}; "
    rules += f"move a -= [x], total = (total + x) % {modulus}, moved = 1 for x in distinct(a)"
    rogue = "move a -= [x], moved = 1 for x in distinct(a) if {}"
    return Game("items that are alike", rules, rogue, lists(dice, lambda: dice.randint(1, 99)), "a", True)


KINDS = [sliding, stairs, turning, pins, gaps, keys, folds, classes]


def broken(game: Game, dice: random.Random) -> Game:
    """The game with its rogue move. Some thresholds stand in the rules as one number, and others are hidden."""
    a, length = game.subject, dice.randint(9, 12)
    conditions = [
        f"len({a}) > {length}",
        f"len({a}) / 2 / 2 / 2 > 0 && len({a}) / 2 / 2 > 2",
        f"len([p for p in indices({a}) if p % 2 == 0 && p / 2 % 2 == 0]) > 3",
        f"len({a}[2:][2:][2:][2:][2:]) > 2",
    ]
    if game.has_large_entries:
        conditions += [f"len({a}) > 0 && max({a}) > {dice.randint(20, 90)}", f"sum({a}) > {dice.randint(100, 500)}"]
    rules = f"{game.rules}; {game.rogue.format(dice.choice(conditions))}"
    return Game(game.kind, rules, "", game.positions)


def answers(program: str, game: Game, seconds: float, *flags: str) -> dict[int, str]:
    """The answers by the number of the position. One that is undecided has none."""
    command = [program, "solve", game.rules, "--batch", "-", "--json", "--timeout", str(seconds), *flags]
    run = subprocess.run(command, input="\n".join(game.positions), capture_output=True, text=True, check=False)
    if run.returncode not in (0, 3):
        raise SystemExit(f"{game.rules}\n{run.stderr}")
    lines = [json.loads(line) for line in run.stdout.splitlines()]
    return {number: line.get("lead") or line["winner"] for number, line in enumerate(lines) if "winner" in line}


def measure(program: str, games: int, seconds: float) -> None:
    header("Kind", "Obey a law", "Found", "Break one", "Answered", "Answers searched", "Wrong games")
    totals, times = [0] * 6, []
    for first, kind in enumerate(KINDS):
        counts = [0] * 6
        for seed in range(first, games // 2, len(KINDS)):
            dice = random.Random(seed)
            lawful = kind(dice)
            for column, game in ((0, lawful), (2, broken(lawful, dice))):
                started = time.perf_counter()
                claimed = answers(program, game, seconds, "--method", "pattern", "--conjecture")
                times.append(time.perf_counter() - started)
                true = answers(program, game, seconds, "--method", "search") if claimed else {}
                searched = claimed.keys() & true.keys()
                is_wrong = any(claimed[number] != true[number] for number in searched)
                counts[column] += 1
                counts[column + 1] += len(claimed) == POSITIONS if game is lawful else bool(claimed)
                counts[4] += len(searched)
                counts[5] += is_wrong
                if is_wrong:
                    print(f"wrong: {game.rules} at {game.positions}")
        if counts[0]:
            row(lawful.kind, *counts)
        totals = [total + count for total, count in zip(totals, counts, strict=True)]
    row("all", *totals)
    median = sorted(times)[len(times) // 2]
    print(f"\nFound: {totals[1] / totals[0]:.0%}. Wrong: {totals[5]}. The median game took {median:.2f} s.")


def laws() -> None:
    measure(LASTONE, GAMES, SECONDS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=GAMES)
    parser.add_argument("--bin", default=LASTONE)
    parser.add_argument("--timeout", type=float, default=SECONDS)
    arguments = parser.parse_args()
    measure(arguments.bin, arguments.games, arguments.timeout)
