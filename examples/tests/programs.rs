//! The examples, run as a user runs them.

mod running;

use aead_envelope::stream::{GcmSiv256, Reader};
use running::{assert_fails, example};
use std::fs;
use std::io::Read;
#[cfg(unix)]
use std::io::Write;
use std::path::Path;
use std::process::{Output, Stdio};
use tempfile::TempDir;

const HEADER: usize = 56;
const CHUNK: usize = 16_400;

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
    for len in [0, 1, 16_383, 16_384, 65_536, 65_537, 200_000] {
        let folder = Folder::new(len);
        assert_eq!(folder.read("sealed").len(), HEADER + len + 16 * (len / 16_384 + 1));
        let (key, sealed, mut plain) = (folder.read("key"), folder.read("sealed"), Vec::new());
        let reader = Reader::<GcmSiv256, _>::new(key[..].try_into().unwrap(), b"", &sealed[..]);
        reader.unwrap().read_to_end(&mut plain).unwrap();
        assert_eq!(plain, folder.read("plain"));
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

fn first_release() -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/gsivstr1")
}

/// The files were sealed by the first release, and are never made again. Each is named for its length.
#[test]
fn files_of_the_first_release_open() {
    let names = fs::read_dir(first_release()).unwrap().map(|entry| entry.unwrap().file_name());
    let mut lengths: Vec<usize> =
        names.filter_map(|name| name.to_str()?.strip_suffix(".sealed")?.parse().ok()).collect();
    lengths.sort_unstable();
    assert_eq!(lengths, [0, 100, 65_536, 131_172]);
    for len in lengths {
        for input in [format!("{len}.sealed"), "-".into()] {
            let mut command = example("stream", &first_release(), &format!("open key {input} -"));
            let file = fs::File::open(first_release().join(format!("{len}.sealed"))).unwrap();
            let opened = command.stdin(file).output().unwrap();
            assert!(opened.status.success(), "{len}");
            assert!(opened.stdout.into_iter().eq((0..len).map(|at| (at % 251) as u8)), "{len}");
        }
    }
}

/// `sealed` must have three chunks or more.
fn assert_damage_is_refused(folder: &Folder, header_len: usize, chunk_len: usize) {
    let sealed = folder.read("sealed");
    let (header, chunks) = sealed.split_at(header_len);
    let (first, second) = (&chunks[..chunk_len], &chunks[chunk_len..2 * chunk_len]);
    for (damaged, reason) in [
        (vec![], "not a sealed stream"),
        (folder.read("plain"), "not a sealed stream"),
        (sealed[..40].to_vec(), "truncated inside its header"),
        (header.to_vec(), "truncated at chunk 0"),
        ([header, first, second].concat(), "truncated at chunk 2"),
        (sealed[..sealed.len() - 1].to_vec(), "truncated"),
        ([header, second, first, &chunks[2 * chunk_len..]].concat(), "chunk 0 is not authentic"),
        ([&sealed[..], b"!"].concat(), "extended"),
        (sealed.repeat(2), "extended"),
    ] {
        folder.write("damaged", &damaged);
        folder.assert_refuses("open key damaged opened", reason);
    }
    folder.write("other", &[1; 32]);
    folder.assert_refuses("open other sealed opened", "wrong key");
}

#[test]
fn a_damaged_stream_gets_a_clear_error_and_leaves_nothing() {
    let folder = Folder::new(200_000);
    assert_damage_is_refused(&folder, HEADER, CHUNK);
    folder.write("key", &fs::read(first_release().join("key")).unwrap());
    folder.write("sealed", &fs::read(first_release().join("131172.sealed")).unwrap());
    assert_damage_is_refused(&folder, 64, 65_552);
}

