use std::sync::Arc;

use crate::source::Disk;
use itertools::iproduct;

use super::{Folder, assert_refused, encodings, shown};
use crate::source::{Document, Error};

const TROOPS: &str = "troops.line.attributes.elan = 0\ntroops.light_infantry = {}\n";

const AUSTRIA: &str = concat!(
    r#"[{ troops = "line", name = "Erzherzog Karl", count = 2, hits = 4000, reserve = false, attributes = { elan = 0.3 } }, "#,
    r#"{ troops = "light_infantry", name = "Jäger", hits = 12, reserve = true }, "#,
    r#"{ troops = "line", name = "Jäger", count = 1 }]"#,
);

fn open_roster(folder: &Folder, roster: &str) -> Result<Document, Error> {
    folder.write("my.toml", format!("{TROOPS}sides.a.roster = '{roster}'"));
    folder.open("my.toml")
}

fn open_csv(text: impl AsRef<[u8]>) -> Result<Document, Error> {
    let folder = Folder::with(&[]);
    folder.write("a.csv", text);
    open_roster(&folder, "a.csv")
}

fn open_fixture(name: &str) -> Result<Document, Error> {
    open_roster(&Folder::with(&[]), &format!("{}/src/source/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR")))
}

#[test]
fn text_files_give_the_same_units_however_they_are_saved() {
    let table = " Name |TROOPS|Count|Hits|Reserve?|Elan|Country\nErzherzog Karl| Line |2|HITS|no|ELAN|Austria\nGAP\
        Jäger|light infantry||12|Yes||Tyrol\nJäger|LINE|1||||\nGAP";
    let dialects = [(",", "\"4,000\"", "0.3"), (";", "4.000", "0,3"), (";", "4000", "0.3"), ("\t", "4,000", "0,30")];
    let titles =
        ["", "Army of Austria\n", "Troops\n\n", "Army of Austria, 1809||||||\n||||||\n", "Austria, April 1809\n\n"];
    for ((separator, hits, elan), title, gap) in iproduct!(dialects, titles, ["", "\n", "||||||\n"]) {
        let text = format!("{title}{table}").replace("GAP", gap).replace('|', separator);
        let text = text.replace("HITS", hits).replace("ELAN", elan);
        for bytes in encodings(&text) {
            let document = open_csv(bytes).unwrap_or_else(|error| panic!("{text}{error:?}"));
            assert_eq!(shown(&document, "sides.a"), format!("{{ units = {AUSTRIA} }}"), "{text}");
        }
    }
}

#[test]
fn the_smallest_rosters_are_split_rightly() {
    let tables = [
        "troops\nlight infantry\n",
        "troops|count\nlight infantry|1",
        "name|troops\nSt. John's Own Foot|light infantry\n",
    ];
    let titles = ["", "The army of the north\n", "Austria, 1809\n\n", "Austria|\n|\n"];
    let mut failed = Vec::new();
    for (table, title, separator) in iproduct!(tables, titles, [",", ";", "\t"]) {
        let text = format!("{title}{table}").replace('|', separator);
        if !open_csv(&text).is_ok_and(|document| shown(&document, "sides.a.units.1.troops") == "\"light_infantry\"") {
            failed.push(text);
        }
    }
    assert_eq!(failed, [""; 0]);
}

#[test]
fn workbooks_give_the_same_units_and_know_their_rows() {
    for (file, place) in [
        ("austria.xlsx", "austria.xlsx#Army:6"),
        ("austria.ods", "austria.ods:6"),
        ("armies.xlsx#austria", "armies.xlsx#Austria:6"),
    ] {
        let document = open_fixture(file).unwrap();
        assert_eq!(shown(&document, "sides.a.units"), AUSTRIA);
        let found = document.sources.place(document.get("sides.a.units.2.hits").unwrap().span).unwrap();
        assert!(found.ends_with(place), "{found}");
    }
    assert_refused(open_fixture("armies.xlsx"), &["`Austria`, `France`", "armies.xlsx#Austria`"]);
    assert_refused(open_fixture("armies.xlsx#Frnace"), &["did you mean `France`?"]);
    assert_refused(open_roster(&Folder::with(&[("a.xlsx", "")]), "a.xlsx"), &["a.xlsx` is empty"]);
    assert_refused(open_fixture("stray.xlsx"), &["too large at row 1000000"]);
    assert_refused(
        open_roster(&Folder::with(&[("a.xlsx", "troops\nline")]), "a.xlsx"),
        &["as a spreadsheet", "my.toml:3"],
    );
}

