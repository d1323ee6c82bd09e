#!/usr/bin/env python3
"""Measures lastone beside its baselines, and prints the tables of docs/benchmarks.md.

    bench/run.py [SECTION...]

It needs Linux, gcc, g++, perf and GNU time, and installs the peer ogsolve under target/. Run it on a quiet machine.
"""

import json
import random
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from discover import discover
from generated import generated
from laws import laws
from measure import Job, side_by_side
from misere import misere
from mistakes import mistakes
from plain_c import plain_c, vectors
from programs import programs
from spellings import spellings
from tools import ROOT, WORK, agree, baseline, faster, header, lastone, numbers, ogsolve, row

# For each game the last heap, and the fastest of the peer's modes naive, rc, rcs, rc2 and rc2s.
TABLES = [
    ("0.007", 100_000, "rcs"),
    ("0.6", 1_000_000, "rc2s"),
    ("0.161", 2**20, "rc"),
    ("0.167", 2**20, "rcs"),
    ("0.04", 100_000, "naive"),
    ("0.74", 100_000, "rc"),
]
PROOFS = [("0.376", "rcs"), ("0.354", "rcs")]
# Each with the last of the processor's flags that it needs.
INSTRUCTION_SETS = [("avx512", "avx512_vbmi2"), ("avx2", "avx2"), ("ssse3", "sse4_1")]

# The longest periods by largest amount, from the sources that docs/surveys.md names.
PUBLISHED = {
    "outcome": dict(enumerate([266, 444, 516, 446, 1107, 1036, 1256, 1937, 3624], start=20)),
    "grundy": dict(enumerate([728, 1178, 1180, 4464], start=19)),
}
# The games with the longest periods for the largest amounts 29 to 32, as docs/surveys.md lists them.
RECORD_HOLDERS = [
    "1,12,17,28,29",
    "2,5,7,9,11,17,21,22,23,24,25,27,29",
    "4,10,15,20,26,30",
    "2,3,5,7,9,10,13,15,16,19,20,23,25,28,30",
    "6,9,10,21,22,25,31",
    "2,3,5,7,13,19,23,26,28,29,31",
    "6,15,17,26,32",
    "2,3,5,6,7,9,10,13,17,19,21,23,26,31,32",
]
# The games that are timed, of a family that is too large to run whole.
SAMPLE = 2**20


def subtraction() -> None:
    header("Work", "lastone", "Baseline", "Its cost", "Ratio")
    ours, theirs = side_by_side(lastone("solve", "1..3", "10^1000"), lastone("--version"))
    row("`solve 1..3 10^1000`", ours, "`lastone --version`", theirs, f"{faster(theirs, ours)} the time")

    lines = numbers(10**7, 10**18)
    jobs = lastone("solve", "nim-game", "--batch", "-", stdin=lines), baseline("nim_batch", stdin=lines)
    ours, theirs = side_by_side(*jobs)
    agree(ours.output, theirs.output)
    row("`solve nim-game --batch`, 10^7 lines", ours, "`n % 4` by hand", theirs, f"{faster(theirs, ours)} the time")

    amounts = sorted(random.Random(1).sample(range(1, 10_001), 100))
    families = [
        (",".join(map(str, amounts)), "S", "table with early exit", baseline("early_exit_table", 10**8, *amounts)),
        ("squares", "squares", "byte sieve", baseline("square_sieve", 10**8)),
    ]
    for rules, shown, name, job in families:
        ours, theirs = side_by_side(lastone("table", rules, "--to", 10**8, "--losing", "--summary", "--json"), job)
        agree(json.loads(ours.output)["losing_count"], theirs.output.strip())
        row(f"`table {shown} --to 10^8 --losing --summary`", ours, name, theirs, f"{faster(ours, theirs)} faster")

    ours, theirs = side_by_side(lastone("table", "1..3", "--to", 10**8, "--summary"), ogsolve("0.333", "-n", 10**8))
    row("`table 1..3 --to 10^8 --summary`", ours, "`ogsolve 0.333`", theirs, f"{faster(ours, theirs)} faster")


def methods() -> None:
    names = ["search", "table", "rolling", "pattern"]
    header("Puzzle", "Heap", *(f"`{name}`" for name in names))
    for puzzle, heap in [(puzzle, heap) for puzzle in ["nim-game", "coins-in-a-line"] for heap in ["10^6", "10^7"]]:
        jobs = [lastone("solve", puzzle, f"{heap}+1", "--method", name) for name in names]
        row(f"`{puzzle}`", f"{heap}+1", *side_by_side(*jobs, seconds_each=0.5))


def splitting() -> None:
    flags = Path("/proc/cpuinfo").read_text().split()
    sets = [name for name, flag in INSTRUCTION_SETS if flag in flags] + ["portable"]
    header("Work", "ogsolve", *(f"1 thread, {name}" for name in sets), f"2 threads, {sets[0]}")

    def compare(work: list[object], game: str, last: int, mode: str) -> None:
        jobs = [lastone(*work, "--threads", 1, isa=name) for name in sets] + [lastone(*work, "--threads", 2)]
        turns = 5 if work[0] == "table" else 0
        theirs, *ours = side_by_side(ogsolve(game, "-m", mode, "-n", last), *jobs, turns=turns)
        for other in ours[1:]:
            agree(ours[0].output, other.output)
        shown = " ".join(map(str, work[:4] if work[0] == "table" else work[:2]))
        row(f"`{shown}`", f"{theirs} (`{mode}`)", *(f"**{faster(each, theirs)}** ({each})" for each in ours))

    for game, last, mode in TABLES:
        compare(["table", game, "--to", last, "--summary"], game, last, mode)
    for game, mode in PROOFS:
        work: list[object] = ["explain", game, "--timeout", "none"]
        report = subprocess.run(lastone(*work, "--json").command, capture_output=True, check=True).stdout
        compare(work, game, int(json.loads(report)["checked_to"]), mode)


