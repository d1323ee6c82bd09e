"""Builds many generated programs as one, with warnings as errors, and runs each on its own input.

A program with an empty input is a file of functions, which is only compiled.
"""

import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

FAILED = "failed"
END = "== end"
INCLUDE = re.compile(r"#include.*\n")
GO_TEXT = re.compile(r'(//.*|"(?:\\.|[^"\\\n])*")')
WARNINGS = ["-Wall", "-Wextra", "-Wshadow", "-Werror"]
Command = Sequence[str | Path]


def run(command: Command, stdin: str = "", folder: Path | None = None) -> str:
    done = subprocess.run(
        command, input=stdin, capture_output=True, encoding="utf-8", cwd=folder, timeout=600, check=False
    )
    if done.returncode != 0:
        sys.exit(f"{command[:8]} failed:\n{done.stderr[:9000]}{done.stdout[-200:]}")
    return done.stdout


def one_by_one(program: Path, inputs: list[str]) -> list[str]:
    def output(index: int) -> str:
        done = subprocess.run(
            [program, str(index)], input=inputs[index], capture_output=True, encoding="utf-8", timeout=60, check=False
        )
        return done.stdout if done.returncode == 0 else FAILED

    return [output(index) if text else "" for index, text in enumerate(inputs)]


def in_one_process(command: Command, inputs: list[str], folder: Path) -> list[str]:
    for index, text in enumerate(inputs):
        (folder / f"case{index}.txt").write_text(text)
    return run([*command, str(len(inputs))], folder=folder).split(END + "\n")[:-1]


def rust(sources: list[str], inputs: list[str], folder: Path) -> list[str]:
    modules = "".join(
        f"pub mod case{index} {{\n{source.replace('fn main(', 'pub fn main(')}}}\n"
        for index, source in enumerate(sources)
    )
    arms = "".join(f'"{index}" => case{index}::main(),\n' for index, text in enumerate(inputs) if text)
    (folder / "main.rs").write_text(f"""{modules}
        fn main() {{ match std::env::args().nth(1).unwrap().as_str() {{ {arms} _ => () }} }}""")
    run(["rustc", "--edition=2021", "-Dwarnings", "-Adead-code", "-Coverflow-checks", "main.rs"], folder=folder)
    return one_by_one(folder / "main", inputs)


def in_namespaces(sources: list[str]) -> str:
    headers = "".join(sorted({header for source in sources for header in INCLUDE.findall(source)}))
    bodies = [INCLUDE.sub("", source).replace("int main()", "void main()") for source in sources]
    return headers + "".join(f"namespace case{index} {{\n{body}}}\n" for index, body in enumerate(bodies))


