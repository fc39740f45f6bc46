//! The `keyset` example, run as a user runs it.

mod running;

use aead_envelope::keyset::{KeyType, Keyset};
use running::{assert_fails, example};
use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use tempfile::TempDir;

const ONE_KEY: &str = include_str!("../../vectors/keysets/one-key.json");
const MIXED: &str = include_str!("../../vectors/keysets/mixed.json");
const LIMIT: usize = 4 << 20;

struct Folder(TempDir);

impl Folder {
    fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A folder with these bytes in the file `keys`.
    fn with(bytes: impl AsRef<[u8]>) -> Self {
        let folder = Self::empty();
        fs::write(folder.path("keys"), bytes).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, arguments: &str) -> Command {
        example("keyset", self.0.path(), arguments)
    }

    fn start(&self, arguments: &str) -> Child {
        self.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn run(&self, arguments: &str) -> String {
        printed(self.command(arguments).output().unwrap())
    }

    fn keyset(&self) -> Keyset {
        Keyset::from_json(&fs::read_to_string(self.path("keys")).unwrap()).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name());
        BTreeSet::from_iter(entries.map(|name| name.into_string().unwrap())).into_iter().collect()
    }

    fn assert_refuses(&self, arguments: &str, reason: &str) {
        let before = fs::read(self.path("keys")).ok();
        assert_fails(self.command(arguments).output().unwrap(), reason);
        assert!(fs::read(self.path("keys")).ok() == before, "{arguments} changed the file");
    }
}

/// The standard output of a run that must have succeeded.
fn printed(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn id(line: String) -> u32 {
    line.strip_suffix('\n').unwrap().parse().unwrap()
}

#[test]
fn a_key_is_made_and_rotated_out() {
    let folder = Folder::empty();
    let old = id(folder.run("new keys aes-128-gcm"));
    let value = folder.keyset().keyring().unwrap().seal(&b"value"[..]).unwrap();
    let new = id(folder.run("add keys"));
    assert_eq!(folder.keyset().primary(), old);
    assert_eq!(folder.run(&format!("promote keys {new}")), "");
    assert_eq!(folder.run(&format!("disable keys {old}")), "");
    let expected = format!(
        "ID          TYPE            PREFIX   STATUS\n\
         {old:<10}  AES128_GCM      TINK     DISABLED\n\
         {new:<10}  AES256_GCM_SIV  TINK     ENABLED  primary\n"
    );
    assert_eq!(folder.run("list keys"), expected);
    folder.run(&format!("enable keys {old}"));
    assert_eq!(folder.keyset().keyring().unwrap().open(&value[..]).unwrap(), b"value");
    assert_eq!(folder.names(), [".keys.lock", "keys"]);
}

#[test]
fn each_type_has_its_name() {
    let folder = Folder::with(ONE_KEY);
    for (name, key_type) in [
        ("AES128_GCM_SIV", KeyType::Aes128GcmSiv),
        ("Aes256GcmSiv", KeyType::Aes256GcmSiv),
        ("AES128_GCM", KeyType::Aes128Gcm),
        ("aes256-gcm", KeyType::Aes256Gcm),
    ] {
        folder.run(&format!("add keys {name}"));
        assert_eq!(folder.keyset().keys().last().unwrap().key_type, Some(key_type));
    }
}

#[test]
fn a_keyset_of_tink_keeps_every_key_and_lists_no_secret() {
    let folder = Folder::with(MIXED);
    let list = folder.run("list keys");
    assert_eq!(list.lines().count(), 19);
    assert!(list.contains("3515192477  AES256_GCM_SIV  CRUNCHY  ENABLED\n"), "{list}");
    assert!(list.ends_with("tink.AesCtrHmacAeadKey  TINK     DISABLED\n"), "{list}");
    for value in MIXED.split("\"value\": \"").skip(1) {
        assert!(!list.contains(&value[4..12]));
    }

    let output = folder.command("enable keys 6").output().unwrap();
    let warning = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && warning.contains("warning") && warning.contains("key 6"));
    folder.run("disable keys 6");
    folder.run("promote keys -779774819");
    assert_eq!(folder.keyset().primary(), 3_515_192_477);
    folder.run("promote keys 2339723163");
    assert_eq!(folder.keyset().to_binary(), Keyset::from_json(MIXED).unwrap().to_binary());
}

