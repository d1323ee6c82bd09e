"""Runs the C++ that `lastone code` writes for each game of the shelf, at the limits that its problem states."""

import random
import re
import resource
import subprocess
import time

from tools import LASTONE, ROOT, WORK, header, row

SECONDS = 2.0
BYTES = 2 << 30
DRAWS = 3
Instance = dict[str, list[int]]

# Where random numbers would be no position of the problem, or a far easier one than its tests have.
HARD: dict[str, Instance] = {
    "can-i-win": {"m": [20], "target": [200]},
    "number-game": {"n": [2 * 3**4 * 5**2 * 7 * 11 * 13 * 17]},
    "stone-division": {"parts": [2, 3, 5, 7, 11, 13, 17, 19, 23, 29], "n": [897_612_484_786_617_600]},
    "tree-coloring": {"root": list(range(1, 100)), "n": [99], "x": [4]},
    "stone-game-vi": {"a": [1 + place % 100 for place in range(10**5)], "b": [50] * 10**5},
    "sum-game": {"a": [-1] * 10**5},
    "colored-pieces": {"a": [1 + place // 5 % 2 for place in range(10**5)]},
    "vowels-game": {"s": [place % 26 for place in range(10**5)]},
}


def number(text: str) -> int:
    """A constant such as `27*10^6` or `2^31-1`."""
    factor, base, exponent, less = re.findall(r"^(?:(\d+)\*)?(-?\d+)(?:\^(\d+))?(-\d+)?$", text)[0]
    size = abs(int(base)) ** int(exponent or 1) * int(factor or 1)
    return int((-size if base.startswith("-") else size) + int(less or 0))


def instance(limits: str, draw: int) -> Instance:
    """Lists are as long as they may be. Single numbers are as large in the first draw, and in the upper half later."""
    chance = random.Random(draw)
    ranges = {
        name: (number(low), number(high)) for name, low, high in re.findall(r"([\w()]+) in (\S+?)\.\.([^,\s]+)", limits)
    }

    def values(name: str, low: int, high: int) -> list[int]:
        if length := ranges.get(f"len({name})"):
            return [chance.randint(low, high) for _ in range(length[1])]
        return [chance.randint((low + high) // 2, high) if draw else high]

    return {name: values(name, *bounds) for name, bounds in ranges.items() if not name.startswith("len(")}


def slowest(name: str, limits: str, *options: str) -> tuple[str, float]:
    """What kind of code is written, and its longest time, which is infinite past the limits of time or memory."""
    command = [LASTONE, "code", str(ROOT / "games" / f"{name}.game"), "--lang", "cpp", "--main", *options]
    source = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    subprocess.run(["g++", "-O2", "-x", "c++", "-", "-o", WORK / "generated"], input=source, text=True, check=True)
    signs = {"CONJECTURE": "conjecture", "fill_table": "table", " search(": "search", "NEXT": "automaton"}
    kind = next((kind for sign, kind in signs.items() if sign in source), "formula")
    shape = re.findall(r"A position is `(.*?)`", source.replace("\n//", ""))[0].split()
    worst = 0.0
    for values in [HARD[name]] if name in HARD else [instance(limits, draw) for draw in range(DRAWS)]:
        pieces = [[len(values[word[4:-1]])] if word.startswith("len(") else values[word.rstrip(".")] for word in shape]
        line = " ".join(str(item) for piece in pieces for item in piece)
        start = time.perf_counter()
        try:
            subprocess.run(
                [WORK / "generated"],
                input=line.encode(),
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
    for path in sorted((ROOT / "games").glob("*.game")):
        # `code` takes no list of lists.
        if "[][]" in path.read_text():
            continue
        for limits in re.findall(r"^limit (.*)", path.read_text(), re.MULTILINE):
            kind, seconds = slowest(path.stem, limits)
            other_kind, other = slowest(path.stem, limits, "--conjecture") if seconds > SECONDS else (kind, seconds)
            shown = [
                f"{took * 1000:.0f} ms" if took <= SECONDS else f"over {SECONDS:.0f} s" for took in (seconds, other)
            ]
            row(f"`{path.stem}`", kind, shown[0], shown[1] if other_kind == "conjecture" else "")
            games, proved, at_all = games + 1, proved + (seconds <= SECONDS), at_all + (other <= SECONDS)
    print(
        f"\nOf {games} games with stated limits, {proved} finish within {SECONDS:.0f} s, and {at_all} with conjectures."
    )
