//! The `keyset` example, run as a user runs it.

mod running;

use aead_envelope::keyset::{KeyType, Keyset};
use aead_envelope::{aead::KeyInit, plain_gcm::Aes256Gcm};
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
        let names = BTreeSet::from_iter(entries.map(|name| name.into_string().unwrap()));
        names.into_iter().filter(|name| cfg!(unix) || name != ".keys.lock").collect()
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
    let new = id(folder.run("add keys AES256_GCM_SIV"));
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
    folder.assert_refuses(&format!("remove keys {old}"), "disable it before");
    folder.run(&format!("disable keys {old}"));
    assert_eq!(folder.run(&format!("remove keys {old}")), "");
    assert!(folder.keyset().keys().map(|key| key.id).eq([new]));
    assert_eq!(folder.names(), ["keys"]);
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
fn an_added_key_has_the_type_of_the_primary() {
    let folder = Folder::empty();
    folder.run("new keys AES128_GCM");
    folder.run("add keys");
    assert!(folder.keyset().keys().map(|key| key.key_type).eq([Some(KeyType::Aes128Gcm); 2]));
    let other = Folder::with(ONE_KEY.replace("AesGcmSivKey", "AesEaxKey"));
    other.assert_refuses("add keys", "name a TYPE");
}

#[test]
fn a_key_is_imported_as_people_save_it_or_the_cause_is_named() {
    let (folder, hex) = (Folder::with(ONE_KEY), "c0ffee07".repeat(8));
    let import = |arguments: &str, text: &[u8]| {
        fs::write(folder.path("hex"), text).unwrap();
        folder
            .command(arguments)
            .stdin(fs::File::open(folder.path("hex")).unwrap())
            .output()
            .unwrap()
    };
    let cipher = Aes256Gcm::new_from_slice(&[0xc0, 0xff, 0xee, 7].repeat(8)).unwrap();
    let value = aead_envelope::seal(&cipher, &b"an old row"[..]).unwrap();
    let saved = format!("\u{feff}{}\r\n", hex.to_uppercase());
    let imported = id(printed(import("import keys AES256_GCM", saved.as_bytes())));
    let opened = folder.keyset().keyring().unwrap().open_with_id(&value[..]);
    assert_eq!((opened, folder.keyset().primary()), (Ok((b"an old row".into(), imported)), 7));
    printed(import("import keys AES128_GCM_SIV tink", &hex.as_bytes()[..32]));
    assert!(folder.run("list keys").ends_with("AES128_GCM_SIV  TINK     ENABLED\n"));

    let utf16: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (text, reason) in [
        (&b""[..], "empty"),
        (&hex.as_bytes()[..48], "24 bytes"),
        (b"0xc0", "not hex"),
        (&utf16, "UTF-16"),
        (&[b'a'; 9000], "more than 512"),
    ] {
        assert_fails(import("import keys AES256_GCM", text), reason);
    }
    assert_eq!(folder.keyset().keys().len(), 3);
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
        ("remove keys 2339723163", "is the primary"),
        ("import keys AES256_GCM NONE", "PREFIX must be one of RAW, "),
    ] {
        folder.assert_refuses(arguments, reason);
    }
    for arguments in ["", "new", "promote keys", "list keys keys", "import keys", "delete keys 5"] {
        let output = folder.command(arguments).output().unwrap();
        assert!(output.status.code() == Some(1) && output.stderr.starts_with(b"keyset: usage: "));
    }
    assert!(folder.run("new other --help").starts_with("usage: "));
    assert_eq!(folder.names(), ["keys"]);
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
    assert_eq!(folder.names(), ["keys"]);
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
    fs::write(folder.path(".keys.next"), b"left over").unwrap();
    folder.run("add keys");
    assert_eq!(folder.keyset().keys().len(), 2);
    assert_eq!(folder.names(), ["keys"]);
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
fn a_new_file_is_private_and_a_change_keeps_its_owner_group_and_mode() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    let folder = Folder::empty();
    let access = || {
        folder.path("keys").metadata().map(|file| (file.mode(), file.uid(), file.gid())).unwrap()
    };
    folder.run("new keys");
    assert_eq!(access().0 & 0o777, 0o600);

    for (mode, owner, group) in [(0o640, None, Some(4321)), (0o400, Some(12_345), Some(99))] {
        fs::set_permissions(folder.path("keys"), fs::Permissions::from_mode(mode)).unwrap();
        // Only the administrator can give a file away.
        _ = chown(folder.path("keys"), owner, group);
        let before = access();
        folder.run("add keys");
        assert_eq!((access(), folder.names()), (before, vec!["keys".into()]));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_change_keeps_the_access_list() {
    use rustix::fs::{XattrFlags, getxattr, setxattr};
    const NAME: &str = "system.posix_acl_access";
    // The owner may read and write, user 4321 may read, and the group and all others may not.
    let entries: [[u32; 2]; 5] =
        [[0x6_0001, !0], [0x4_0002, 4321], [0x04, !0], [0x4_0010, !0], [0x20, !0]];
    let list = Vec::from_iter(
        [&[2], entries.as_flattened()].concat().into_iter().flat_map(u32::to_le_bytes),
    );
    let (folder, kept) = (Folder::with(ONE_KEY), &mut [0; 44]);
    let has_list = setxattr(folder.path("keys"), NAME, &list, XattrFlags::empty()).is_ok();
    folder.run("add keys");
    assert_eq!(
        getxattr(folder.path("keys"), NAME, &mut *kept).is_ok() && kept[..] == list,
        has_list
    );
}

/// The signals come at moments that sweep a whole run.
#[cfg(unix)]
#[test]
fn no_signal_that_can_be_caught_leaves_a_copy_of_the_keys() {
    use nix::sys::signal::{Signal, kill};
    let (folder, start) = (Folder::with(ONE_KEY), std::time::Instant::now());
    folder.run("add keys");
    let whole_run = start.elapsed();
    for step in 0..200 {
        let folder = Folder::with(ONE_KEY);
        let mut run = folder.start("add keys");
        std::thread::sleep(whole_run * step / 200);
        let signal =
            [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP, Signal::SIGUSR1][step as usize % 4];
        kill(nix::unistd::Pid::from_raw(run.id() as i32), signal).unwrap();
        run.wait().unwrap();
        assert!(folder.keyset().keys().len() <= 2);
        assert_eq!(folder.names(), ["keys"], "after {signal}");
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