def compile_alone(sources: list[str]) -> None:
    """Only those with the same headers go together, since others would hide a missing one."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for source in sources:
        groups.setdefault(tuple(INCLUDE.findall(source)), []).append(source)
    for group in groups.values():
        run(["g++", "-std=c++11", *WARNINGS, "-fsyntax-only", "-x", "c++", "-"], in_namespaces(group))


def compile_after_prelude(sources: list[str], folder: Path) -> None:
    (folder / "prelude.h").write_text("#include <bits/stdc++.h>\nusing namespace std;\n")
    run(["g++", "-std=c++20", "prelude.h"], folder=folder)
    command = ["g++", "-std=c++20", "-include", "prelude.h", "-fsyntax-only", "-x", "c++", "-"]
    run(command, in_namespaces(sources), folder)
    # A namespace hides a clash with a name of `std`, so each function's name is also tried without one.
    tried: set[str] = set()
    for source in sources:
        names = set(re.findall(r"^\w.*?(\w+)\(", source, re.MULTILINE))
        if not names <= tried:
            run(command, source, folder)
            tried |= names


def cpp(sources: list[str], inputs: list[str], folder: Path) -> list[str]:
    compile_alone(sources)
    compile_after_prelude(sources, folder)
    programs = [source if text else "" for source, text in zip(sources, inputs, strict=True)]
    arms = "".join(f"case {index}: case{index}::main(); break;\n" for index, text in enumerate(inputs) if text)
    (folder / "main.cpp").write_text(f"""{in_namespaces(programs)}
        int main(int, char** arguments) {{ switch (std::stoi(arguments[1])) {{ {arms} }} }}""")
    run(["g++", "-std=c++11", *WARNINGS, "-ftrapv", "-D_GLIBCXX_ASSERTIONS", "main.cpp", "-o", "main"], folder=folder)
    return one_by_one(folder / "main", inputs)


def go(sources: list[str], inputs: list[str], folder: Path) -> list[str]:
    (folder / "go.mod").write_text("module cases\n\ngo 1.13\n")
    # One package, in which each file keeps its own imports, and its names get its number.
    for index, source in enumerate(sources):
        names = "|".join(re.findall(r"^(?:func|var|const) (\w+)", source, re.MULTILINE))
        pieces = GO_TEXT.split(source)
        pieces[::2] = [re.sub(rf"(?<![.\w])(?<!package )({names})\b", rf"\1_{index}", own) for own in pieces[::2]]
        code = "".join(pieces)
        (folder / f"case{index}.go").write_text(code)
    arms = "".join(f'case "{index}": main_{index}()\n' for index, text in enumerate(inputs) if text)
    (folder / "main.go").write_text(f'package main\nimport "os"\nfunc main() {{ switch os.Args[1] {{\n{arms}}} }}')
    run(["go", "build", "-gcflags=-N -l", "-o", "main"], folder=folder)
    return one_by_one(folder / "main", inputs)


def java(sources: list[str], inputs: list[str], folder: Path) -> list[str]:
    for index, source in enumerate(sources):
        (folder / f"case{index}").mkdir()
        (folder / f"case{index}/Main.java").write_text(f"package case{index};\n{source}")
    (folder / "Cases.java").write_text(f"""
        public class Cases {{
            public static void main(String[] count) throws Exception {{
                for (int index = 0; index < Integer.parseInt(count[0]); index++) {{
                    System.setIn(new java.io.FileInputStream("case" + index + ".txt"));
                    try {{
                        if (System.in.available() > 0) {{
                            Class.forName("case" + index + ".Main")
                                .getMethod("main", String[].class).invoke(null, (Object) count);
                        }}
                    }} catch (java.lang.reflect.InvocationTargetException thrown) {{
                        System.out.print("{FAILED}");
                    }}
                    System.out.println("{END}");
                }}
            }}
        }}""")
    run(["javac", "-Xlint:all", "-Werror", "-J-XX:TieredStopAtLevel=1", *folder.rglob("*.java")], folder=folder)
    return in_one_process(["java", "-XX:TieredStopAtLevel=1", "Cases"], inputs, folder)


def javascript(sources: list[str], inputs: list[str], folder: Path) -> list[str]:
    for index, source in enumerate(sources):
        (folder / f"case{index}.js").write_text(source)
    (folder / "main.js").write_text(f"""
        const fs = require("fs");
        for (let index = 0; index < process.argv[2]; index++) {{
            const program = new Function("require", `"use strict";\\n${{fs.readFileSync(`case${{index}}.js`)}}`);
            try {{
                program(() => ({{ readFileSync: () => fs.readFileSync(`case${{index}}.txt`, "utf8") }}));
            }} catch {{
                process.stdout.write("{FAILED}");
            }}
            process.stdout.write("{END}\\n");
        }}""")
    return in_one_process(["node", "main.js"], inputs, folder)


def python(sources: list[str], inputs: list[str], folder: Path) -> list[str]:
    for index, source in enumerate(sources):
        (folder / f"case{index}.py").write_text(source)
    (folder / "main.py").write_text(f"""
import pathlib, signal, sys
signal.signal(signal.SIGVTALRM, signal.default_int_handler)
for index in range(int(sys.argv[1])):
    program = compile(pathlib.Path(f"case{{index}}.py").read_bytes(), f"case{{index}}.py", "exec")
    with open(f"case{{index}}.txt") as sys.stdin:
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, 3)
            exec(program, {{"__name__": "__main__"}})
        except ValueError:
            print(end="{FAILED}")
        except BaseException as error:
            print(end=repr(error))
    print("{END}", flush=True)
""")
    return in_one_process([sys.executable, "-Werror", "main.py"], inputs, folder)


BUILDS: dict[str, Callable[[list[str], list[str], Path], list[str]]] = {
    build.__name__: build for build in (cpp, rust, java, go, python, javascript)
}
