//! Makes, lists, rotates and prunes a keyset in Tink's JSON form.
//!
//! `cargo run --example keyset -- new keys.json`, then `-- list keys.json`.

mod access;
mod file;
mod lock;
#[path = "../stream/messages.rs"]
mod messages;
#[path = "../stream/output.rs"]
mod output;

use aead_envelope::gcm_siv::{Aes128GcmSiv, Aes256GcmSiv};
use aead_envelope::key;
use aead_envelope::keyset::{KeyType, Keyset, PrefixType};
use messages::{exit_with, say, warn_unless_private};
use std::ffi::{OsStr, OsString};
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;
use zeroize::Zeroizing;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: keyset new|add FILE [TYPE]
       keyset import FILE TYPE [PREFIX] < key.hex
       keyset list FILE
       keyset promote|disable|enable|remove FILE ID
TYPE is AES256_GCM_SIV, AES128_GCM_SIV, AES256_GCM or AES128_GCM. Without it, `new` takes the
first, and `add` the primary's. PREFIX is RAW (the default, for values without a key id), TINK,
LEGACY or CRUNCHY. `new`, `add` and `import` print the key's id. It seals only after `promote`.
`remove` takes a disabled key out for good, and the values under it are then lost.
FILE holds the keys in the clear.";

/// The names are those of Tink's key templates.
const KEY_TYPES: [(&str, KeyType); 4] = [
    ("AES256_GCM_SIV", KeyType::Aes256GcmSiv),
    ("AES128_GCM_SIV", KeyType::Aes128GcmSiv),
    ("AES256_GCM", KeyType::Aes256Gcm),
    ("AES128_GCM", KeyType::Aes128Gcm),
];

const PREFIX_TYPES: [(&str, PrefixType); 4] = [
    ("RAW", PrefixType::Raw),
    ("TINK", PrefixType::Tink),
    ("LEGACY", PrefixType::Legacy),
    ("CRUNCHY", PrefixType::Crunchy),
];

/// Case, `-` and `_` do not matter, so `aes-256-gcm` is a name too.
fn parse_name<T: Copy>(what: &str, names: [(&str, T); 4], name: &OsString) -> Result<T> {
    let plain = |name: &str| name.replace(['-', '_'], "").to_uppercase();
    let found = names.iter().find(|each| plain(each.0) == plain(&name.to_string_lossy()));
    Ok(found.ok_or(format!("{what} must be one of {}", names.map(|each| each.0).join(", ")))?.1)
}

fn parse_key_type(name: &OsString) -> Result<KeyType> {
    parse_name("TYPE", KEY_TYPES, name)
}

/// A key of another type could lock out a reader that lacks it, even before it is promoted.
fn type_of_primary(keyset: &Keyset) -> Result<KeyType> {
    let primary = keyset.keys().find(|key| key.id == keyset.primary());
    Ok(primary
        .and_then(|key| key.key_type)
        .ok_or("the primary is of another type, so name a TYPE")?)
}

/// Reads hex from standard input, which keeps the key out of the list of processes.
fn read_key(key_type: KeyType) -> Result<Zeroizing<Vec<u8>>> {
    const TOO_LONG: usize = 1024;
    let mut bytes = Zeroizing::new(Vec::with_capacity(2 * TOO_LONG));
    io::stdin()
        .take(TOO_LONG as u64)
        .read_to_end(&mut bytes)
        .map_err(|error| format!("cannot read the key: {error}"))?;
    let text = str::from_utf8(&bytes).ok().filter(|text| !text.contains('\0'));
    let text = text.ok_or("the key is not hex in UTF-8: it may be UTF-16, or raw bytes")?;
    Ok(Zeroizing::new(match key_type {
        KeyType::Aes128Gcm | KeyType::Aes128GcmSiv => key::from_hex::<Aes128GcmSiv>(text)?.to_vec(),
        _ => key::from_hex::<Aes256GcmSiv>(text)?.to_vec(),
    }))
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
        say(format_args!("keyset: warning: `Keyset::keyring` refuses this keyset: {error}"));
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

fn change<T>(path: &Path, edit: impl FnOnce(&mut Keyset) -> Result<T>) -> Result<T> {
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
            let keyset =
                Keyset::generate(rest.first().map_or(Ok(KeyType::Aes256GcmSiv), parse_key_type)?)?;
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
            let named = rest.first().map(parse_key_type).transpose()?;
            print_id(change(path, |keyset| {
                let key_type = named.map_or_else(|| type_of_primary(keyset), Ok)?;
                Ok(keyset.add_key(key_type)?)
            })?)
        }
        (Some("import"), [key_type] | [key_type, _]) => {
            let key_type = parse_key_type(key_type)?;
            let prefix_type = rest
                .get(1)
                .map_or(Ok(PrefixType::Raw), |name| parse_name("PREFIX", PREFIX_TYPES, name))?;
            let key = read_key(key_type)?;
            print_id(change(path, |keyset| Ok(keyset.import(key_type, &key, prefix_type)?))?)
        }
        (Some(command @ ("promote" | "disable" | "enable" | "remove")), [id]) => {
            let id = parse_id(id)?;
            change(path, |keyset| {
                Ok(match command {
                    "promote" => keyset.set_primary(id),
                    "disable" => keyset.disable(id),
                    "enable" => keyset.enable(id),
                    _ => keyset.remove(id),
                }?)
            })
        }
        _ => Err(USAGE.into()),
    }
}

fn main() -> ExitCode {
    exit_with("keyset", run(&std::env::args_os().skip(1).collect::<Vec<OsString>>()))
}