def growth() -> None:
    header("Work", "N", "At N", "At 10 N", "Time grows")
    out = WORK / "output"
    works: list[tuple[str, int, Callable[[int], Job]]] = [
        ("`score 1..3`, N coins", 5, lambda n: lastone("score", "1..3", "--file", numbers(n, 10**9))),
        (
            "`score 1 --end either`, N coins",
            5,
            lambda n: lastone("score", 1, "--end", "either", "--file", numbers(n, 10**9)),
        ),
        ("`solve nim --batch`, N heaps", 5, lambda n: lastone("solve", "nim", "--batch", numbers(n, 10**9, " "))),
        ("`solve 1,3,4 --batch`, N lines", 6, lambda n: lastone("solve", "1,3,4", "--batch", numbers(n, 10**18))),
        ("`solve 1,3,4`, a heap of N digits", 5, lambda n: lastone("solve", "1,3,4", f"7*10^{n}")),
        ("`table 1..n/2+1 --to N`", 5, lambda n: lastone("table", "1..n/2+1", "--to", n)),
        ("`explain 0.167 --to N`", 5, lambda n: lastone("explain", "0.167", "--to", n, "--threads", 1)),
        ("`count fibonacci --to N --heaps 3`", 6, lambda n: lastone("count", "fibonacci", "--to", n, "--heaps", 3)),
        ("`plot fibonacci --to N`", 5, lambda n: lastone("plot", "fibonacci", "--to", n, "-o", f"{out}.png")),
        ("`code 1,2,N`", 3, lambda n: lastone("code", f"1,2,{n - 1}", "--lang", "cpp")),
        ("`verify`, a period of about N", 5, lambda n: lastone("verify", certificate(f"1,2,{n - 1}"))),
    ]
    for shown, power, job in works:
        small, large = side_by_side(job(10**power), job(10 ** (power + 1)), seconds_each=0.7)
        row(shown, f"10^{power}", small, large, faster(small, large))


def certificate(rules: str) -> Path:
    path = WORK / f"certificate-{rules}.json"
    subprocess.run(lastone("explain", rules, "--certificate", path).command, stdout=subprocess.DEVNULL, check=True)
    return path


def survey() -> None:
    largest = 21
    jobs = [lastone("survey", "--largest", largest, "--records", "--json", "--threads", count) for count in [1, 2]]
    plain, one, two = side_by_side(baseline("survey_plain", largest), *jobs, turns=9)
    header("Program", "Cost", "Games a second", "Ratio")
    rows = [("plain byte tables", plain, plain), ("lastone, 1 thread", one, plain), ("lastone, 2 threads", two, one)]
    for name, timing, before in rows:
        ratio = "" if timing is before else f"{faster(timing, before)} the row above"
        row(name, timing, f"{2 ** (largest - 1) / timing.seconds:,.0f}", ratio)


def records() -> None:
    header("M", "Outcome period", "Grundy period", "Published")
    for largest in range(19, 29):
        command = lastone("survey", "--largest", largest, "--records", "--json").command
        found = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        periods = {kind: int(found[f"{kind}_period"]["value"]) for kind in PUBLISHED}
        compared = [kind for kind, terms in PUBLISHED.items() if largest in terms]
        for kind in compared:
            agree(periods[kind], PUBLISHED[kind][largest])
        row(largest, *periods.values(), " and ".join(compared))
    print()
    header("M", "Games a second", "Core-hours for all")
    for largest in range(31, 37):
        shard = f"1/{2 ** (largest - 1) // SAMPLE}"
        job = lastone("survey", "--largest", largest, "--records", "--shard", shard, "--threads", 1)
        rate = SAMPLE / side_by_side(job, seconds_each=0)[0].seconds
        row(largest, f"{rate:,.0f}", f"{2 ** (largest - 1) / rate / 3600:.2g}")


def holders() -> None:
    header("Game", "Outcome period", "Grundy period")
    for rules in RECORD_HOLDERS:
        report = json.loads(lastone("explain", rules, "--json").output())
        periods = [report[kind]["period"] for kind in PUBLISHED]
        agree(periods, baseline("plain_periods", *rules.split(",")).output().split())
        row(f"`{rules}`", *periods)


SECTIONS = [
    subtraction,
    plain_c,
    vectors,
    methods,
    programs,
    spellings,
    splitting,
    growth,
    survey,
    records,
    misere,
    holders,
    discover,
    laws,
    generated,
    mistakes,
]


def main(names: Iterable[str]) -> None:
    sections = {section.__name__: section for section in SECTIONS}
    if unknown := set(names) - set(sections):
        sys.exit(f"no section is named {unknown.pop()}: choose from {', '.join(sections)}")
    subprocess.run(["cargo", "build", "--quiet", "--release"], cwd=ROOT, check=True)
    WORK.mkdir(exist_ok=True)
    for name in names or sections:
        print(f"\n## {name}\n")
        sections[name]()


if __name__ == "__main__":
    main(sys.argv[1:])
