//! Writing results into the `--out` folder without harming anything else that is there.
//!
//! A manifest in the folder lists what musterroll wrote, with a checksum of each file. Only a file that still matches
//! its entry is ever replaced, and nothing is removed.

use crate::source::Error;
use atomic_write_file::AtomicWriteFile;
use std::collections::BTreeSet;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Component, Path};

const MANIFEST: &str = ".musterroll";
const MANIFEST_HEADER: &str =
    "# Files written by musterroll. It replaces only these, and only while they are unchanged.";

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

    /// Writes each file whole or not at all, making the folder if need be. If any would replace a file that is not
    /// musterroll's own, none is written.
    pub fn write_to(&self, folder: &Path) -> Result<(), Error> {
        self.check_names()?;
        let mut manifest = Manifest::read(folder)?;
        let mut changed = Vec::new();
        for (name, contents) in self.iter() {
            match read_existing(&folder.join(name))? {
                Some(existing) if existing == contents => {}
                Some(existing) if !manifest.vouches_for(name, &existing) => {
                    let edited = manifest.entries.iter().any(|(listed, _)| listed == name);
                    let why = if edited { "has been changed since musterroll wrote it" } else { NOT_OURS };
                    return Err(clash(&folder.join(name), why));
                }
                _ => changed.push((name, contents)),
            }
        }

        // Until the last file lands the manifest vouches for both old and new, so an interruption leaves no clash.
        let fresh: BTreeSet<_> = self.iter().map(|(name, contents)| (name.to_owned(), checksum(contents))).collect();
        manifest.entries.extend(fresh.iter().cloned());
        manifest.write(folder)?;
        for (name, contents) in changed {
            write_whole(&folder.join(name), contents)?;
        }
        manifest.entries.retain(|entry| fresh.contains(entry) || self.iter().all(|(name, _)| name != entry.0));
        manifest.write(folder)
    }

    fn check_names(&self) -> Result<(), Error> {
        // Windows and macOS take names that differ only in letter case for the same file.
        let mut taken = BTreeSet::from([MANIFEST.to_owned()]);
        for (name, _) in self.iter() {
            let stays_inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
            if name.is_empty() || !stays_inside || name.contains(char::is_control) {
                return Err(Error::new(format!("{name:?} cannot be the name of a file in the output folder")));
            }
            if !taken.insert(name.to_lowercase()) {
                return Err(Error::new(format!("two results would both be written to `{name}`")));
            }
        }
        Ok(())
    }
}

/// Names and checksums. A name has more than one entry after an interrupted write.
#[derive(Default)]
struct Manifest {
    entries: BTreeSet<(String, String)>,
    on_disk: String,
}

impl Manifest {
    fn read(folder: &Path) -> Result<Manifest, Error> {
        if folder.exists() && !folder.is_dir() {
            let folder = folder.display();
            return Err(Error::new(format!("`{folder}` is a file, not a folder: give --out a folder")));
        }
        let path = folder.join(MANIFEST);
        let Some(bytes) = read_existing(&path)? else { return Ok(Manifest::default()) };
        let on_disk = String::from_utf8_lossy(&bytes).into_owned();
        let mut lines = on_disk.lines();
        if lines.next() != Some(MANIFEST_HEADER) {
            return Err(clash(&path, NOT_OURS));
        }
        let entries = lines.filter_map(|line| line.split_once(' ')).map(|(sum, name)| (name.into(), sum.into()));
        Ok(Manifest { entries: entries.collect(), on_disk })
    }

    fn vouches_for(&self, name: &str, contents: &[u8]) -> bool {
        self.entries.contains(&(name.to_owned(), checksum(contents)))
    }

    fn write(&mut self, folder: &Path) -> Result<(), Error> {
        let lines: String = self.entries.iter().map(|(name, sum)| format!("{sum} {name}\n")).collect();
        let text = format!("{MANIFEST_HEADER}\n{lines}");
        if text != self.on_disk {
            write_whole(&folder.join(MANIFEST), text.as_bytes())?;
            self.on_disk = text;
        }
        Ok(())
    }
}

