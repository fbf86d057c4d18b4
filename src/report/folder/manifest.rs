//! The list of what musterroll wrote in a folder. Its file is also the lock that lets one command write at a time.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::{NOT_OURS, clash, stays_inside, unwritable};
use crate::source::Error;

pub const MANIFEST: &str = ".musterroll";
const HEADER: &str = "# One result, written by musterroll. It replaces these files only while they are unchanged.";
/// A list under this header does not name its command, and may hold the files of several.
const HEADER_OF_0_1: &str = "# Files written by musterroll. It replaces only these, and only while they are unchanged.";
const COMMAND: &str = "command";

#[derive(Default)]
pub struct Manifest {
    /// The command that wrote the files, if that is known.
    pub command: Option<String>,
    /// Names and checksums. A name has more than one entry after an interrupted write.
    pub entries: BTreeSet<(String, String)>,
}

/// The manifest's file, held against all other commands until this is dropped or the process ends.
pub struct FolderLock {
    file: File,
    path: PathBuf,
}

impl FolderLock {
    /// Waits for the folder's manifest, if it has one.
    pub fn existing(folder: &Path) -> Result<Option<FolderLock>, Error> {
        let path = folder.join(MANIFEST);
        if folder.exists() && !folder.is_dir() {
            return Err(Error::new(format!("`{}` is a file, not a folder: give --out a folder", folder.display())));
        }
        match fs::symlink_metadata(&path) {
            Ok(found) if found.is_file() => FolderLock::new(folder).map(Some),
            Ok(_) => Err(clash(&path, NOT_OURS)),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(unwritable(&path, &cause)),
        }
    }

    /// Waits for the folder's manifest, making both if need be.
    pub fn new(folder: &Path) -> Result<FolderLock, Error> {
        let path = folder.join(MANIFEST);
        let lock = || {
            fs::create_dir_all(folder)?;
            let file = File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
            file.lock().map(|()| file)
        };
        Ok(FolderLock { file: lock().map_err(|cause| unwritable(&path, &cause))?, path })
    }

    pub fn read(&mut self) -> Result<Manifest, Error> {
        let mut bytes = Vec::new();
        self.file.read_to_end(&mut bytes).map_err(|cause| unwritable(&self.path, &cause))?;
        let (text, mut manifest) = (String::from_utf8_lossy(&bytes), Manifest::default());
        let mut lines = text.lines();
        if !matches!(lines.next(), None | Some(HEADER | HEADER_OF_0_1)) {
            return Err(clash(&self.path, NOT_OURS));
        }
        for line in lines.filter_map(|line| line.split_once(' ')) {
            match line {
                (COMMAND, command) => manifest.command = Some(command.to_owned()),
                (sum, name) => manifest.entries.extend(stays_inside(name).then(|| (name.to_owned(), sum.to_owned()))),
            }
        }
        Ok(manifest)
    }

    /// Writes in place, as a new file under the same name would not carry the lock.
    pub fn write(&mut self, manifest: &Manifest) -> Result<(), Error> {
        let command = manifest.command.iter().map(|command| format!("{COMMAND} {command}\n"));
        let lines: String =
            command.chain(manifest.entries.iter().map(|(name, sum)| format!("{sum} {name}\n"))).collect();
        let text = format!("{HEADER}\n{lines}");
        let mut write = || -> io::Result<()> {
            self.file.rewind()?;
            self.file.write_all(text.as_bytes())?;
            self.file.set_len(text.len() as u64)?;
            self.file.sync_all()
        };
        write().map_err(|cause| unwritable(&self.path, &cause))
    }
}

impl Manifest {
    pub fn names(&self) -> BTreeSet<&str> {
        self.entries.iter().map(|(name, _)| name.as_str()).collect()
    }

    pub fn vouches_for(&self, name: &str, contents: &[u8]) -> bool {
        self.entries.contains(&entry(name, contents))
    }
}

pub fn entry(name: &str, contents: &[u8]) -> (String, String) {
    (name.to_owned(), format!("{:08x}-{}", crc32fast::hash(contents), contents.len()))
}
