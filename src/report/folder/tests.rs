use super::*;
use tempfile::tempdir;

fn write_for(command: Option<&str>, folder: &Path, named: &[(&str, &str)]) -> Result<(), Error> {
    let mut files = Files::default();
    named.iter().for_each(|&(name, contents)| files.add(name, contents));
    files.write_for(command, folder)
}

fn write(folder: &Path, named: &[(&str, &str)]) -> Result<(), Error> {
    write_for(Some("run"), folder, named)
}

fn names(folder: &Path) -> BTreeSet<String> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

#[test]
fn a_command_replaces_its_own_result_whole() {
    let home = tempdir().unwrap();
    let out = &home.path().join("new/out");
    write(out, &[("a.csv", "1"), ("b.csv", "1"), ("b.svg", "1")]).unwrap();
    fs::write(out.join("notes.txt"), "mine").unwrap();
    write(out, &[("a.csv", "2"), ("c.svg", "2")]).unwrap();
    assert_eq!([read(out, "a.csv"), read(out, "c.svg")], ["2", "2"]);
    assert_eq!(names(out), [MANIFEST, "a.csv", "c.svg", "notes.txt"].map(String::from).into());
}

#[test]
fn with_no_command_a_result_replaces_only_one_that_it_covers() {
    let out = tempdir().unwrap();
    write_for(None, out.path(), &[("a.csv", "1"), ("a.svg", "1")]).unwrap();
    let refusal = write_for(None, out.path(), &[("b.csv", "2")]).unwrap_err().to_string();
    assert!(refusal.contains("holds `a.csv` from another result"), "{refusal}");
    write_for(None, out.path(), &[("a.csv", "2"), ("b.csv", "2")]).unwrap();
    assert_eq!(names(out.path()), [MANIFEST, "a.csv", "b.csv"].map(String::from).into());
}

#[test]
fn a_manifest_cannot_have_a_file_outside_the_folder_removed() {
    let home = tempdir().unwrap();
    let out = &home.path().join("out");
    write(out, &[("a.csv", "1")]).unwrap();
    fs::write(home.path().join("a.csv"), "1").unwrap();
    fs::write(out.join(MANIFEST), read(out, MANIFEST).replace("a.csv", "../a.csv")).unwrap();
    write(out, &[("b.csv", "1")]).unwrap();
    assert_eq!(read(home.path(), "a.csv"), "1");
}

#[test]
fn writers_at_once_leave_the_whole_set_of_one() {
    let sets: Vec<Vec<(String, String)>> =
        (0..6).map(|set| (0..8).map(|file| (format!("{}.csv", file + set), set.to_string())).collect()).collect();
    for _ in 0..5 {
        let out = tempdir().unwrap();
        std::thread::scope(|threads| {
            for set in &sets {
                let named: Vec<_> = set.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
                let out = out.path();
                threads.spawn(move || write(out, &named).unwrap());
            }
        });
        let left = names(out.path()).into_iter().filter(|name| name != MANIFEST);
        let left: BTreeSet<_> = left.map(|name| (name.clone(), read(out.path(), &name))).collect();
        assert!(sets.iter().any(|set| left == set.iter().cloned().collect()), "{left:?}");
    }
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
    assert!(write(out.path(), &[("b.csv", "2")]).unwrap_err().to_string().contains("has been changed"));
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
fn a_write_that_fails_leaves_the_earlier_result_whole() {
    let out = tempdir().unwrap();
    write(out.path(), &[("a", "1"), ("b", "1")]).unwrap();
    let manifest = read(out.path(), MANIFEST);
    // `c/x` cannot be written beside a file called `c`.
    write(out.path(), &[("a", "2"), ("c", "2"), ("c/x", "2"), ("b", "2")]).unwrap_err();
    // Nor can `gone` be moved, though `a` already has been.
    let swap = FileSwap { leaving: vec!["gone".into(), "a".into()], coming: vec![("a", b"2")] };
    swap.carry_out(out.path()).unwrap_err();
    assert_eq!(["a", "b", MANIFEST].map(|name| read(out.path(), name)), ["1", "1", &manifest]);
    assert_eq!(names(out.path()).len(), 3);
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

#[test]
fn pages_and_run_json_leave_first_and_come_last_even_if_they_have_not_changed() {
    let out = tempdir().unwrap();
    write(out.path(), &[(RUN_FILE, "1"), ("report.md", "1"), ("a.png", "1"), ("same.csv", "1")]).unwrap();
    let mut files = Files::default();
    for (name, contents) in [(RUN_FILE, "1"), ("report.md", "2"), ("a.png", "2"), ("same.csv", "1")] {
        files.add(name, contents);
    }
    let earlier = FolderLock::new(out.path()).unwrap().read().unwrap();
    let swap = files.plan(Some("run"), out.path(), &earlier).unwrap();
    assert_eq!(swap.order(), (vec![RUN_FILE, "report.md", "a.png"], vec!["a.png", "report.md", RUN_FILE]));
}
