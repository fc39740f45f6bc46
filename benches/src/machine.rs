//! What kind of CPU this is.

use std::error::Error;
use std::fs;
use std::process::Command;

/// A name that all CPUs of one design share. The environment's `CPU_NAME` overrides it.
pub(crate) fn cpu_kind() -> Result<String, Box<dyn Error>> {
    if let Ok(name) = std::env::var("CPU_NAME") {
        return Ok(name);
    }
    let named = fs::read_to_string("/proc/cpuinfo").ok().and_then(|cpuinfo| kind_in(&cpuinfo));
    Ok(named.ok_or("this CPU has no known name: set CPU_NAME, for example to \"Apple M2\"")?)
}

fn kind_in(cpuinfo: &str) -> Option<String> {
    let field = |name: &str| {
        let mut fields = cpuinfo.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
    };
    let (family, model): (u32, u32) =
        (field("cpu family")?.parse().ok()?, field("model")?.parse().ok()?);
    // Virtual machines often hide the product's name, but not these numbers from CPUID.
    Some(match (field("vendor_id")?, family, model) {
        ("AuthenticAMD", 0x19, 0x00..=0x0f | 0x20..=0x5f) => "AMD Zen 3".into(),
        ("AuthenticAMD", 0x19, _) => "AMD Zen 4".into(),
        ("AuthenticAMD", 0x1a, 0x00..=0x4f) => "AMD Zen 5".into(),
        (vendor, ..) => {
            let maker = vendor.trim_start_matches("Genuine").trim_start_matches("Authentic");
            format!("{maker} family {family} model {model}")
        }
    })
}

/// Such as "rustc 1.95.0".
pub(crate) fn compiler() -> Result<String, Box<dyn Error>> {
    let version = String::from_utf8(Command::new("rustc").arg("--version").output()?.stdout)?;
    Ok(version.split_whitespace().take(2).collect::<Vec<&str>>().join(" "))
}