#[test]
fn a_bad_argument_gets_a_clear_error_and_leaves_nothing() {
    let folder = Folder::new(100);
    folder.assert_refuses("open plain sealed opened", "not a key: it has more than 32 bytes");
    folder.write("short", &[0; 31]);
    folder.assert_refuses("open short sealed opened", "not a key: it has fewer than 32 bytes");
    folder.assert_refuses("open key missing opened", "missing");
    folder.assert_refuses("key -", "must be a file");
    folder.assert_refuses("key --force", "unexpected option --force");
    folder.assert_refuses("seal key plain --tme", "unexpected option --tme");
    #[cfg(unix)]
    folder.assert_refuses("seal key . opened", "is a folder");

    folder.assert_refuses("seal key plain missing/sealed", "missing/sealed: ");
    let error = String::from_utf8(folder.run("key missing/key").stderr).unwrap();
    assert!(error.contains("missing/key: ") && !error.contains("partial"), "{error}");
}

#[test]
fn help_makes_no_file() {
    let folder = Folder::new(0);
    for arguments in ["--help", "key --help", "key -h", "seal key plain --help"] {
        let output = folder.run(arguments);
        assert!(output.status.success() && output.stdout.starts_with(b"usage: "));
        assert_eq!(folder.files(), 3);
    }
}

#[test]
fn the_key_is_never_the_input() {
    let folder = Folder::new(0);
    folder.assert_refuses("seal key ./key out", "the same file");
    #[cfg(unix)]
    for arguments in ["seal /dev/stdin - out", "seal key - out", "seal key /dev/stdin out"] {
        let mut command = example("stream", folder.0.path(), arguments);
        command.stdin(fs::File::open(folder.0.path().join("key")).unwrap());
        assert_fails(command.output().unwrap(), "the same file");
    }
    // A key may still come through a pipe, if the input does not.
    #[cfg(unix)]
    for (arguments, succeeds) in
        [("seal /dev/stdin - out", false), ("seal /dev/stdin plain out", true)]
    {
        let (reader, mut writer) = std::io::pipe().unwrap();
        writer.write_all(&folder.read("key")).unwrap();
        drop(writer);
        let output = example("stream", folder.0.path(), arguments).stdin(reader).output().unwrap();
        assert_eq!(output.status.success(), succeeds);
    }
}

#[test]
fn a_key_of_text_works_with_a_warning() {
    let folder = Folder::new(100);
    assert!(folder.run("seal key plain -").stderr.is_empty());
    for text in [
        "correct horse battery staple 123",
        "thirty-one letters, then an LF:\n",
        "thirty letters from Windows...\r\n",
        "тридцать два байт",
    ] {
        folder.write("typed", text.as_bytes());
        let output = folder.run("seal typed plain -");
        assert!(output.status.success() && output.stdout.len() == HEADER + 116, "{text}");
        assert!(output.stderr.starts_with(b"stream: warning: typed is text"), "{text}");
    }
}

#[cfg(unix)]
#[test]
fn a_key_file_is_private() {
    use std::os::unix::fs::MetadataExt;
    let folder = Folder::new(0);
    assert_eq!(folder.0.path().join("key").metadata().unwrap().mode() & 0o777, 0o600);
}

#[test]
fn a_standard_error_that_takes_nothing_causes_no_panic() {
    let folder = Folder::new(100);
    folder.write("typed", &[b'a'; 32]);
    for (name, arguments, code) in [
        ("stream", "open key missing -", 1),
        ("stream", "seal typed plain - --time", 0),
        ("tour", "missing", 1),
    ] {
        let run = |stderr: Stdio| {
            let output = example(name, folder.0.path(), arguments).stderr(stderr).output();
            assert_eq!(output.unwrap().status.code(), Some(code), "{name} {arguments}");
        };
        // The pipe's reading end is dropped at once.
        let (_, closed) = std::io::pipe().unwrap();
        run(closed.into());
        #[cfg(target_os = "linux")]
        run(fs::File::options().write(true).open("/dev/full").unwrap().into());
    }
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
    #[cfg_attr(not(target_os = "linux"), expect(unused_mut))]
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
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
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
