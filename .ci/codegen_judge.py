"""Calls each `--judge` listing on its samples as its judge would, and holds whole programs against `solve --judge`."""

import json
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from codegen_builds import BUILDS, run

# Each must stay text in a string of any language.
AWKWARD = r"\"é\\n %s {{0}} */ ??/ `$` std::x \\u0022 🂡"
# Whole programs, and their input.
PROBLEMS = {
    f'1..3; input t, t cases (n); output "#{{case}} {AWKWARD} {{wins}}"': "2\n4\n5\n",
    "given s[]; heap n; move n -= k for k in s; limit n in 0..99, s in 1..9, len(s) in 1..9; output grundy; "
    "input cases (k, s[k], m, m cases (l, _[2], n[l])) until 0": "2 1 2\n2\n2 7 7 3 6\n1 7 7 4\n0\n",
    '1,3,4; input cases (n); output n - after(n) if wins; output "lost"': "7 5\n11\n",
    "nim; limit n in 0..9; input cases (n[]); output after(n) if wins; output 0": "1 2 3\n4 7\n",
    'state s[] of "é+"; move s[i] = 0 for i in indices(s) if s[i]; input cases (s); output after(s) if wins; '
    "output s": "é+é\n++\n",
    "given a[], b[]; state i = 0; move i += 1 gain a[i] if i < len(a); move i += 1 gain -b[i] again if i < len(a); "
    "limit len(a) in 1..9, a in 0..10^9, b in 0..10^9; input n, n times (a, b)": "3\n2 1\n4 6\n3 7\n",
    "state a{}; score a[0] if len(a) == 1; move a -= [x] for x in a": "4\n4 9 2 7\n",
    "state signed x, left = 2; win if left == 0 && x < 0; move x += d, left -= 1 for d in [-3, 1]; "
    "input cases (x)": "0 3 -4 7\n",
    "heap n, used{} = []; move n -= k, used += [k] for k in 1..n if !(k in used); output grundy": "2 6 3\n",
    "given g[][]; state at = 0; win if all([x > 1 for x in g[at]]) && any(g[at]); move at = to for to in g[at]": (
        "3\n2 1 2\n1 2\n0\n"
    ),
    "1..3; limit n in 1..10^250; input cases (n)": f"{10**250} {10**249 + 1}\n",
    "squares; limit n in 1..1000; input cases (n)": "2 999 34 1000\n",
}
# The judge's program around `call`, which is to be printed.
HARNESSES = {
    "python": "{code}\n{calls}",
    "javascript": "{code}\n{calls}",
    "java": "{code}\npublic class Main {{ public static void main(String[] args) {{ {calls} }} }}",
    "cpp": "#include <iostream>\n#include <string>\n#include <vector>\n{code}\nint main() {{ {calls} }}",
    "rust": "struct Solution;\n{code}\nfn main() {{ {calls} }}",
    "go": 'package main\nimport printing "fmt"\n{code}\nfunc main() {{\n{calls}\n}}',
}
PRINTS = {
    "python": "print(str(Solution().{name}({arguments})).replace('True', 'true').replace('False', 'false'))",
    "javascript": "process.stdout.write(`${{{name}({arguments})}}\\n`);",
    "java": "System.out.println(new Solution().{name}({arguments}));",
    "cpp": "{{ {lists} std::cout << std::boolalpha << Solution().{name}({arguments}) << '\\n'; }}",
    "rust": 'println!("{{}}", Solution::{name}({arguments}));',
    "go": "printing.Println({name}({arguments}))",
}


@dataclass
class Trial:
    name: str
    source: str
    stdin: str
    expected: str


def literal(value: Any, language: str) -> str:
    """`value` with the types that LeetCode gives it."""
    if not isinstance(value, list) or language in ("python", "javascript"):
        return json.dumps(value) + (".to_string()" if language == "rust" and isinstance(value, str) else "")
    items = ", ".join(literal(item, language) for item in value)
    kind = type_of(value, language)
    return {"java": f"new {kind} {{{items}}}", "rust": f"vec![{items}]"}.get(language, f"{kind}{{{items}}}")


def type_of(value: Any, language: str) -> str:
    if isinstance(value, list):
        item = type_of(value[0] if value else 0, language)
        return {"java": f"{item}[]", "go": f"[]{item}"}.get(language, f"std::vector<{item}>")
    return {"java": "String", "go": "string"}.get(language, "std::string") if isinstance(value, str) else "int"


def values_of(sample: str) -> Any:
    return json.loads("[" + re.sub(r"\w+ = ", "", sample) + "]")


def laid_out(sample: str) -> str:
    """Named values as a game without `input` reads them: each list after its length."""
    rows = [[len(value), *value] if isinstance(value, list) else [value] for value in values_of(sample)]
    return " ".join(str(number) for row in rows for number in row)


def call(name: str, sample: str, language: str) -> str:
    arguments = [literal(value, language) for value in values_of(sample)]
    lists = ""
    if language == "cpp":
        lists = "".join(f"auto a{place} = {argument}; " for place, argument in enumerate(arguments))
        arguments = [f"a{place}" for place in range(len(arguments))]
    if language == "rust":
        name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()
    return PRINTS[language].format(name=name, arguments=", ".join(arguments), lists=lists)


def of_the_shelf(lastone: str, path: Path, language: str) -> list[Trial]:
    text = path.read_text()
    samples = re.findall(r"^# Sample: (.*) -> (.*)", text.replace(" / ", "\0"), re.MULTILINE)
    samples = [(given.replace("\0", "\n"), answer.replace("\0", "\n").strip('"') + "\n") for given, answer in samples]
    code = run([lastone, "code", path.stem, "--lang", language, "--judge"])
    method = re.search(r"^function (\w+)", text, re.MULTILINE)
    if not method:
        if not re.search(r"^input ", text, re.MULTILINE):
            samples = [(laid_out(given), answer) for given, answer in samples]
        return [Trial(path.stem, code, given + "\n", answer) for given, answer in samples]
    calls = "\n".join(call(method[1], given, language) for given, _ in samples)
    source = HARNESSES[language].format(code=code, calls=calls)
    return [Trial(path.stem, source, "\n", "".join(answer for _, answer in samples))]


def judge_faults(lastone: str, pattern: str, language: str) -> list[str]:
    trials = []
    for path in sorted(Path("games").glob("*.game")):
        if re.search(pattern, f"judge {path.stem}"):
            trials += of_the_shelf(lastone, path, language)
    for rules, stdin in PROBLEMS.items():
        if re.search(pattern, f"judge {rules}"):
            expected = subprocess.check_output([lastone, "solve", rules, "--judge"], input=stdin, encoding="utf-8")
            trials.append(Trial(rules, run([lastone, "code", rules, "--lang", language, "--judge"]), stdin, expected))
    if not trials:
        return []
    with tempfile.TemporaryDirectory() as folder:
        outputs = BUILDS[language]([trial.source for trial in trials], [trial.stdin for trial in trials], Path(folder))
    found = [
        f"{language}: `{trial.name}` --judge prints {output!r}, and not {trial.expected!r}"
        for trial, output in zip(trials, outputs, strict=True)
        if output != trial.expected
    ]
    print(f"{language}: {len(trials)} listings for a judge, {len(found)} wrong", flush=True)
    return found
