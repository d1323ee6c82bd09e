"""Runs the C++ that `lastone code --judge` writes for each game of the shelf, on inputs at its limits."""

import random
import re
import resource
import subprocess
import sys
import time
from typing import Any

from tools import LASTONE, ROOT, WORK, header, row

# No judge of the shelf allows less.
SECONDS = 1.0
BYTES = 256 << 20
DRAWS = 3
Instance = dict[str, Any]

# Only an exponential search is exact for these, so they need a conjecture.
NOT_EXACT = {
    *("chalkboard-xor", "colored-pieces", "sequential-nim", "stoned-game", "subtree-removal"),
    *("sum-game", "tree-coloring", "vowels-game", "wording-game"),
}
# Where random numbers would be no position of the problem, or a far easier one than its tests have.
HARD: dict[str, Instance] = {
    "can-i-win": {"m": 20, "target": 200},
    "cat-and-mouse": {"graph": [[v for v in range(50) if v != u and {u, v} != {0, 1}] for u in range(50)]},
    "cat-and-mouse-ii": {"grid": ["M.......", ".C......", *["." * 8] * 5, "......F."], "cat_jump": 8, "mouse_jump": 8},
    "colored-pieces": {"a": "AAAAABBBBB" * 10**4},
    "flip-game": {"n": "-".join(["+" * 20] * 30)},
    "kill-all-pawns": {"kx": 0, "ky": 0, "positions": [[3 * k + 1, 17 * k % 50] for k in range(15)]},
    "number-game": {"t": 100, "n": 2 * 3**4 * 5**2 * 7 * 11 * 13 * 17},
    "sequential-nim": {"t": 1, "a": [1, 10**9] * 50_000},
    "stone-division": {"parts": [2, 3, 5, 7, 11, 13, 17, 19, 23, 29], "n": 897_612_484_786_617_600},
    "stone-game-vi": {"a": [1 + place % 100 for place in range(10**5)], "b": [50] * 10**5},
    "sum-game": {"a": "?" * 10**5},
    "tree-coloring": {"root": list(range(1, 100)), "n": 99, "x": 4},
    "vowels-game": {"s": "abcde" * 20_000},
    "wording-game": {"a": [f"a{'b' * k}" for k in range(0, 1400, 2)], "b": [f"a{'b' * k}" for k in range(1, 1400, 2)]},
}
# Reads the arguments of a method, each list after its length, and calls it.
HARNESS = """
#include <iostream>
#include <string>
#include <tuple>
#include <vector>
template <class T> void take(T& x) { std::cin >> x; }
template <class T> void take(std::vector<T>& v) { int n; std::cin >> n; v.resize(n); for (T& x : v) take(x); }
template <class R, class... A> void call(R (Solution::*method)(A...)) {
    std::tuple<std::decay_t<A>...> all;
    std::apply([&](auto&... x) { (take(x), ...); std::cout << (Solution().*method)(x...); }, all);
}
"""


def number(text: str) -> int:
    """A constant such as `27*10^6` or `2^31-1`."""
    factor, base, exponent, less = re.findall(r"^(?:(\d+)\*)?(-?\d+)(?:\^(\d+))?(-\d+)?$", text)[0]
    size = abs(int(base)) ** int(exponent or 1) * int(factor or 1)
    return int((-size if base.startswith("-") else size) + int(less or 0))


def instance(text: str, draw: int) -> Instance:
    """Lists are as long as they may be. Single numbers are as large in the first draw, and in the upper half later."""
    chance = random.Random(draw)
    limits = re.findall(r"([\w()\[\]]+) in (\S+?)\.\.([^,\s]+)", re.findall(r"^limit (.*)", text, re.MULTILINE)[0])
    ranges = {name: (number(low), number(high)) for name, low, high in limits}

    def value(name: str, low: int, high: int) -> Any:
        if f"len({name})" not in ranges:
            return chance.randint((low + high) // 2, high) if draw else high
        length = ranges[f"len({name})"][1]
        if f"len({name}[])" in ranges:
            return [[chance.randint(low, high) for _ in range(ranges[f"len({name}[])"][1])] for _ in range(length)]
        return [chance.randint(low, high) for _ in range(length)]

    return {name: value(name, *bounds) for name, bounds in ranges.items() if not name.startswith("len(")}


def counted(value: Any) -> str:
    return " ".join([str(len(value)), *map(counted, value)]) if isinstance(value, list) else str(value)


def input_of(text: str, values: Instance) -> str:
    """On the shelf each list of an `input` follows its length, and a count of cases comes first."""
    if arguments := re.findall(r"^function \w+\((.*)\)", text, re.MULTILINE):
        return " ".join(counted(values[argument.split()[-1]]) for argument in arguments[0].split(","))
    items = "".join(re.findall(r"^input (.*)", text, re.MULTILINE)) or " ".join(values)
    lengths = re.findall(r"\[(\w+)\]", items)
    head, _, case = items.rpartition("cases")
    position = " ".join(counted(values[name]) for name in re.findall(r"\w+", case) if name not in lengths)
    cases = values[head.split()[-1]] if head.strip() else 0
    return f"{cases}\n" + f"{position}\n" * cases if cases else position


def slowest(name: str, text: str, *options: str) -> tuple[str, float]:
    """What kind of code is written, and its longest time, which is infinite past the limits of time or memory."""
    command = [LASTONE, "code", name, "--lang", "cpp", "--judge", *options]
    source = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    signs = {"CONJECTURE": "conjecture", "pending": "search", "memo": "recursion", "seconds": "table"}
    kind = next((kind for sign, kind in signs.items() if sign in source.replace("memory", "")), "formula")
    for method in re.findall(r"^function (\w+)", text, re.MULTILINE):
        source += f"{HARNESS}int main() {{ call(&Solution::{method}); }}\n"
    compiler = ["g++", "-std=c++17", "-O2", "-x", "c++", "-", "-o", str(WORK / "generated")]
    subprocess.run(compiler, input=source, text=True, check=True)
    worst = 0.0
    for values in [HARD[name]] if name in HARD else [instance(text, draw) for draw in range(DRAWS)]:
        stdin = input_of(text, values).encode()
        start = time.perf_counter()
        try:
            subprocess.run(
                [WORK / "generated"],
                input=stdin,
                capture_output=True,
                timeout=SECONDS,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (BYTES, BYTES)),
                check=True,
            )
        except subprocess.SubprocessError:
            return kind, float("inf")
        worst = max(worst, time.perf_counter() - start)
    return kind, worst


def generated() -> None:
    header("Game", "Code", "Slowest run", "With `--conjecture`")
    games = proved = at_all = 0
    too_slow = []
    for path in sorted((ROOT / "games").glob("*.game")):
        text = path.read_text()
        kind, seconds = slowest(path.stem, text)
        other_kind, other = slowest(path.stem, text, "--conjecture") if seconds > SECONDS else (kind, seconds)
        shown = [f"{took * 1000:.0f} ms" if took <= SECONDS else f"over {SECONDS:.0f} s" for took in (seconds, other)]
        row(f"`{path.stem}`", kind, shown[0], shown[1] if other_kind == "conjecture" else "")
        games, proved, at_all = games + 1, proved + (seconds <= SECONDS), at_all + (other <= SECONDS)
        if seconds > SECONDS and path.stem not in NOT_EXACT:
            too_slow.append(path.stem)
    print(f"\nOf {games} games, {proved} finish within {SECONDS:.0f} s and 256 MB, and {at_all} with conjectures.")
    if too_slow:
        sys.exit(f"Exact code passes its limits: {', '.join(too_slow)}")
