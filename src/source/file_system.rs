//! Where files come from. Nothing else in the engine reads a disk.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, ErrorKind};
use std::panic::RefUnwindSafe;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// Gives the scenario files, parts, rosters and sheets of games that a scenario names.
pub trait FileSystem: Send + Sync + RefUnwindSafe {
    /// A file's length in bytes, by which one that is too large is refused unread.
    ///
    /// These kinds of error get messages of their own: `NotFound`, `IsADirectory`, and `Unsupported` for what is
    /// neither a file nor a folder.
    fn size(&self, path: &Path) -> io::Result<u64>;

    /// A file's bytes, in whatever encoding it was saved.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The one name of all the paths that lead to a file, whether or not it is there.
    fn full_path(&self, path: &Path) -> PathBuf;
}

impl fmt::Debug for dyn FileSystem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("FileSystem")
    }
}

/// The computer's own files. A relative path starts at the working folder.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl FileSystem for Disk {
    fn size(&self, path: &Path) -> io::Result<u64> {
        match path.metadata()? {
            found if found.is_file() => Ok(found.len()),
            found if found.is_dir() => Err(ErrorKind::IsADirectory.into()),
            // A pipe or a device might never end.
            _ => Err(ErrorKind::Unsupported.into()),
        }
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        std::fs::read(path)
    }

    fn full_path(&self, path: &Path) -> PathBuf {
        path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into())
    }
}

/// Files held in memory under their paths, as in a browser. Cloning shares their bytes.
///
/// ```
/// use musterroll::{MemoryFiles, Scenario};
///
/// let files = MemoryFiles::from_iter([
///     ("club/short.toml", "extends = ['starter', 'parts/length.toml']"),
///     ("club/parts/length.toml", "turns = 3"),
/// ]);
/// assert_eq!(Scenario::open_in(files, "club/short.toml")?.turns(), 3);
/// # Ok::<(), musterroll::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(BTreeMap<PathBuf, Arc<[u8]>>);

impl MemoryFiles {
    /// Adds a file, or replaces the one at that path.
    pub fn insert(&mut self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        self.0.insert(self.full_path(path.as_ref()), contents.as_ref().into());
    }

    fn get(&self, path: &Path) -> io::Result<&[u8]> {
        Ok(self.0.get(&self.full_path(path)).ok_or(ErrorKind::NotFound)?)
    }
}

impl<P: AsRef<Path>, C: AsRef<[u8]>> FromIterator<(P, C)> for MemoryFiles {
    fn from_iter<I: IntoIterator<Item = (P, C)>>(files: I) -> Self {
        let mut all = Self::default();
        files.into_iter().for_each(|(path, contents)| all.insert(path, contents));
        all
    }
}

impl FileSystem for MemoryFiles {
    fn size(&self, path: &Path) -> io::Result<u64> {
        self.get(path).map(|bytes| bytes.len() as u64)
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.get(path).map(Vec::from)
    }

    fn full_path(&self, path: &Path) -> PathBuf {
        let mut parts = Vec::new();
        for part in path.components() {
            match (parts.last(), part) {
                (_, Component::CurDir) => {}
                (Some(Component::Normal(_)), Component::ParentDir) => drop(parts.pop()),
                _ => parts.push(part),
            }
        }
        parts.iter().collect()
    }
}
