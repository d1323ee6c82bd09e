"""Runs generated programs against `lastone solve` and `lastone score`.

codegen_check.py LASTONE [PATTERN [LANGUAGE...]]    only the cases that match, as `GROUP RULES OPTIONS`

The groups are `rules`, `programs`, `laws`, `edges` and `judge`.
"""

import json
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from codegen_builds import BUILDS, FAILED, run
from codegen_cases import Case, Position, of_laws, of_programs, of_rules
from codegen_edges import of_edges
from codegen_judge import judge_faults

LASTONE = sys.argv[1]
# They must stay text in a string of any language.
WORDS = {"first": 'say "é"\\n', "second": "sort.{0}??/\\u0022", "tie": "`${x}` 🂡"}
HAS_BIG_INTEGERS = ("python", "javascript")
Answer = dict[str, Any]


def option(case: Case, name: str, default: str = "") -> str:
    found = re.search(rf"--{name} (\w+)", case.options)
    return found[1] if found else default


def as_list(value: int | list[int] | str | list[str]) -> list[int]:
    return [int(item) for item in value] if isinstance(value, list) else [int(value)]


def solved(case: Case) -> list[Answer]:
    if end := option(case, "end"):
        rows = [" ".join(map(str, as_list(position["coins"]))) for position in case.positions]
        command = ["score", case.rules, "--end", end, "--file", "-", "--layout", "counted"]
        rows.insert(0, str(len(rows)))
    else:
        rows = [", ".join(f"{name} = {value}" for name, value in position.items()) for position in case.positions]
        command = ["solve", case.rules, "--batch", "-", "--timeout", "10"]
        command += ["--moves"] if option(case, "returns") == "move" else []
        # Without JSON no move is looked for, which is far quicker on large heaps.
        if "heaps" in case.positions[0] and option(case, "returns", "winner") == "winner":
            return [{"winner": word} for word in run([LASTONE, *command], "\n".join(rows)).split()]
    return [json.loads(line) for line in run([LASTONE, *command, "--json"], "\n".join(rows)).splitlines()]


def input_of(case: Case, source: str) -> str:
    """Lays the positions out as the comment of the program says."""
    shape = re.findall(r"A position is `(.*?)`", re.sub(r"\n(#|//)", "", source))[0].split()

    def numbers(position: Position) -> list[int]:
        def piece(word: str) -> list[int]:
            return (
                [len(as_list(position[word[4:-1]]))] if word.startswith("len(") else as_list(position[word.rstrip(".")])
            )

        if "heaps" in position:
            return [number for value in position.values() for number in as_list(value)]
        return [number for word in shape for number in piece(word)]

    layout, rows = option(case, "layout", "lines"), list(map(numbers, case.positions))
    rows = [[len(row), *row] for row in rows] if layout in ("sized", "single") else rows
    rows = {"counted": [[len(rows)], *rows], "sized": [[len(rows)], *rows], "ended": [*rows, [0], [7]]}.get(
        layout, rows
    )
    return "".join(" ".join(map(str, row)) + "\r\n" for row in rows)


def is_winning_move(line: str, answer: Answer, position: Position, source: str) -> bool:
    got, moves = list(map(int, line.split())), answer.get("moves") or []
    if answer["winner"] == "tie" and answer.get("lead") is None:
        return not got
    if "The smallest take" in source:
        return got == [min((int(move["take"]) for move in moves), default=0)]
    if "heaps" not in position:
        best = [answer["move"]] if answer.get("lead") is not None and answer["move"] else moves
        if answer.get("grundy") is not None:
            return bool(got) == bool(best) and (not got or got[0] + 1 in [int(move.get("heap", 1)) for move in best])
        return got in ([[item for value in move["state"].values() for item in as_list(value)] for move in best] or [[]])
    heaps = as_list(position["heaps"])
    if not moves or not got:
        # A move may also leave no heap at all.
        return not got and (not moves or any(int(move["take"]) == sum(heaps) for move in moves))

    def after(move: Answer) -> list[int]:
        changes = {change["heap"] - 1: as_list(change["to"]) or [0] for change in move["changes"]}
        return [part for index, heap in enumerate(heaps) for part in changes.get(index, [heap])]

    if "The index of the heap" in source:
        got = heaps[: got[0]] + got[1:] + heaps[got[0] + 1 :]
    if int(answer["move_count"] or 0) != len(moves):
        return bool(json.loads(run([LASTONE, "solve", answer["rules"], str(got), "--json"]))["winner"] == "second")
    return sorted(filter(None, got)) in [sorted(filter(None, after(move))) for move in moves]


