"""The same games as one-line rules and as programs."""

import json
import random

from measure import Job, side_by_side
from tools import agree, faster, header, lastone, row

WIDE = 600
FIBONACCI_NIM = "state n, cap = n-1; move n -= k, cap = 2*k for k in 1..cap"
EUCLID = "state a, b; move a -= k*b if b > 0 for k in 1..a/b; move b -= k*a if a > 0 for k in 1..b/a"
STAIRCASE = "state a[]; move a[i] -= k, a[i-1] += k for i in 1..len(a)-1 for k in 1..a[i]"

# A title, the command, the two spellings, the other arguments, and the field that must agree.
GAMES = [
    ("Nim Game, 10^18+1", "solve", "1..3", "state n; move n -= k for k in 1..3", ["10^18+1"], "winner"),
    (
        f"An octal code of {WIDE} sevens, heap 3,000",
        "solve",
        "0." + "7" * WIDE,
        f"heap n; move n = [i, n-t-i] for t in 1..{WIDE} for i in 0..n-t",
        ["3000"],
        "grundy",
    ),
    (
        "`0.3F`, a table to 2,000",
        "table",
        "0.3F",
        "heap n; move n -= 1; move n = [i, j, n-2-i-j] for i in 0..n for j in 0..n",
        ["--to", "2000", "--summary"],
        "losing_count",
    ),
    (
        "Cubes, a count to 10^7",
        "count",
        "cubes",
        "state n; move n -= k^3 for k in 1..n",
        ["--to", "10^7"],
        "losing",
    ),
    (
        "Two sides, explained",
        "explain",
        "1,4; second player 2,3",
        "state n; move n -= k for k in ([1, 4] if player == 1 else [2, 3])",
        [],
        "status",
    ),
    ("Fibonacci Nim, 10^18", "solve", "fibonacci-nim", FIBONACCI_NIM, ["10^18"], "winner"),
    ("Euclid, 10^18 and 10^9+7", "solve", "euclid", EUCLID, ["10^18", "10^9+7"], "winner"),
    ("Staircase, four heaps near 10^18", "solve", "staircase", STAIRCASE, ["5", "10^18", "7", "10^17"], "winner"),
]


def compare(title: str, one_line: Job, program: Job, field: str) -> None:
    short, long = side_by_side(one_line, program, seconds_each=0.7)
    agree(json.loads(short.output)[field], json.loads(long.output)[field])
    row(title, short, long, f"{faster(short, long)} the time")


def spellings() -> None:
    header("Work", "One line", "Program", "Ratio")
    for title, command, rules, program, arguments, field in GAMES:
        one_line, written_out = (lastone(command, text, *arguments, "--json") for text in [rules, program])
        compare(title, one_line, written_out, field)

    coins = random.Random(7).choices(range(1, 1001), k=20_000)
    commands = [["score", "1", "--end", "either"], ["solve", "coins-in-a-line-iii"]]
    jobs = [lastone(*command, *coins, "--json") for command in commands]
    short, long = side_by_side(*jobs, seconds_each=0.7)
    # The line of best play makes these answers longer than a timing keeps.
    agree(*(json.loads(job.output())["winner"] for job in jobs))
    row("Coins in a Line III, 20,000 coins", short, long, f"{faster(short, long)} the time")
