//! Changing one set of files for another, so that the folder never holds some of each.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{RUN_FILE, unwritable};
use crate::source::Error;

/// Holds the new files until all are written, and then the old ones until all the new are in place.
pub const STAGING: &str = ".musterroll-writing";

/// The files that leave a folder, and those that come in.
#[derive(Default)]
pub struct FileSwap<'a> {
    pub leaving: Vec<String>,
    pub coming: Vec<(&'a str, &'a [u8])>,
}

/// Whether a file speaks for the others. Such files leave first and come last, so none is there without the rest.
pub fn speaks_for_others(name: &str) -> bool {
    name == RUN_FILE || name.ends_with(".html") || name.ends_with(".md")
}

impl FileSwap<'_> {
    /// The order in which files leave, and then that in which they come.
    pub fn order(&self) -> (Vec<&str>, Vec<&str>) {
        let rank = |name: &&str| (speaks_for_others(name), *name == RUN_FILE);
        let leaving = self.leaving.iter().map(String::as_str).sorted_by_key(rank).rev();
        (leaving.collect(), self.coming.iter().map(|(name, _)| *name).sorted_by_key(rank).collect())
    }

    /// On an error the folder is as it was. The caller holds its lock.
    pub fn carry_out(&self, folder: &Path) -> Result<(), Error> {
        let staging = folder.join(STAGING);
        // An interrupted command may have left it.
        drop(fs::remove_dir_all(&staging));
        let (old, new) = (staging.join("old"), staging.join("new"));
        let (leaving, coming) = self.order();
        let moves = (leaving.into_iter().map(|name| (name, folder.join(name), old.join(name))))
            .chain(coming.into_iter().map(|name| (name, new.join(name), folder.join(name))));

        let failed = |name: &str, cause| unwritable(&folder.join(name), &cause);
        let mut done: Vec<(PathBuf, PathBuf)> = Vec::new();
        let mut staged = self.coming.iter();
        let swapped = staged.try_for_each(|(name, bytes)| write(&new.join(name), bytes).map_err(|it| failed(name, it)));
        let swapped = swapped.and_then(|()| {
            { moves }.try_for_each(|(name, from, to)| {
                make_room(&to).and_then(|()| fs::rename(&from, &to)).map_err(|cause| failed(name, cause))?;
                done.push((from, to));
                Ok(())
            })
        });
        if swapped.is_ok() || done.iter().rev().all(|(from, to)| fs::rename(to, from).is_ok()) {
            drop(fs::remove_dir_all(&staging));
        }
        swapped
    }
}

fn make_room(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

fn write(path: &Path, contents: &[u8]) -> io::Result<()> {
    make_room(path)?;
    let mut file = File::create_new(path)?;
    file.write_all(contents)?;
    file.sync_all()
}
