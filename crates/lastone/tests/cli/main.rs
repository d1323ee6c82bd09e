//! Runs the binary as a user would.

mod certificates;
mod check;
mod code;
mod docs;
mod endings;
mod misere;
mod play;
mod plot;
mod programs;
mod serve;
mod shell;
mod solve;
mod survey;
mod table;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

/// The binary with the arguments of a shell line such as `solve "take 1" 5`.
fn command(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lastone"));
    command.args(shlex::split(line).expect("balanced quotes"));
    command
}

fn run_in(folder: &Path, line: &str, stdin: &[u8]) -> Run {
    let mut command = command(line);
    let mut child = command
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut pipe = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The command may end without reading.
        scope.spawn(move || drop(pipe.write_all(stdin)));
        child.wait_with_output().unwrap()
    });
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Run { code: output.status.code().expect("no signal"), stdout, stderr }
}

fn run(line: &str) -> Run {
    run_in(&std::env::temp_dir(), line, b"")
}

/// The JSON answer of a command that succeeds.
fn json(line: &str) -> Value {
    let run = run(&format!("{line} --json"));
    assert_eq!(run.code, 0, "{line}: {}", run.stderr);
    serde_json::from_str(&run.stdout).unwrap()
}