#[test]
fn a_fault_in_a_sheet_names_its_row_and_cause() {
    for (text, expected) in [
        ("troops,moral\nline,1", ["a.csv:1:", "did you mean `morale`?"]),
        ("Title\ntroop,count\nline,1", ["a.csv:2:", "did you mean `troops`?"]),
        ("type,count\nline,1", ["a.csv:1:", "no column called `troops`"]),
        ("line,1\nline,2", ["a.csv:1:", "no header row"]),
        ("troops,hits,Hits\nline,1,2", ["a.csv:1:", "two columns called `hits`"]),
        ("troops,name,count\nline,\"two\nlines\",1\n\n\n,Total,1", ["a.csv:6:", "nothing under `troops`"]),
        ("troops,hits,morale\nline,4,000,\nline,2,1\nline,2,1", ["a.csv:2:", "write `4000`"]),
        ("troops,name\nline,Foot, Guards\nline,A\nline,B", ["a.csv:2:", "more cells than the header"]),
        ("troops;hits\nline;4,000\nline;2", ["a.csv:2:", "thousands or a decimal"]),
        ("troops,count,reserve\nline,1.5,perhaps", ["not a whole number", "neither yes nor no"]),
        ("troops,name\nline,\"Guard\nline,Foot\n", ["line 2 of", "never closed"]),
        ("troops,count\n", ["my.toml:3:", "lists no units"]),
        ("", ["a.csv", "is empty"]),
    ] {
        assert_refused(open_csv(text), &expected);
    }
    assert_refused(open_roster(&Folder::with(&[]), "none.csv"), &["there is no file", "my.toml:3:"]);
}

fn layered_folder() -> Folder {
    let base = format!(
        "{TROOPS}sides.a = {{ roster = 'one.csv', units = [{{ name = 'listed' }}] }}
        variants.swapped.sides.a.roster = 'two.csv'
        variants.relisted.sides.a.units = [{{ name = 'other' }}]
        variants.cleared.sides.a.roster = ''"
    );
    Folder::with(&[
        ("my.toml", "extends = 'club/base.toml'"),
        ("overlay.toml", "sides.a.roster = 'club/two.csv'"),
        ("club/base.toml", &base),
        ("club/one.csv", "troops,name\nline,one"),
        ("club/two.csv", "troops,name,elan\nLine,two,1"),
    ])
}

fn names(document: Result<Document, Error>) -> Vec<String> {
    let document = document.unwrap();
    (1..).map_while(|n| Some(document.get(&format!("sides.a.units.{n}.name"))?.as_text()?.to_owned())).collect()
}

#[test]
fn a_later_layer_replaces_the_roster_or_the_listed_units_but_not_both() {
    let folder = layered_folder();
    let base = folder.open("my.toml").unwrap();
    assert_eq!(names(base.with_setting("sides.a.units.one.hits", "3")), ["listed", "one"]);
    assert_eq!(names(base.with_setting("sides.a.roster", &folder.path("club/two.csv"))), ["listed", "two"]);
    assert_eq!(names(base.with_setting("sides.a.units", "[]")), ["one"]);
    assert_eq!(names(base.with_setting("turns", "2").unwrap().with_variant("cleared")), ["listed"]);
    let overlaid = base.with_file(&Document::open(Arc::new(Disk), &folder.path("overlay.toml"), &[]).unwrap()).unwrap();
    assert_eq!(shown(&overlaid, "sides.a.units.2"), r#"{ troops = "line", name = "two", attributes = { elan = 1 } }"#);
}

#[test]
fn a_stored_run_needs_no_sheet_even_for_its_variants() {
    let folder = layered_folder();
    let base = folder.open("my.toml").unwrap();
    let stored = Folder::with(&[("run.json", &base.to_run_json(1, 1, "base"))]).open("run.json").unwrap();
    for document in [base, stored] {
        assert_eq!(names(document.with_variant("swapped")), ["listed", "two"]);
        assert_eq!(names(document.with_variant("relisted")), ["other", "one"]);
        assert_eq!(names(Ok(document)), ["listed", "one"]);
    }
}