def is_right(case: Case, line: str, answer: Answer, position: Position, source: str) -> bool:
    match option(case, "returns", "lead" if answer.get("lead") is not None else "winner"):
        case "move":
            return is_winning_move(line, answer, position, source)
        case "grundy":
            # For heaps that move together `solve` gives only the winner.
            return bool(
                line == answer["grundy"] if answer["grundy"] else (line == "0") == (answer["winner"] == "second")
            )
        case "lead":
            return int(line) == int(answer.get("lead") or int(answer["first"]) - int(answer["second"]))
        case _:
            return line == WORDS[answer["winner"]]


def faults(language: str, solutions: list[tuple[Case, list[Answer]]]) -> list[str]:
    fitting = [pair for pair in solutions if language in HAS_BIG_INTEGERS or not pair[0].needs_big_integers]
    cases = [case for case, _ in fitting]
    answers = [answer for _, answer in fitting]

    def source(case: Case, answer: Answer) -> str:
        has_words = option(case, "returns", "lead" if answer.get("lead") is not None else "winner") == "winner"
        words = ["--words", ",".join(WORDS.values())] if has_words else []
        return run([LASTONE, "code", case.rules, "--lang", language, "--main", *case.options.split(), *words])

    sources = [source(case, answer[0]) for case, answer in zip(cases, answers, strict=True)]
    inputs = [input_of(case, source) for case, source in zip(cases, sources, strict=True)]
    refusals = [(case, code, text) for case, code in zip(cases, sources, strict=True) for text in case.refused]
    # Without `main`, C++ has fewer headers, and may lack one.
    plain = [case for case in cases[:: 1 if language == "cpp" else 12] if not option(case, "layout")]
    functions = [run([LASTONE, "code", case.rules, "--lang", language, *case.options.split()]) for case in plain]
    with tempfile.TemporaryDirectory() as folder:
        outputs = BUILDS[language](
            sources + [code for _, code, _ in refusals] + functions,
            inputs + [text for _, _, text in refusals] + [""] * len(functions),
            Path(folder),
        )
    found = [
        f"{case.rules} accepts {text!r}"
        for (case, _, text), output in zip(refusals, outputs[len(cases) :], strict=False)
        if output != FAILED
    ]
    for case, expected, code, output in zip(cases, answers, sources, outputs, strict=False):
        lines = output.split("\n")[:-1]
        if len(lines) != len(expected):
            found.append(f"`{case.rules}` {case.options} prints {output[:40]!r}")
            continue
        results = zip(lines, expected, case.positions, strict=True)
        wrong = (
            f"{position} gives `{line}`"
            for line, answer, position in results
            if not is_right(case, line, answer, position, code)
        )
        found += [f"`{case.rules}` {case.options}: {fault}" for fault in [next(wrong, None)] if fault]
    print(f"{language}: {len(cases)} programs, {sum(map(len, answers))} positions, {len(found)} wrong", flush=True)
    return [f"{language}: {fault}" for fault in found]


def rounding_faults() -> list[str]:
    """A JavaScript function must refuse a `Number` that may have been rounded."""
    found = []
    for options, argument in (([], "{}"), (["--many"], "[{}]")):
        code = run([LASTONE, "code", "nim-game", "--lang", "javascript", *options])
        for number, expected in (("2 ** 53 - 1", "true"), ("2n ** 53n + 1n", "true"), ("2 ** 53 + 1", FAILED)):
            call = f"firstWins({argument.format(number)})"
            output = run(["node"], f'{code}try {{ console.log({call}) }} catch {{ console.log("{FAILED}") }}').strip()
            if output != expected:
                found.append(f"javascript: {call} gives {output}")
    return found


def main() -> None:
    sys.set_int_max_str_digits(0)
    pattern, languages = (sys.argv[2:] or [""])[0], sys.argv[3:] or list(BUILDS)
    groups = {"rules": of_rules(), "programs": of_programs(LASTONE), "laws": of_laws(), "edges": of_edges()}
    cases = [
        case
        for name, group in groups.items()
        for case in group
        if re.search(pattern, f"{name} {case.rules} {case.options}")
    ]
    found = rounding_faults() if "javascript" in languages else []
    with ThreadPoolExecutor(2) as pool:
        solutions = list(zip(cases, pool.map(solved, cases), strict=True))
        for faulty in pool.map(lambda language: faults(language, solutions), languages if cases else []):
            found += faulty
        for faulty in pool.map(lambda language: judge_faults(LASTONE, pattern, language), languages):
            found += faulty
    if found:
        sys.exit("\n".join(found))


if __name__ == "__main__":
    main()
