"""How many mistakes `check --run` catches, and how soon.

The mistakes are made by rule from `solutions.py`. One counts if `check` catches it, or if random inputs that are drawn
here, without lastone, tell it from the right solution.
"""

import ast
import copy
import inspect
import json
import random
import shlex
import statistics
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import solutions
from tools import WORK, header, lastone, row

MISTAKES_A_KIND = 6
OWN_INPUTS = 3000
SWAPPED: dict[type[ast.cmpop], type[ast.cmpop]] = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}

# Reads the arguments: a number, or a list after its length. With --own it reads a line of JSON for each input.
MAIN = """
import sys
from functools import cache
def int32(x):
    return (x + 2**31) % 2**32 - 2**31 if type(x) is int else x
{function}
def words(answer):
    return str(answer).lower() if type(answer) is bool else str(answer)
if sys.argv[1:] == ["--own"]:
    import json
    for line in sys.stdin:
        print(words(solve(*json.loads(line))))
else:
    numbers = iter(list(map(int, sys.stdin.read().split()))[{skipped}:])
    read = lambda is_list: [next(numbers) for _ in range(next(numbers))] if is_list else next(numbers)
    print(words(solve(*map(read, {lists}))))
"""


@dataclass
class Problem:
    """A solution, the ranges of its numbers and of its lists' lengths, and whether a count of cases comes first."""

    solve: Callable[..., object]
    numbers: tuple[int, int]
    lengths: tuple[int, int] | None = None
    has_cases: bool = False

    @property
    def arguments(self) -> int:
        return len(inspect.signature(self.solve).parameters)


PROBLEMS = [
    Problem(solutions.nim_game, (1, 2**31 - 1)),
    Problem(solutions.coins_in_a_line, (0, 2**31 - 1)),
    Problem(solutions.coins_in_a_line_ii, (1, 10**4), (1, 60)),
    Problem(solutions.predict_the_winner, (0, 10**7), (1, 20)),
    Problem(solutions.stone_game_ii, (1, 10**4), (1, 20)),
    Problem(solutions.stone_game_iii, (-1000, 1000), (1, 40)),
    Problem(solutions.stone_game_vi, (1, 100), (1, 60)),
    Problem(solutions.stone_game_viii, (-(10**4), 10**4), (2, 60)),
    Problem(solutions.stone_game_ix, (1, 10**4), (1, 60)),
    Problem(solutions.chalkboard_xor, (0, 2**16 - 1), (1, 60)),
    Problem(solutions.coin_game, (1, 100)),
    Problem(solutions.stone_removal, (1, 50)),
    Problem(solutions.multiplication_game, (2, 2**32 - 1)),
    Problem(solutions.number_game, (1, 10**9), has_cases=True),
    Problem(solutions.stoned_game, (1, 100), (1, 100), has_cases=True),
    Problem(solutions.sequential_nim, (1, 10**9), (1, 60), has_cases=True),
    Problem(solutions.zero_move_nim, (1, 10**9), (1, 100), has_cases=True),
]


def tree_of(function: Callable[..., object]) -> ast.FunctionDef:
    tree = ast.parse(inspect.getsource(function)).body[0]
    assert isinstance(tree, ast.FunctionDef)
    tree.name = "solve"
    return tree


def spoiled(tree: ast.FunctionDef) -> Iterator[tuple[str, ast.AST]]:
    """Each way to change one place, with its kind."""
    for place in range(len(list(ast.walk(tree)))):
        for step in (-1, 1):
            mutant = copy.deepcopy(tree)
            node = list(ast.walk(mutant))[place]
            if isinstance(node, ast.Constant) and type(node.value) is int:
                node.value += step
                yield "a bound off by one", mutant
            elif isinstance(node, ast.Compare) and type(node.ops[0]) in SWAPPED and step == 1:
                node.ops[0] = SWAPPED[type(node.ops[0])]()
                yield "`<` for `<=`, or the reverse", mutant
            elif isinstance(node, ast.If) and step == 1:
                node.test = ast.Constant(False)
                yield "a missed case", mutant


