//! Writing a result into the `--out` folder, which holds one result and never a mixture.
//!
//! A manifest in the folder lists what musterroll wrote, with a checksum of each file. Only a file that still matches
//! its entry is ever replaced or removed, and only for a result of the same kind.

mod manifest;
mod swap;

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path};

use self::manifest::{FolderLock, MANIFEST, Manifest, entry};
use self::swap::{FileSwap, STAGING, speaks_for_others};
use crate::source::Error;

/// The file that repeats a result.
pub const RUN_FILE: &str = "run.json";

/// Files waiting to be written.
#[derive(Clone, Debug, Default)]
pub struct Files {
    files: Vec<(String, Vec<u8>)>,
}

impl Files {
    /// `name` is relative to the folder, and may lead through subfolders with `/`.
    pub fn add(&mut self, name: impl Into<String>, contents: impl Into<Vec<u8>>) {
        self.files.push((name.into(), contents.into()));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().map(|(name, contents)| (name.as_str(), contents.as_slice()))
    }

    /// Writes all the files or none, making the folder if need be.
    ///
    /// They replace an earlier result whose every sheet and page is among them. Any other result, or a file in the way
    /// that is not musterroll's own, is an error.
    pub fn write_to(&self, folder: &Path) -> Result<(), Error> {
        self.write_for(None, folder)
    }

    /// [`write_to`](Self::write_to) for a command, which replaces its own earlier result whole, and no other's.
    pub(crate) fn write_for(&self, command: Option<&str>, folder: &Path) -> Result<(), Error> {
        self.check_names()?;
        let mut lock = match FolderLock::existing(folder)? {
            Some(lock) => lock,
            // A refusal leaves no manifest behind. What looks like one may be another command that has just begun.
            None => match self.plan(command, folder, &Manifest::default()) {
                Ok(_) => FolderLock::new(folder)?,
                Err(refusal) => FolderLock::existing(folder)?.ok_or(refusal)?,
            },
        };
        let earlier = lock.read()?;
        let swap = self.plan(command, folder, &earlier)?;
        let entries = self.iter().map(|(name, contents)| entry(name, contents)).collect();
        let fresh = Manifest { command: command.map(str::to_owned), entries };

        // Until the last file lands the manifest vouches for both old and new, so an interruption leaves no clash.
        lock.write(&Manifest { command: fresh.command.clone(), entries: &earlier.entries | &fresh.entries })?;
        swap.carry_out(folder).inspect_err(|_| drop(lock.write(&earlier)))?;
        lock.write(&fresh)
    }

    /// What must leave the folder and come into it, unless that would lose something.
    fn plan(&self, command: Option<&str>, folder: &Path, earlier: &Manifest) -> Result<FileSwap<'_>, Error> {
        refuse_another_command(folder, earlier, command)?;
        let (listed, mut swap, mut alike) = (earlier.names(), FileSwap::default(), Vec::new());
        let give_up = |name: &str, existing: &[u8]| match (earlier.vouches_for(name, existing), listed.contains(name)) {
            (true, _) => Ok(name.to_owned()),
            (false, true) => Err(clash(&folder.join(name), "has been changed since musterroll wrote it")),
            (false, false) => Err(clash(&folder.join(name), NOT_OURS)),
        };
        let is_same_command = command.is_some() && command == earlier.command.as_deref();
        for name in listed.iter().filter(|&name| self.iter().all(|(own, _)| own != *name)) {
            let Some(existing) = read_existing(&folder.join(name))? else { continue };
            // Charts only picture the sheets, and so go with them.
            if !is_same_command && !name.ends_with(".svg") && !name.ends_with(".png") {
                return Err(mixture(folder, &format!("`{name}` from another result")));
            }
            swap.leaving.push(give_up(name, &existing)?);
        }
        for (name, contents) in self.iter() {
            match read_existing(&folder.join(name))? {
                Some(existing) if existing == contents => alike.push((name, contents)),
                existing => {
                    swap.leaving.extend(existing.map(|existing| give_up(name, &existing)).transpose()?);
                    swap.coming.push((name, contents));
                }
            }
        }
        if !swap.leaving.is_empty() {
            alike.retain(|(name, _)| speaks_for_others(name));
            swap.leaving.extend(alike.iter().map(|(name, _)| (*name).to_owned()));
            swap.coming.extend(alike);
        }
        Ok(swap)
    }

    fn check_names(&self) -> Result<(), Error> {
        // Windows and macOS take names that differ only in letter case for the same file.
        let mut taken = BTreeSet::from([MANIFEST, STAGING].map(String::from));
        for (name, _) in self.iter() {
            if !stays_inside(name) {
                return Err(Error::new(format!("{name:?} cannot be the name of a file in the output folder")));
            }
            if !taken.insert(name.to_lowercase()) {
                return Err(Error::new(format!("two results would both be written to `{name}`")));
            }
        }
        Ok(())
    }
}

/// Refuses a folder that holds another command's result, which is known before anything is played.
#[cfg(feature = "cli")]
pub(crate) fn check_free(folder: &Path, command: &str) -> Result<(), Error> {
    let Some(mut lock) = FolderLock::existing(folder)? else { return Ok(()) };
    refuse_another_command(folder, &lock.read()?, Some(command))
}

fn refuse_another_command(folder: &Path, earlier: &Manifest, command: Option<&str>) -> Result<(), Error> {
    match earlier.command.as_deref().zip(command) {
        Some((other, own)) if other != own && earlier.names().iter().any(|name| folder.join(name).exists()) => {
            Err(mixture(folder, &format!("the result of `{other}`")))
        }
        _ => Ok(()),
    }
}

fn stays_inside(name: &str) -> bool {
    let is_plain = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    is_plain && !name.is_empty() && !name.contains(char::is_control)
}

/// What the file holds, or `None` if the name is free. A link, folder or pipe is never one of ours.
fn read_existing(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_file() => fs::read(path).map(Some).map_err(|cause| unwritable(path, &cause)),
        Ok(_) => Err(clash(path, NOT_OURS)),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(unwritable(path, &cause)),
    }
}

fn mixture(folder: &Path, held: &str) -> Error {
    Error::new(format!(
        "`{}` holds {held}, and a folder holds only one, so nothing was written: give --out another folder, or delete \
         the files of that result",
        folder.display()
    ))
}

const NOT_OURS: &str = "is already there and was not written by musterroll";

fn clash(path: &Path, why: &str) -> Error {
    let path = path.display();
    Error::new(format!("`{path}` {why}, so nothing was written: move or delete it, or give --out another folder"))
}

fn unwritable(path: &Path, cause: &std::io::Error) -> Error {
    Error::new(format!("cannot write `{}`: {cause}; try --out with another folder", path.display()))
}

#[cfg(test)]
mod tests;
