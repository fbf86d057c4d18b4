//! The files that musterroll leaves behind, and those of others that it leaves alone.

use std::collections::BTreeMap;
use std::fs;
use std::process::Stdio;

use crate::binary::{Desk, EVEN_ARMIES, assert_says};

/// Every file in a folder, but for hidden ones.
pub fn files(desk: &Desk, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let names = fs::read_dir(desk.path(folder)).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let read = |name: String| (name.clone(), fs::read(desk.path(folder).join(name)).unwrap());
    names.filter(|name| !name.starts_with('.')).map(read).collect()
}

#[test]
fn a_run_json_repeats_every_byte_when_the_files_behind_it_are_gone() {
    let sources = [
        ("base.toml", EVEN_ARMIES),
        ("my.toml", "extends = 'base.toml'\nsides.blue.roster = 'a.csv'\nvariants.other.sides.blue.roster = 'b.csv'"),
        ("a.csv", "troops;name;count\nline;Jäger;2\n"),
        ("b.csv", "troops,hits\nline,7\n"),
    ];
    let desk = Desk::with(&sources);
    desk.run("compare my.toml --runs 500 --seed 3 --out first");
    sources.iter().for_each(|(name, _)| fs::remove_file(desk.path(name)).unwrap());
    desk.run("compare first/run.json --out again");
    assert_says(&desk.read("again/summary.csv"), "survives.Jäger 2");
    assert!(files(&desk, "first") == files(&desk, "again"));
}

/// The fixture is never written again. Its armies are alike: three units of 18 hits and two worn to 7.
#[test]
fn a_run_json_from_the_first_release_still_plays() {
    let desk = Desk::with(&[("run.json", include_str!("fixtures/run-0.1.0.json"))]);
    assert_says(&desk.run("run run.json --out out"), "Stored by 0.1.0 (winter): 4,000 campaigns, seed 7");
    assert_eq!(desk.rows("out/attrition.csv")[0]["mean"], "68");
    let wins = desk.rows("out/summary.csv").into_iter().find(|row| row["metric"] == "win_share").unwrap();
    assert!((wins["estimate"].parse::<f64>().unwrap() - 0.5).abs() < 0.03);
}

#[test]
fn out_leaves_other_files_alone() {
    let desk = Desk::with(&[("even.toml", EVEN_ARMIES), ("summary.csv", "mine")]);
    let before = files(&desk, "");
    let refused = desk.attempt("run even.toml --runs 10 --out .");
    assert_eq!(refused.code, 2);
    assert_says(&refused.err, "was not written by musterroll");
    assert_eq!(files(&desk, ""), before);
    desk.run("trace even.toml --out .");
    assert_eq!([desk.read("summary.csv"), desk.read("even.toml")], ["mine", EVEN_ARMIES]);
}

#[test]
fn a_closed_pipe_still_leaves_every_file() {
    let desk = Desk::with(&[("even.toml", EVEN_ARMIES)]);
    desk.run("trace even.toml --out whole");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = desk.command("trace even.toml --out piped");
    assert!(command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap().success());
    assert_eq!(files(&desk, "piped"), files(&desk, "whole"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_while_writing_is_quiet_and_leaves_only_whole_files() {
    let desk = Desk::with(&[("even.toml", EVEN_ARMIES)]);
    let run = "run even.toml --runs 100 --out";
    let child = desk.command(&format!("{run} cut")).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    // The list of files is the first thing written.
    let interrupt = format!("until [ -e cut/.musterroll ]; do :; done; kill -INT {}", child.id());
    let mut watcher =
        std::process::Command::new("sh").args(["-c", &interrupt]).current_dir(desk.path("")).spawn().unwrap();
    let said = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    watcher.kill().and_then(|()| watcher.wait()).unwrap();
    assert!(said.is_empty() || said.starts_with("Wrote"), "{said}");

    let left = files(&desk, "cut");
    desk.run(&format!("{run} cut"));
    desk.run(&format!("{run} whole"));
    let whole = files(&desk, "whole");
    assert!(left.iter().all(|(name, bytes)| whole[name] == *bytes) && files(&desk, "cut") == whole);
}

#[test]
fn new_leads_editors_from_every_file_to_the_schema() {
    let desk = Desk::with(&[]);
    desk.run("new mine.toml --from italy-1809");
    let schema = desk.run("schema");
    for file in ["mine.toml", "mine-parts/supply.toml", "mine-parts/examples/supply.toml"] {
        let text = desk.read(file);
        let way = text.lines().next().unwrap().strip_prefix("#:schema ").unwrap();
        assert_eq!(fs::read_to_string(desk.path(file).with_file_name(way)).unwrap(), schema, "{file}");
    }
    let schema: serde_json::Value = serde_json::from_str(&schema).unwrap();
    let arm = &schema["properties"]["troops"]["additionalProperties"]["properties"]["arm"];
    assert_eq!(arm["enum"], serde_json::json!(["infantry", "cavalry", "artillery"]));
}