class In32Bits(ast.NodeTransformer):
    """Wraps each number that is read or worked out."""

    def visit(self, node: ast.AST) -> ast.AST:
        node = self.generic_visit(node)
        if isinstance(node, ast.BinOp) or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)):
            return ast.Call(ast.Name("int32"), [node], [])
        return node


def mistakes_of(problem: Problem, draw: random.Random) -> Iterator[tuple[str, ast.AST]]:
    by_kind = defaultdict(list)
    for kind, mutant in spoiled(tree_of(problem.solve)):
        by_kind[kind].append(mutant)
    for kind, mutants in by_kind.items():
        yield from ((kind, mutant) for mutant in draw.sample(mutants, min(MISTAKES_A_KIND, len(mutants))))
    if problem.numbers[1] >= 10**9:
        yield "32-bit overflow", In32Bits().visit(tree_of(problem.solve))
    if greedy := getattr(solutions, f"greedy_{problem.solve.__name__}", None):
        yield "greedy play", tree_of(greedy)


def own_inputs(problem: Problem, draw: random.Random) -> str:
    def between(low: int, high: int) -> range:
        reach = round(max(high, -low) ** draw.random()) + 1
        return range(max(low, -reach), min(high, max(low, 0) + reach) + 1)

    def arguments() -> list[object]:
        numbers = between(*problem.numbers)
        length = draw.choice(between(*problem.lengths)) if problem.lengths else 0
        return [draw.choices(numbers, k=length) if length else draw.choice(numbers) for _ in range(problem.arguments)]

    return "".join(json.dumps(arguments()) + "\n" for _ in range(OWN_INPUTS))


def command_of(problem: Problem, tree: ast.AST) -> list[str]:
    path, lists = WORK / "solution.py", [problem.lengths is not None] * problem.arguments
    path.write_text(MAIN.format(function=ast.unparse(tree), skipped=int(problem.has_cases), lists=lists))
    return [sys.executable, "-S", str(path)]


def own_answers(command: list[str], inputs: str) -> str:
    try:
        return subprocess.run([*command, "--own"], input=inputs, capture_output=True, text=True, timeout=20).stdout
    except subprocess.TimeoutExpired:
        return ""


def checked(problem: Problem, command: list[str]) -> tuple[str, float]:
    game, start = problem.solve.__name__.replace("_", "-"), time.perf_counter()
    job = lastone("check", game, "--run", shlex.join(command), "--timeout", 5, "--json")
    verdict = json.loads(subprocess.run(job.command, capture_output=True).stdout)["verdict"]
    return verdict, time.perf_counter() - start


def mistakes() -> None:
    draw, made, seconds = random.Random(1), Counter[str](), defaultdict[str, list[float]](list)
    agreeing = []
    for problem in PROBLEMS:
        right, inputs = command_of(problem, tree_of(problem.solve)), own_inputs(problem, draw)
        verdict, took = checked(problem, right)
        if verdict != "agrees":
            sys.exit(f"the right solution {problem.solve.__name__} is called {verdict}")
        agreeing.append(took)
        answers = own_answers(right, inputs)
        for kind, mutant in mistakes_of(problem, draw):
            command = command_of(problem, mutant)
            verdict, took = checked(problem, command)
            if verdict == "wrong":
                seconds[kind].append(took)
            elif own_answers(command, inputs) == answers:
                continue
            else:
                print(f"missed in {problem.solve.__name__}:\n{ast.unparse(mutant)}", file=sys.stderr)
            made[kind] += 1
    made["all"], seconds["all"] = made.total(), [took for times in seconds.values() for took in times]
    header("Mistake", "Made", "Caught", "Median time")
    for kind, count in made.items():
        caught = seconds[kind]
        median = f"{statistics.median(caught):.2f} s" if caught else ""
        row(kind, count, f"{len(caught)} ({len(caught) / count:.0%})", median)
    print(f"\nThe {len(PROBLEMS)} right solutions agree, in a median of {statistics.median(agreeing):.1f} s.")
