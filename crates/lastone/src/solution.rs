//! Runs a user's solution on one test, and leaves no process of it behind.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use lastone_core::{Error, ErrorKind, Response, Result};

use crate::interrupt;

const MOST_OUTPUT: u64 = 1 << 26;
/// So much of the end of its standard error is searched for a last line.
const ERRORS_READ: u64 = 300;
const LONGEST_PAUSE: Duration = Duration::from_millis(10);
/// The shell's exit codes for a command that it cannot start.
const NOT_STARTED: [i32; 2] = [126, 127];

pub struct Solution<'a> {
    command: &'a str,
    timeout: Duration,
    has_started: bool,
}

enum End {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
    Interrupted,
}

/// The shell, in a process group of its own with all that it starts.
struct Running(Child);

impl<'a> Solution<'a> {
    pub fn new(command: &'a str, timeout: Duration) -> Self {
        Self { command, timeout, has_started: false }
    }

    pub fn answer(&mut self, input: &str) -> Result<Response> {
        let (end, output, errors) =
            self.run(input).map_err(|error| Error::new(ErrorKind::File, format!("cannot run the command: {error}")))?;
        let last_words = errors.lines().rfind(|line| !line.trim().is_empty()).map(|line| format!(": {}", line.trim()));
        let last_words = last_words.unwrap_or_default().replace(char::is_control, " ");
        let is_first = !std::mem::replace(&mut self.has_started, true);
        Ok(match end {
            End::Exited(status) if status.success() => Response::Said(output),
            End::Exited(status) => match status.code() {
                Some(code) if is_first && NOT_STARTED.contains(&code) => {
                    let error = Error::new(ErrorKind::Input, format!("the shell cannot start the command{last_words}"));
                    return Err(
                        error.with_help("write it as you would run it here, such as \"python3 a.py\" or ./a.out")
                    );
                }
                Some(code) => Response::Failed(format!("crashed with exit code {code}{last_words}")),
                None => Response::Failed(format!("crashed with {status}{last_words}")),
            },
            End::TimedOut => Response::TimedOut(format!("did not end within the timeout of {:?}", self.timeout)),
            End::Flooded => Response::Failed(format!("printed more than {} MiB", MOST_OUTPUT >> 20)),
            End::Interrupted => return Err(Error::new(ErrorKind::Interrupted, "interrupted")),
        })
    }

    /// Its streams are files, so that it cannot block on one.
    fn run(&self, input: &str) -> io::Result<(End, String, String)> {
        let (mut stdin, stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let _stopping_it = interrupt::Grace::begin();
        let mut command = shell(self.command);
        let mut running =
            Running(command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn()?);
        let started = Instant::now();
        let end = loop {
            let status = running.0.try_wait()?;
            if stdout.metadata()?.len() + stderr.metadata()?.len() > MOST_OUTPUT {
                break End::Flooded;
            } else if interrupt::flag().load(SeqCst) {
                break End::Interrupted;
            } else if let Some(status) = status {
                break End::Exited(status);
            } else if started.elapsed() > self.timeout {
                break End::TimedOut;
            }
            std::thread::sleep((started.elapsed() / 8).min(LONGEST_PAUSE));
        };
        drop(running);
        Ok((end, last_text(stdout, MOST_OUTPUT)?, last_text(stderr, ERRORS_READ)?))
    }
}

fn last_text(mut file: File, most: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(most)))?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

#[cfg(unix)]
fn shell(line: &str) -> Command {
    use std::os::unix::process::CommandExt;

    let mut command = Command::new("sh");
    command.args(["-c", line]).process_group(0);
    command
}

#[cfg(windows)]
fn shell(line: &str) -> Command {
    use std::os::windows::process::CommandExt;

    let mut command = Command::new("cmd");
    command.arg("/C").raw_arg(line);
    command
}

impl Drop for Running {
    fn drop(&mut self) {
        // These fail only where nothing is left to stop.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::KILL,
        );
        #[cfg(windows)]
        let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &self.0.id().to_string()]).output();
        let _ = self.0.wait();
    }
}