#[test]
fn a_bad_argument_gets_a_clear_error_and_changes_nothing() {
    let folder = Folder::with(MIXED);
    for (arguments, reason) in [
        ("new keys", "keys already exists"),
        ("new other AES512", "TYPE must be one of AES256_GCM_SIV, "),
        ("new missing/keys", "missing/keys: "),
        ("new --force", "unexpected option --force"),
        ("list missing", "missing: "),
        ("add missing", "missing: "),
        ("add .", "not a regular file"),
        ("promote keys 4294967296", "ID must be"),
        ("promote keys 9", "no key with id 9"),
        ("promote keys 5", "key 5 is not enabled"),
        ("disable keys 2339723163", "is the primary"),
    ] {
        folder.assert_refuses(arguments, reason);
    }
    for arguments in ["", "new", "promote keys", "list keys keys", "remove keys 5"] {
        let output = folder.command(arguments).output().unwrap();
        assert!(output.status.code() == Some(1) && output.stderr.starts_with(b"keyset: usage: "));
    }
    assert!(folder.run("new other --help").starts_with("usage: "));
    assert_eq!(folder.names(), [".keys.lock", "keys"]);
}

#[test]
fn a_file_as_people_save_it_is_read_or_the_cause_is_named() {
    let from_notepad = format!("\u{feff}{}\r\n", ONE_KEY.replace('\n', "\r\n"));
    assert_eq!(
        Folder::with(&from_notepad).run("list keys"),
        Folder::with(ONE_KEY).run("list keys")
    );

    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    for (bytes, reason) in [
        (&utf16(&from_notepad)[..], "UTF-16"),
        (&utf16(ONE_KEY), "UTF-16"),
        (include_bytes!("../../vectors/keysets/one-key.bin"), "binary keyset"),
        (include_bytes!("../../vectors/keysets/one-key.encrypted.json"), "is encrypted"),
        (b"", "keys: the keyset's JSON is empty"),
        (&ONE_KEY.as_bytes()[..200], "cut short"),
        (ONE_KEY.replace("\"status\"", "status").as_bytes(), "line 10, column 7"),
    ] {
        let folder = Folder::with(bytes);
        folder.assert_refuses("list keys", reason);
        folder.assert_refuses("add keys", reason);
        assert_eq!(folder.names(), ["keys"]);
    }
}

#[test]
fn input_past_the_limit_is_refused() {
    let folder = Folder::with(ONE_KEY.to_owned() + &" ".repeat(LIMIT - ONE_KEY.len()));
    assert_eq!(folder.run("list keys").lines().count(), 2);
    let file = fs::File::options().write(true).open(folder.path("keys")).unwrap();
    file.set_len(LIMIT as u64 + 1).unwrap();
    folder.assert_refuses("add keys", "limit of 4 MiB");
    #[cfg(unix)]
    folder.assert_refuses("list /dev/zero", "limit of 4 MiB");
}

#[test]
fn a_keyset_never_grows_past_what_can_be_read() {
    let written = Keyset::from_json(MIXED).unwrap().to_json();
    let longer_name = "A".repeat(LIMIT - written.len() - 100);
    let folder = Folder::with(written.replace("AesCtrHmac", &longer_name));
    folder.assert_refuses("add keys", "would be over 4 MiB");
    assert_eq!(folder.names(), [".keys.lock", "keys"]);
}

