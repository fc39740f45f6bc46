//! A service must still be able to read its keys after the administrator has changed them.

use crate::Result;
use std::fs::File;

/// Gives `new` the owner, group, mode and access list of `old`, or fails.
#[cfg(unix)]
pub(crate) fn copy(old: &File, new: &File) -> Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let (wanted, made) = (old.metadata()?, new.metadata()?);
    if (wanted.uid(), wanted.gid()) != (made.uid(), made.gid()) {
        fchown(new, Some(wanted.uid()), Some(wanted.gid()))
            .map_err(|error| format!("the keyset cannot keep its owner and group: {error}"))?;
    }
    // The list comes first. Without it, the group would have the rights of the list's mask.
    #[cfg(target_os = "linux")]
    copy_access_list(old, new)?;
    Ok(new.set_permissions(wanted.permissions())?)
}

#[cfg(target_os = "linux")]
fn copy_access_list(old: &File, new: &File) -> std::io::Result<()> {
    use rustix::fs::{XattrFlags, fgetxattr, fremovexattr, fsetxattr};
    use rustix::io::Errno;
    const NAME: &str = "system.posix_acl_access";
    let mut list: Vec<u8> = vec![0; 1 << 16];
    let copied = match fgetxattr(old, NAME, &mut list[..]) {
        Ok(len) => return Ok(fsetxattr(new, NAME, &list[..len], XattrFlags::empty())?),
        // The new file may have inherited one from its folder.
        Err(Errno::NODATA) => fremovexattr(new, NAME),
        Err(error) => Err(error),
    };
    match copied {
        Err(Errno::NODATA | Errno::NOTSUP) => Ok(()),
        result => Ok(result?),
    }
}

/// Here a file takes its permissions from its folder.
#[cfg(not(unix))]
pub(crate) fn copy(_old: &File, _new: &File) -> Result<()> {
    Ok(())
}
