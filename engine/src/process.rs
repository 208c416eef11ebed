//! Runs somebody else's program under a time limit, and leaves nothing of it behind.

#![expect(clippy::disallowed_methods, reason = "no query runs a program")]

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};

/// A longer line is cut to this many bytes.
const MAX_LINE: u64 = 64 << 20;
/// How long a program has to end when asked, and its output to close after that.
const GRACE: Duration = Duration::from_secs(2);
const TICK: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
}

/// Gives `input` to the command, and `on_line` each line of its standard output, without the line
/// end. Standard error stays as the caller set it.
///
/// On Unix the command gets a process group of its own, which is ended when the command exits or
/// times out, and also if this process is killed. Elsewhere only the command itself is ended.
pub fn stream_lines(
    command: Command,
    input: &[u8],
    timeout: Duration,
    on_line: impl FnMut(&[u8]),
) -> io::Result<Ending> {
    stream_lines_within(command, input, &Cell::new(timeout), on_line)
}

/// As [`stream_lines`], with a time limit that `on_line` may shorten.
pub fn stream_lines_within(
    mut command: Command,
    input: &[u8],
    timeout: &Cell<Duration>,
    mut on_line: impl FnMut(&[u8]),
) -> io::Result<Ending> {
    let mut group = Group::around(&mut command)?;
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    // Neither thread is joined: a process that left the group could hold its pipe for ever.
    let (stdin, input) = (child.stdin.take(), input.to_vec());
    thread::spawn(move || stdin.map(|mut it| it.write_all(&input)));
    let lines = read_lines(child.stdout.take().expect("it is piped"));

    let ending = follow(&mut child, &lines, timeout, &mut on_line);
    // Asking first lets the program end the children that it put in other groups.
    if group.ask_to_end() {
        let _ = follow(&mut child, &lines, &Cell::new(GRACE), &mut on_line);
    }
    drop(group);
    let _ = child.kill();
    child.wait()?;

    let deadline = Instant::now() + GRACE;
    while let Ok(line) = lines.recv_deadline(deadline) {
        on_line(&line);
        if Instant::now() > deadline {
            break;
        }
    }
    ending
}

/// Passes lines on until the child exits or the time is up.
fn follow(
    child: &mut Child,
    lines: &Receiver<Vec<u8>>,
    limit: &Cell<Duration>,
    on_line: &mut impl FnMut(&[u8]),
) -> io::Result<Ending> {
    let start = Instant::now();
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(Ending::Exited(status));
        } else if start.elapsed() >= limit.get() {
            return Ok(Ending::TimedOut);
        }
        match lines.recv_timeout(TICK) {
            Ok(line) => on_line(&line),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => thread::sleep(TICK),
        }
    }
}

fn read_lines(pipe: impl Read + Send + 'static) -> Receiver<Vec<u8>> {
    let (sender, receiver) = crossbeam_channel::bounded(4);
    thread::spawn(move || -> io::Result<()> {
        let mut pipe = BufReader::new(pipe);
        loop {
            let mut line = Vec::new();
            if pipe.by_ref().take(MAX_LINE).read_until(b'\n', &mut line)? == 0 {
                return Ok(());
            }
            if line.pop_if(|it| *it == b'\n').is_none() {
                pipe.skip_until(b'\n')?;
            }
            line.pop_if(|it| *it == b'\r');
            if sender.send(line).is_err() {
                return Ok(());
            }
        }
    });
    receiver
}

/// A process group, led by a shell that ends it on a word from us or when its pipe closes. No
/// signal handler could do that, since none runs after `SIGKILL`.
struct Group {
    leader: Option<Child>,
}

impl Group {
    #[cfg(unix)]
    fn around(command: &mut Command) -> io::Result<Group> {
        use std::os::unix::process::CommandExt;

        const SCRIPT: &str =
            "trap '' HUP INT TERM; read -r _; kill -s TERM 0; read -r _ || sleep 2; kill -s KILL 0";
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT]).process_group(0);
        let leader =
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        command.process_group(leader.id().cast_signed());
        Ok(Group { leader: Some(leader) })
    }

    #[cfg(not(unix))]
    fn around(_: &mut Command) -> io::Result<Group> {
        Ok(Group { leader: None })
    }

    fn ask_to_end(&mut self) -> bool {
        let pipe = self.leader.as_mut().and_then(|it| it.stdin.as_mut());
        pipe.is_some_and(|it| it.write_all(b"\n").is_ok())
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if let Some(leader) = &mut self.leader {
            let _ = leader.stdin.take().map(|mut it| it.write_all(b"\n\n"));
            let _ = leader.wait();
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn run(script: &str, timeout: Duration) -> (Ending, Vec<String>) {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        let mut lines = Vec::new();
        let keep = |line: &[u8]| lines.push(String::from_utf8_lossy(line).into_owned());
        (stream_lines(command, b"in\r\n", timeout, keep).unwrap(), lines)
    }

    #[test]
    fn every_line_arrives_without_its_end() {
        let (ending, lines) = run("cat; echo; printf last; exit 3", Duration::MAX);
        assert!(matches!(ending, Ending::Exited(status) if status.code() == Some(3)));
        assert_eq!(lines, ["in", "", "last"]);
    }

    #[test]
    fn a_program_that_never_stops_talking_times_out() {
        assert_eq!(run("yes", Duration::from_millis(50)).0, Ending::TimedOut);
    }

    #[test]
    fn a_stubborn_child_does_not_outlive_the_command() {
        // The pipe reads to its end only when every process that holds it is gone.
        let (mut reader, writer) = io::pipe().unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", "trap '' TERM; (sleep 20; echo alive >&2) &"]).stderr(writer);
        stream_lines(command, b"", Duration::MAX, |_| {}).unwrap();
        assert_eq!(io::read_to_string(&mut reader).unwrap(), "");
    }
}
