"""Programs, beside the same table or recursion written by hand."""

import json

from measure import side_by_side
from tools import agree, baseline, faster, header, lastone, numbers, row


def tables() -> None:
    problems = [
        ("Stone Game VII, 5,000 stones", "stone-game-vii", 5000),
        ("Stone Game II, 1,000 piles", "stone-game-ii", 1000),
        ("Stone Game VIII, 100,000 stones", "stone-game-viii", 100_000),
    ]
    for title, name, count in problems:
        stones = numbers(count, 1000, " ")
        array = baseline(name.replace("-", "_"), stdin=stones)
        batch = ["solve", name, "--batch", stones, "--threads", 1]
        ours, theirs = side_by_side(lastone(*batch), array)
        agree(ours.output.strip(), winner(int(theirs.output)))
        row(f"{title}: the winner", ours, "an array in C++", theirs, f"{faster(theirs, ours)} the time")
        ours, theirs = side_by_side(lastone(*batch, "--json"), array)
        agree(json.loads(ours.output)["lead"], theirs.output.strip())
        row(f"{title}: with the line of best play", ours, "the same", theirs, f"{faster(theirs, ours)} the time")


def winner(lead: int) -> str:
    if lead == 0:
        return "tie"
    return "first" if lead > 0 else "second"


def programs() -> None:
    header("Work, on one thread", "lastone", "Baseline", "Its cost", "Ratio")
    tables()
    searches()


def searches() -> None:
    problems = [
        ("Can I Win, 27 numbers and target 377", "can-i-win", [27, 377], "winner"),
        ("Stoned Game, 30 31 32 33 34", "stoned-game", [30, 31, 32, 33, 34], "winner"),
    ]
    for title, name, position, field in problems:
        job = lastone("solve", name, *position, "--threads", 1, "--method", "search", "--json")
        ours, theirs = side_by_side(job, baseline(name.replace("-", "_"), *position))
        agree(json.loads(ours.output)[field], theirs.output.strip())
        row(title, ours, "C++ with `unordered_map`", theirs, f"{faster(theirs, ours)} the time")

    job = lastone("solve", "nim-game", "10^7+1", "--method", "search")
    ours, theirs = side_by_side(job, baseline("early_exit_table", 10**7 + 1, 1, 2, 3))
    row("`solve nim-game 10^7+1 --method search`", ours, "a table in C", theirs, f"{faster(theirs, ours)} the time")