#[test]
fn many_runs_at_once_lose_no_key_and_a_reader_sees_whole_keysets() {
    let folder = Folder::with(ONE_KEY);
    #[cfg(unix)]
    std::os::unix::fs::symlink("keys", folder.path("link")).unwrap();
    let commands = ["add keys", if cfg!(unix) { "add link" } else { "add ./keys" }].repeat(24);
    let runs: Vec<Child> = commands.iter().map(|arguments| folder.start(arguments)).collect();
    let mut ids: BTreeSet<u32> = BTreeSet::from([7]);
    for run in runs {
        ids.insert(id(printed(run.wait_with_output().unwrap())));
        assert!(folder.keyset().keys().len() >= ids.len());
    }
    assert_eq!(ids.len(), 49);
    assert_eq!(folder.keyset().keys().map(|key| key.id).collect::<BTreeSet<u32>>(), ids);
}

#[test]
fn of_many_runs_of_new_one_succeeds() {
    let folder = Folder::empty();
    let runs: Vec<Child> = (0..16).map(|_| folder.start("new keys")).collect();
    let outputs = runs.into_iter().map(|run| run.wait_with_output().unwrap());
    let ids: Vec<u32> = outputs.filter(|run| run.status.success()).map(printed).map(id).collect();
    assert_eq!(ids, [folder.keyset().primary()]);
    assert_eq!(folder.names(), ["keys"]);
}

#[test]
fn what_a_killed_run_left_is_cleared_away() {
    let folder = Folder::with(ONE_KEY);
    for name in [".keys.lock", ".keys.next"] {
        fs::write(folder.path(name), b"left over").unwrap();
    }
    folder.run("add keys");
    assert_eq!(folder.keyset().keys().len(), 2);
    assert_eq!(folder.names(), [".keys.lock", "keys"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_key_that_cannot_be_printed_is_named_in_the_error() {
    let folder = Folder::with(ONE_KEY);
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let output = folder.command("add keys").stdout(full).output().unwrap();
    assert_fails(output, &format!("key {} is saved", folder.keyset().keys().last().unwrap().id));
}

#[cfg(unix)]
#[test]
fn the_file_is_private_and_keeps_its_owner() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    let folder = Folder::empty();
    let metadata = |name: &str| folder.path(name).metadata().unwrap();
    folder.run("new keys");
    assert_eq!(metadata("keys").mode() & 0o777, 0o600);

    fs::set_permissions(folder.path("keys"), fs::Permissions::from_mode(0o644)).unwrap();
    // Only the administrator can give a file away.
    _ = chown(folder.path("keys"), Some(12_345), None);
    let owner = metadata("keys").uid();
    folder.run("add keys");
    for name in ["keys", ".keys.lock"] {
        assert_eq!((metadata(name).mode() & 0o777, metadata(name).uid()), (0o600, owner));
    }
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_stays_one() {
    let (folder, links) = (Folder::with(ONE_KEY), Folder::empty());
    std::os::unix::fs::symlink(folder.path("keys"), links.path("link")).unwrap();
    std::os::unix::fs::symlink("nowhere", links.path("dangling")).unwrap();
    links.run("add link");
    links.assert_refuses("new dangling", "already exists");
    links.assert_refuses("add dangling", "dangling: ");
    assert_eq!(folder.keyset().keys().len(), 2);
    assert_eq!(links.names(), ["dangling", "link"]);
    assert!(links.path("link").is_symlink() && links.path("dangling").is_symlink());
}

#[test]
fn the_readmes_first_example_runs_on_a_new_keyset() {
    let (_, code) = include_str!("../first_value.rs").split_once("\n\n").unwrap();
    assert!(include_str!("../../README.md").contains(code));
    let folder = Folder::empty();
    let runs = || example("first_value", folder.0.path(), "").output().unwrap().status.success();
    assert!(!runs());
    assert!(folder.command("new keyset.json").output().unwrap().status.success());
    assert!(runs());
}
