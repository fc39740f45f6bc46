//! Makes, lists and rotates a keyset in Tink's JSON form.
//!
//! `cargo run --example keyset -- new keys.json`, then `-- list keys.json`.

mod file;
#[path = "../stream/messages.rs"]
mod messages;
#[path = "../stream/output.rs"]
mod output;

use aead_envelope::keyset::{Error, KeyType, Keyset};
use messages::{exit_with, say, warn_unless_private};
use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: keyset new|add FILE [TYPE]
       keyset list FILE
       keyset promote|disable|enable FILE ID
TYPE is AES256_GCM_SIV (the default), AES128_GCM_SIV, AES256_GCM or AES128_GCM.
`new` and `add` print the new key's id. An added key seals only after `promote`.
FILE holds the keys in the clear.";

/// The names are those of Tink's key templates.
const KEY_TYPES: [(&str, KeyType); 4] = [
    ("AES256_GCM_SIV", KeyType::Aes256GcmSiv),
    ("AES128_GCM_SIV", KeyType::Aes128GcmSiv),
    ("AES256_GCM", KeyType::Aes256Gcm),
    ("AES128_GCM", KeyType::Aes128Gcm),
];

/// Case, `-` and `_` do not matter, so `aes-256-gcm` is a name too.
fn parse_key_type(name: Option<&OsString>) -> Result<KeyType> {
    let Some(name) = name else { return Ok(KeyType::Aes256GcmSiv) };
    let plain = |name: &str| name.replace(['-', '_'], "").to_uppercase();
    let found = KEY_TYPES.iter().find(|each| plain(each.0) == plain(&name.to_string_lossy()));
    let names = KEY_TYPES.map(|each| each.0).join(", ");
    Ok(found.ok_or(format!("TYPE must be one of {names}"))?.1)
}

/// Tink for Java shows an id of 2^31 or more as a negative number.
fn parse_id(text: &OsStr) -> Result<u32> {
    let text = text.to_string_lossy();
    let id = text.trim().parse().or_else(|_| text.trim().parse().map(i32::cast_unsigned));
    Ok(id.map_err(|_| "ID must be a key's number, as `keyset list` shows it")?)
}

/// Such a keyset is still valid, and Tink may be able to use it.
fn warn_unless_usable(keyset: &Keyset) {
    if let Err(error) = keyset.keyring() {
        say(format_args!(
            "keyset: warning: aead-envelope can make no ring of this keyset: {error}"
        ));
    }
}

fn list(keyset: &Keyset) -> io::Result<()> {
    let mut output = io::stdout().lock();
    writeln!(output, "{:<10}  {:<14}  {:<7}  STATUS", "ID", "TYPE", "PREFIX")?;
    for key in keyset.keys() {
        let known = KEY_TYPES.iter().find(|each| Some(each.1) == key.key_type);
        let key_type = known.map_or(key.type_url, |each| each.0);
        let prefix = format!("{:?}", key.prefix_type).to_uppercase();
        let status = format!("{:?}", key.status).to_uppercase();
        let role = if key.id == keyset.primary() { "  primary" } else { "" };
        writeln!(output, "{:<10}  {key_type:<14}  {prefix:<7}  {status}{role}", key.id)?;
    }
    output.flush()
}

fn print_id(id: u32) -> Result<()> {
    let printed = writeln!(io::stdout(), "{id}");
    Ok(printed.map_err(|error| format!("key {id} is saved, but cannot be printed: {error}"))?)
}

fn change<T>(
    path: &Path,
    edit: impl FnOnce(&mut Keyset) -> std::result::Result<T, Error>,
) -> Result<T> {
    let locked = file::Locked::new(path)?;
    let mut keyset = locked.read()?;
    let result = edit(&mut keyset)?;
    locked.replace(&keyset)?;
    warn_unless_usable(&keyset);
    Ok(result)
}

fn run(arguments: &[OsString]) -> Result<()> {
    if arguments.iter().any(|argument| argument == "--help" || argument == "-h") {
        return Ok(writeln!(io::stdout(), "{USAGE}")?);
    }
    let [command, path, rest @ ..] = arguments else { return Err(USAGE.into()) };
    if path.as_encoded_bytes().starts_with(b"-") {
        let name = path.display();
        return Err(format!("unexpected option {name}; a file of that name is ./{name}").into());
    }
    let path = Path::new(path);
    match (command.to_str(), rest) {
        (Some("new"), [] | [_]) => {
            let keyset = Keyset::generate(parse_key_type(rest.first())?)?;
            file::create(path, &keyset)?;
            warn_unless_private("keyset", path);
            print_id(keyset.primary())
        }
        (Some("list"), []) => {
            let keyset = file::read(path)?;
            warn_unless_usable(&keyset);
            Ok(list(&keyset).map_err(|error| format!("cannot print the list: {error}"))?)
        }
        (Some("add"), [] | [_]) => {
            let key_type = parse_key_type(rest.first())?;
            print_id(change(path, |keyset| keyset.add_key(key_type))?)
        }
        (Some(command @ ("promote" | "disable" | "enable")), [id]) => {
            let id = parse_id(id)?;
            change(path, |keyset| match command {
                "promote" => keyset.set_primary(id),
                "disable" => keyset.disable(id),
                _ => keyset.enable(id),
            })
        }
        _ => Err(USAGE.into()),
    }
}

fn main() -> ExitCode {
    exit_with("keyset", run(&std::env::args_os().skip(1).collect::<Vec<OsString>>()))
}
