use std::sync::Arc;

use super::{BUILTINS, Folder, assert_refused, document, encodings, shown};
use crate::source::Disk;
use crate::source::{Document, StoredRun};

#[test]
fn every_encoding_gives_the_same_tree() {
    let text = "name = \"Württemberg à Eckmühl\"\nabout = \"\"\"\ntwo\nlines\"\"\"\n";
    let folder = Folder::with(&[]);
    for bytes in encodings(text) {
        folder.write("my.toml", bytes);
        assert_eq!(
            folder.open("my.toml").unwrap().root.to_toml(),
            r#"{ name = "Württemberg à Eckmühl", about = "two\nlines" }"#
        );
    }
}

#[test]
fn each_slip_in_toml_gets_its_mend() {
    for (text, mend) in [
        ("loser = 70%", r#"write "70%""#),
        ("loser = 70 % # most", r#"write "70 %""#),
        ("roll = 2d6 + max(1, 2)", r#"write "2d6 + max(1, 2)""#),
        ("when = turn >= 4", r#"write "turn >= 4""#),
        ("share = 2/3", r#"write "2/3""#),
        ("arm = infantry", r#"write "infantry""#),
        ("losses = { winner = 1, loser = 2d6 }", r#"write "2d6""#),
        ("back_on = [\n  \"2+\",\n  4+,\n]", r#"write "4+""#),
        ("name = “Blue and red”", r#"use straight ones: "Blue and red""#),
        ("name = \"Blue”", r#"use straight ones: "Blue""#),
        ("share = 0,5", "write decimals as 0.5"),
        ("enabled = False", "small letters"),
        ("turns = 1\nturns = 2", "`turns` is given twice"),
        ("[battle]\n[battle]", "`battle` is given twice"),
        ("[sides.Württemberg]", "needs quotes"),
        ("roster = \"C:\\games\\austria.csv\"", "write `/`"),
        ("roster = \"C:\\Users\\austria.csv\"", "write `/`"),
        ("turns: 10", "write `key = value`"),
        ("hits per stand = 3", "no space in the key"),
        ("turns =\u{a0}10", "no-break space"),
        ("turns\u{a0}= 10", "no-break space"),
        ("turns =", "no value"),
        ("began = 1809-13-45", r#"write "1809-13-45""#),
        ("recovery = 1\nrecovery.loser = 2", "`recovery` is given twice"),
        ("units = [{ troops \"line\" }]", "write `key = value`"),
        ("name = \"Blue", "never closed"),
        ("[battle", "expected `]`"),
        ("units = [{ a = 1 } { a = 2 }]", "expected `,`"),
        ("turns = inf", "not a number"),
        ("turns = 99999999999999999999", "too large"),
    ] {
        assert_refused(document(text), &[mend, "my.toml:"]);
    }
}

#[test]
fn all_syntax_errors_come_at_once_and_one_to_a_line() {
    let error = document("a = 70%\nb = 1\nc = 2d6 + 1\nd = “x y”\nb = 2").unwrap_err().to_string();
    assert_eq!(error.matches("error:").count(), 4, "{error}");
}

#[test]
fn a_file_extends_others_beside_it_and_built_in_scenarios() {
    let folder = Folder::with(&[
        ("my.toml", "extends = ['long-war', 'club/rules.toml', 'skirmish/supply']\nrecovery.loser = '40%'"),
        ("club/rules.toml", "extends = 'older.toml'"),
        ("club/older.toml", "recovery.winner = '80%'"),
    ]);
    let expected = r#"{ turns = 30, recovery = { winner = "80%", loser = "40%" }, supply = {} }"#;
    assert_eq!(folder.open("my.toml").unwrap().root.to_toml(), expected);
}

#[test]
fn a_shared_base_does_not_undo_the_changes_of_an_earlier_file() {
    let folder = Folder::with(&[("my.toml", "extends = ['long-war', 'b.toml']"), ("b.toml", "extends = 'skirmish'")]);
    assert_eq!(shown(&folder.open("my.toml").unwrap(), "turns"), "30");
}

#[test]
fn a_file_hides_a_built_in_scenario_but_not_from_itself_or_other_built_ins() {
    let folder = Folder::with(&[
        ("skirmish", "extends = 'skirmish'\nmine = true"),
        ("a.toml", "extends = 'skirmish'"),
        ("b.toml", "extends = 'long-war'"),
        ("long-war/summary.csv", ""),
    ]);
    let hidden = folder.open("a.toml").unwrap();
    assert_eq!((shown(&hidden, "mine"), shown(&hidden, "turns")), ("true".into(), "3".into()));
    assert!(folder.open("b.toml").unwrap().get("mine").is_none());
}

#[test]
fn what_cannot_be_opened_is_refused_with_the_reason() {
    let folder = Folder::with(&[
        ("a.toml", "extends = 'b.toml'"),
        ("b.toml", "extends = './a.toml'"),
        ("c.toml", "extends = 'a'"),
    ]);
    assert_refused(folder.open("a.toml"), &["circle", "b.toml:1:"]);
    assert_refused(folder.open("c.toml"), &["did you mean `a.toml`?"]);
    assert_refused(folder.open("none.toml"), &["there is no file"]);
    assert_refused(folder.open(""), &["is a folder"]);
    assert_refused(Document::open(Arc::new(Disk), "skirmsh", &BUILTINS), &["did you mean `skirmish`?"]);
    assert_refused(Document::open(Arc::new(Disk), "x", &BUILTINS), &["choose from `skirmish`, `long-war`"]);
    assert_refused(document("extends = true"), &["`extends` should be text"]);
    assert_refused(document(&format!("a = {}", "[".repeat(5000))), &["nested too deeply"]);
    folder.write("big.toml", vec![b' '; (4 << 20) + 1]);
    assert_refused(folder.open("big.toml"), &["the limit is 4 MB"]);
    folder.write("wide.toml", b"a\0 \0=\0 \x001\0");
    assert_refused(folder.open("wide.toml"), &["UTF-16"]);
}

#[test]
fn extends_goes_sixteen_deep_however_much_it_fans_out() {
    let folder = Folder::with(&[("0.toml", "turns = 1")]);
    for level in 1..=17 {
        folder.write(&format!("{level}.toml"), format!("extends = {:?}", vec![format!("{}.toml", level - 1); 10]));
    }
    assert_eq!(shown(&folder.open("16.toml").unwrap(), "turns"), "1");
    assert_refused(folder.open("17.toml"), &["the limit is 16 files deep"]);
}

#[test]
fn a_stored_run_reads_back_exactly() {
    let text =
        "z = 0.10000000000000000001\na = [+1_000, -2.50, 1e3, 0x10, true, {}]\n'k \"q\"' = \"ü\\n\"\nday = 1809-04-10";
    let original = document(text).unwrap();
    let folder = Folder::with(&[("run.json", &original.to_run_json(u64::MAX, 1000, "base"))]);
    let stored = folder.open("run.json").unwrap();
    let expected = r#"{ z = 0.10000000000000000001, a = [1000, -2.50, 1000, 16, true, {}], "k \"q\"" = "ü\n", day = "1809-04-10" }"#;
    assert_eq!(stored.root.to_toml(), expected);
    assert_eq!(stored.root, original.root);
    assert_eq!(stored.stored(), Some(&StoredRun { seed: u64::MAX, runs: 1000, variant: "base".into() }));
    assert!(stored.sources.place(stored.get("z").unwrap().span).unwrap().ends_with("run.json:8"));
}

#[test]
fn a_stored_run_that_is_newer_damaged_or_foreign_is_refused() {
    let folder = Folder::with(&[
        ("new.json", r#"{"format": 2}"#),
        ("cut.json", "{\n\"format\": 1,\n\"se"),
        ("other.json", "[1]"),
    ]);
    assert_refused(folder.open("new.json"), &["newer musterroll"]);
    assert_refused(folder.open("cut.json"), &["damaged", "cut.json:3"]);
    assert_refused(folder.open("other.json"), &["not a `run.json`"]);
}