fn checksum(contents: &[u8]) -> String {
    format!("{:08x}-{}", crc32fast::hash(contents), contents.len())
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

fn write_whole(path: &Path, contents: &[u8]) -> Result<(), Error> {
    let write = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(contents)?;
        file.commit()
    };
    write().map_err(|cause| unwritable(path, &cause))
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
mod tests {
    use super::*;
    use tempfile::tempdir;

    fn write(folder: &Path, named: &[(&str, &str)]) -> Result<(), Error> {
        let mut files = Files::default();
        named.iter().for_each(|&(name, contents)| files.add(name, contents));
        files.write_to(folder)
    }

    fn read(folder: &Path, name: &str) -> String {
        fs::read_to_string(folder.join(name)).unwrap()
    }

    #[test]
    fn our_own_files_are_replaced_and_nothing_else_is_left() {
        let home = tempdir().unwrap();
        let out = &home.path().join("new/out");
        write(out, &[("a.csv", "1"), ("charts/b.svg", "1")]).unwrap();
        write(out, &[("a.csv", "2")]).unwrap();
        write(out, &[("charts/b.svg", "3")]).unwrap();
        assert_eq!([read(out, "a.csv"), read(out, "charts/b.svg")], ["2", "3"]);
        assert_eq!(fs::read_dir(out).unwrap().count(), 3);
        assert_eq!(Manifest::read(out).unwrap().entries.len(), 2);
    }

    #[test]
    fn a_users_file_stops_everything_before_anything_is_written() {
        for name in ["summary.csv", MANIFEST] {
            let out = tempdir().unwrap();
            fs::write(out.path().join(name), "mine").unwrap();
            let refusal = write(out.path(), &[("a.csv", "1"), ("summary.csv", "1")]).unwrap_err().to_string();
            assert!(refusal.contains(name) && refusal.contains("another folder"), "{refusal}");
            assert_eq!(read(out.path(), name), "mine");
            assert_eq!(fs::read_dir(out.path()).unwrap().count(), 1);
        }
    }

    #[test]
    fn a_file_edited_since_we_wrote_it_is_kept() {
        let out = tempdir().unwrap();
        write(out.path(), &[("a.csv", "1")]).unwrap();
        fs::write(out.path().join("a.csv"), "7").unwrap();
        assert!(write(out.path(), &[("a.csv", "2")]).unwrap_err().to_string().contains("has been changed"));
        assert_eq!(read(out.path(), "a.csv"), "7");
    }

    #[test]
    fn a_file_that_already_holds_the_result_is_no_clash() {
        let out = tempdir().unwrap();
        fs::write(out.path().join("a.csv"), "1").unwrap();
        write(out.path(), &[("a.csv", "1"), ("b.csv", "2")]).unwrap();
        assert_eq!(read(out.path(), "b.csv"), "2");
    }

    #[test]
    fn a_write_that_stops_half_way_does_not_block_the_next() {
        let out = tempdir().unwrap();
        write(out.path(), &[("a", "1"), ("b", "1")]).unwrap();
        // `c/x` fails only once `c` has landed as a file.
        write(out.path(), &[("a", "2"), ("c", "2"), ("c/x", "2"), ("b", "2")]).unwrap_err();
        assert_eq!([read(out.path(), "a"), read(out.path(), "b")], ["2", "1"]);
        write(out.path(), &[("a", "3"), ("b", "3"), ("c", "3")]).unwrap();
        assert_eq!(["a", "b", "c"].map(|name| read(out.path(), name)), ["3"; 3]);
    }

    #[test]
    fn names_that_leave_the_folder_or_collide_are_refused() {
        let home = tempdir().unwrap();
        let out = &home.path().join("out");
        assert!(write(out, &[("../a.csv", "1")]).is_err());
        assert!(write(out, &[("Blue.svg", "1"), ("blue.svg", "2")]).is_err());
        assert_eq!(fs::read_dir(home.path()).unwrap().count(), 0);
    }

    #[test]
    fn a_file_given_as_the_folder_is_named() {
        let file = tempfile::NamedTempFile::new().unwrap();
        assert!(write(file.path(), &[("a.csv", "1")]).unwrap_err().to_string().contains("not a folder"));
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_not_replaced() {
        let out = tempdir().unwrap();
        std::os::unix::fs::symlink("elsewhere.csv", out.path().join("a.csv")).unwrap();
        assert!(write(out.path(), &[("a.csv", "1")]).is_err());
        assert!(out.path().join("a.csv").is_symlink());
    }
}
