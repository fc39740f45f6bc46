//! The examples, run as a user runs them.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use tempfile::TempDir;

const HEADER: usize = 64;
const CHUNK: usize = 65_552;

fn example(name: &str, folder: &Path, arguments: &str) -> Command {
    let this = std::env::current_exe().unwrap();
    let program = this.ancestors().nth(2).unwrap().join("examples").join(name);
    let program = program.with_extension(std::env::consts::EXE_EXTENSION);
    assert!(program.exists(), "build it first, with `cargo test` and no choice of target");
    let mut command = Command::new(program);
    command.current_dir(folder).args(arguments.split_whitespace());
    command
}

fn assert_fails(output: Output, reason: &str) {
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{error}");
    assert!(error.contains(reason) && error.lines().count() == 1, "{error}");
}

/// A folder with a key, `len` bytes in `plain`, and `sealed`.
struct Folder(TempDir);

impl Folder {
    fn new(len: usize) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("plain", &(0..len).map(|at| (at % 251) as u8).collect::<Vec<u8>>());
        assert!(
            folder.run("key key").status.success()
                && folder.run("seal key plain sealed").status.success()
        );
        folder
    }

    fn run(&self, arguments: &str) -> Output {
        example("stream", self.0.path(), arguments).output().unwrap()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn files(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }

    fn assert_refuses(&self, arguments: &str, reason: &str) {
        let before = self.files();
        assert_fails(self.run(arguments), reason);
        assert_eq!(self.files(), before, "a partial output was left");
    }
}

#[test]
fn files_and_pipes_of_any_size_come_back() {
    for len in [0, 1, 65_535, 65_536, 65_537, 200_000] {
        let folder = Folder::new(len);
        assert_eq!(folder.read("sealed").len(), HEADER + len + 16 * (len / 65_536 + 1));
        assert!(folder.run("open key sealed opened").status.success());
        assert_eq!(folder.read("opened"), folder.read("plain"));

        let stream = |arguments| example("stream", folder.0.path(), arguments);
        let mut sealer = stream("seal key plain -").stdout(Stdio::piped()).spawn().unwrap();
        let opened = stream("open key - -").stdin(sealer.stdout.take().unwrap()).output().unwrap();
        assert!(
            sealer.wait().unwrap().success() && opened.status.success() && opened.stderr.is_empty()
        );
        assert_eq!(opened.stdout, folder.read("plain"));
        assert_ne!(
            folder.run("seal key plain -").stdout[HEADER..],
            folder.read("sealed")[HEADER..]
        );
    }
}

/// The files were sealed by the first release, and are never made again. Each is named for its length.
#[test]
fn files_of_the_first_release_open() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/gsivstr1");
    for len in [0, 100, 65_536, 131_172] {
        let arguments = format!("open key {len}.sealed -");
        let opened = example("stream", &folder, &arguments).output().unwrap();
        assert!(opened.status.success(), "{len}");
        assert!(opened.stdout.into_iter().eq((0..len).map(|at| (at % 251) as u8)), "{len}");
    }
}

#[test]
fn a_damaged_stream_gets_a_clear_error_and_leaves_nothing() {
    let folder = Folder::new(200_000);
    let sealed = folder.read("sealed");
    let (header, chunks) = (&sealed[..HEADER], sealed[HEADER..].chunks(CHUNK).collect::<Vec<_>>());
    for (damaged, reason) in [
        (vec![], "not a sealed stream"),
        (folder.read("plain"), "not a sealed stream"),
        (sealed[..40].to_vec(), "truncated"),
        (header.to_vec(), "truncated"),
        (sealed[..HEADER + 2 * CHUNK].to_vec(), "truncated"),
        (sealed[..sealed.len() - 1].to_vec(), "truncated"),
        ([header, chunks[1], chunks[0], chunks[2], chunks[3]].concat(), "reordered"),
        ([&sealed[..], b"!"].concat(), "extended"),
        (sealed.repeat(2), "extended"),
    ] {
        folder.write("damaged", &damaged);
        folder.assert_refuses("open key damaged opened", reason);
    }
    folder.write("other", &[1; 32]);
    folder.assert_refuses("open other sealed opened", "wrong key");
    folder.assert_refuses("open plain sealed opened", "not a key");
    folder.assert_refuses("open key missing opened", "missing");
    folder.assert_refuses("seal key plain missing/sealed", "missing/sealed");
    folder.assert_refuses("key -", "must be a file");
    #[cfg(unix)]
    folder.assert_refuses("seal key . opened", "is a folder");
}

#[test]
fn no_file_is_ever_overwritten() {
    let folder = Folder::new(100);
    let before = ["key", "plain", "sealed"].map(|name| folder.read(name));
    for arguments in
        ["key key", "seal key plain plain", "seal key plain ./plain", "open key sealed key"]
    {
        folder.assert_refuses(arguments, "already exists");
    }
    #[cfg(unix)]
    for (arguments, name) in
        [("seal key plain -", "plain"), ("seal key - -", "plain"), ("open key sealed -", "key")]
    {
        let path = folder.0.path().join(name);
        let mut command = example("stream", folder.0.path(), arguments);
        command.stdin(fs::File::open(&path).unwrap());
        command.stdout(fs::File::options().write(true).open(&path).unwrap());
        assert_fails(command.output().unwrap(), "being read");
    }
    assert_eq!(["key", "plain", "sealed"].map(|name| folder.read(name)), before);
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_leaves_nothing() {
    let folder = Folder::new(0);
    let mut signals = vec!["TERM"];
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{Mode, OFlags, open};
        if open(folder.0.path(), OFlags::TMPFILE | OFlags::WRONLY, Mode::WUSR).is_ok() {
            signals.push("KILL");
        }
    }
    for signal in signals {
        let mut sealer = example("stream", folder.0.path(), "seal key - out")
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        let mut pipe = sealer.stdin.take().unwrap();
        // More than a pipe holds, so the program is under way.
        pipe.write_all(&vec![0; 4 << 20]).unwrap();
        let kill = format!("kill -{signal} {}", sealer.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        // As in a pipeline, the input ends right after the signal.
        drop(pipe);
        assert!(!sealer.wait().unwrap().success());
        assert_eq!(folder.files(), 3);
    }
}

#[test]
fn the_tour_visits_every_type() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("empty"), b"").unwrap();
    for arguments in ["", "empty"] {
        let output = example("tour", folder.path(), arguments).output().unwrap();
        let table = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success());
        for name in catalog::each_type!(|_A, name| format!("{name} ")) {
            assert!(
                table.lines().any(|row| row.starts_with(&name) && row.ends_with("refused")),
                "{name}"
            );
        }
    }
    assert_fails(
        example("tour", folder.path(), "missing").output().unwrap(),
        "cannot read missing",
    );
}

#[test]
fn the_hybrid_message_arrives() {
    let output = example("hybrid", Path::new("."), "").output().unwrap();
    assert!(output.status.success());
    assert!(
        String::from_utf8(output.stdout)
            .unwrap()
            .ends_with("received: meet me by the shortest vector\n")
    );
}
