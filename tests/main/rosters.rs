//! Orders of battle and sheets of games as people keep them.

use itertools::Itertools;
use musterroll::{Error, Options, Scenario};

use crate::binary::{Desk, assert_says};

const ORDER_OF_BATTLE: &str = "Battle,Army,Commander,Arm,Manpower\n\
    Mill,West,Ames,Foot,11*\nMill,West,Bell,Horse,5\nMill,East,Cole,Foot,13\nMill,East,Dean,Staff,-\nHill,West,Ames,Foot,8\n";

const READ_AS_KEPT: &str = r#"
extends = "starter"
variants.hill.sides.blue.roster.rows.Battle = "Hill"

[sides.blue]
units = []
[sides.blue.roster]
file = "oob.csv"
columns = { name = "Commander", troops = "Arm", stands = "Manpower" }
rows = { Battle = "Mill", Army = "West" }
troops = { Foot = "line" }

[sides.red]
units = []
[sides.red.roster]
file = "oob.csv"
columns = { name = "Commander", troops = "Arm", stands = "Manpower" }
rows = { Battle = "Mill", Army = "East" }
troops = { Foot = "line" }
skip = { Arm = "Staff" }
"#;

const ONLY_THE_SHEET: &str = "starter --set sides.blue.units=[] --set sides.blue.roster";

fn fixture(name: &str) -> String {
    format!("{}/tests/main/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// Each of a side's units, as the values of its entry.
fn units(scenario: &Scenario, side: &str) -> String {
    let unit = |number| scenario.document().get(&format!("sides.{side}.units.{number}"));
    let values = (1..).map_while(unit).map(|unit| unit.leaves().iter().map(|(_, value)| value.to_toml()).join(" "));
    { values }.join(", ").replace('"', "")
}

/// Blue's units from a file, with the `more` of a roster's keys.
fn read(file: &str, more: &str) -> Result<String, Error> {
    let text = format!("extends = 'starter'\nsides.blue.units = []\n[sides.blue.roster]\nfile = '{file}'\n{more}");
    Scenario::from_text("my.toml", &text).map(|scenario| units(&scenario, "blue"))
}

fn read_csv(text: impl AsRef<[u8]>, more: &str) -> Result<String, Error> {
    let desk = Desk::with(&[]);
    std::fs::write(desk.path("a.csv"), text).unwrap();
    read(desk.path("a.csv").to_str().unwrap(), more)
}

/// There is one error for each of `expected`, which says it.
#[track_caller]
fn assert_errors<T>(result: Result<T, Error>, expected: &[&str]) {
    let text = result.err().unwrap_or_else(|| panic!("accepted, but expected {expected:?}")).to_string();
    expected.iter().for_each(|expected| assert_says(&text, expected));
    assert_eq!(text.lines().filter(|line| line.starts_with("error:")).count(), expected.len(), "{text}");
}

#[test]
fn a_heading_that_may_mean_number_size_or_morale_must_be_named_or_passed_over() {
    let sheet = "name,troops,Qty,Bases,Strength,Painted,Notes\nGuard,line,3,2,4,yes,\n";
    let desk = Desk::with(&[("a.csv", sheet)]);
    let refused = desk.attempt(&format!("trace {ONLY_THE_SHEET}=a.csv"));
    assert_eq!((refused.code, refused.err.matches("error:").count()), (2, 3));
    assert_says(
        &refused.err,
        "put `columns.count = \"Qty\"` under [sides.blue.roster], or `ignore = [\"Qty\"]` to pass",
    );
    assert_says(&refused.err, "`columns.stands = \"Strength\"` or `columns.hits = \"Strength\"`");

    let named = "columns = { count = 'Qty', stands = 'Bases', hits = 'Strength' }";
    assert_eq!(read_csv(sheet, named).unwrap(), "line Guard 3 2 4");
    let mended = "--set sides.blue.roster.columns={count='Qty',stands='Bases'} --set sides.blue.roster.ignore=Strength";
    let checked = desk.run(&format!("check {ONLY_THE_SHEET}=a.csv {mended} --runs 10"));
    assert_says(&checked, "In `a.csv`, the columns `Strength`, `Painted` and `Notes` are not read.");

    for (heading, meaning) in [("No. of bases", "size"), ("Size", "size"), ("Quality", "morale"), ("#", "number")] {
        assert_errors(read_csv(format!("troops,{heading}\nline,2"), ""), &[&format!("may give a unit's {meaning}")]);
    }
    assert_eq!(read_csv("No.,troops,count,Men\n1,line,2,", "").unwrap(), "line 2");
    assert_eq!(read_csv("troops,hits,moral\nline,9,x", "ignore = ['hits', 'moral']").unwrap(), "line");
}

#[test]
fn each_side_takes_its_own_rows_of_a_sheet_that_has_both() {
    let desk = Desk::with(&[("a.csv", "name,troops,stands,side\nHighland,line,2,Red\nLowland,line,21,blue\n")]);
    let told = desk.run(&format!("trace {ONLY_THE_SHEET}=a.csv --set sides.red.units=[] --set sides.red.roster=a.csv"));
    assert!(told.contains("Blue Lowland") && told.contains("Red Highland"), "{told}");
    assert!(!told.contains("Blue Highland") && !told.contains("Red Lowland"), "{told}");

    assert_eq!(read_csv("troops,side\nline,France\nhorse,france", "").unwrap(), "line, horse");
    assert_eq!(read_csv("troops,side\nline,North\nhorse,South", "rows.side = 'south'").unwrap(), "horse");
    assert_eq!(read_csv("troops,Who\nline,red\nhorse,blue", "columns.side = 'Who'").unwrap(), "horse");
    assert_eq!(read_csv("troops,side\nline,red\nline,\nline,blue\nhorse,", "ditto = 'side'").unwrap(), "line, horse");
    for (sheet, expected) in [
        ("troops,side\nline,North\nhorse,South", "put `rows.side = \"North\"` under [sides.blue.roster]"),
        ("troops,side\nline,red", "no row has `blue` under `side`"),
        ("troops,side\nline,blue\nline,bleu", "`bleu` is not a side of the scenario"),
        ("troops,side\nline,blue\nline,", "if a blank means the same as above, put `ditto = \"side\"`"),
        ("troops,Who\nline,red\nhorse,blue", "put `columns.side = \"Who\"`"),
        ("troops,Scenario\nline,Mill\nline,Hill", "put `rows.Scenario = \"Mill\"`"),
    ] {
        assert_errors(read_csv(sheet, ""), &[expected]);
    }
}

#[test]
fn an_order_of_battle_loads_unedited_and_a_later_layer_changes_one_key_of_its_roster() {
    let desk = Desk::with(&[("oob.csv", ORDER_OF_BATTLE), ("my.toml", READ_AS_KEPT)]);
    let refused = desk.attempt(&format!("trace {ONLY_THE_SHEET}=oob.csv")).err;
    assert_says(&refused, "`oob.csv` has no column called `troops`");
    assert_says(&refused, "put `file = \"oob.csv\"` and `columns.troops = \"Arm\"` under [sides.blue.roster]");

    let scenario = Scenario::open(desk.path("my.toml").to_str().unwrap()).unwrap();
    assert_eq!([units(&scenario, "blue"), units(&scenario, "red")], ["line Ames 11, horse Bell 5", "line Cole 13"]);
    assert_eq!(units(&scenario.with_variant("hill").unwrap(), "blue"), "line Ames 8");
    let both = scenario.with_settings(&[("sides.blue.roster.rows.Battle", "['Mill', 'Hill']")]).unwrap();
    assert_eq!(units(&both, "blue"), "line Ames 11, horse Bell 5, line Ames 8");
}

#[test]
fn a_file_can_add_keys_to_a_roster_that_the_one_it_extends_gave_by_name_alone() {
    let desk = Desk::with(&[
        ("a.csv", "troops,Qty\nline,4"),
        ("base.toml", "extends = 'starter'\nsides.blue = { units = [], roster = 'a.csv' }"),
        ("my.toml", "extends = 'base.toml'\nsides.blue.roster.columns.count = 'Qty'"),
    ]);
    assert_eq!(units(&Scenario::open(desk.path("my.toml").to_str().unwrap()).unwrap(), "blue"), "line 4");
}

#[test]
fn a_slip_in_the_keys_of_a_roster_is_an_error() {
    let base = "columns.troops = 'Arm'\nignore = ['Manpower', 'Army']\ntroops.Foot = 'line'\n";
    for (more, expected) in [
        ("rows.Battle = 'Mil'", "no row has `Mil` under `Battle`"),
        ("rows.Batle = 'Hill'", "change it to `Battle` in `sides.blue.roster.rows`"),
        ("row.Battle = 'Hill'", "did you mean `rows`?"),
        ("rows.Battle = 'Hill'\nskip.Commander = 'Amos'", "did you mean `Ames`?"),
        ("columns.Commander = 'name'", "the sheet's heading comes second: `name = \"Commander\"`"),
        ("cells.moral.A = 1", "did you mean `morale`?"),
        ("troops.Staff = 'hors'", "did you mean `horse`?"),
        ("", "put `troops.Staff = \"NAME\"` under [sides.blue.roster], or `skip.Arm = \"Staff\"`"),
        ("rows = { Battle = 'Hill', Army = 'East' }", "lists no units for `blue`"),
    ] {
        assert_errors(read_csv(ORDER_OF_BATTLE, &format!("{base}{more}")), &[expected]);
    }
}

#[test]
fn words_rows_of_totals_and_repeated_headers_need_no_editing() {
    let sheet = "name,troops,Grade\nA,line,Veteran\nname,troops,Grade\nB,line,-\nTotal,,\n";
    let named = "columns.morale = 'Grade'\n";
    let expected = ["`cells.morale.Veteran = ...`", "`-` is not a number", "put `skip.troops = \"\"`"];
    assert_errors(read_csv(sheet, named), &expected);
    let mended = format!("{named}skip.troops = ''\ncells.morale = {{ veteran = 2, '-' = '' }}");
    assert_eq!(read_csv(sheet, &mended).unwrap(), "line A 2, line B");
}

#[test]
fn a_cell_that_is_a_formula_only_by_chance_is_refused() {
    for (typed, fault) in [
        ("18/18", "could be one number out of another"),
        ("(1)", "is in brackets, which may mean minus"),
        ("6-2", "could be a range"),
        ("2027-03-04", "looks like a date"),
        ("04-Mar", "is not a number"),
        ("100%", "is a percentage"),
        ("TRUE", "is not a number"),
        ("4+", "is not a number"),
        ("#REF!", "is a spreadsheet's error"),
        ("=1+2", "is a formula whose result was not saved"),
    ] {
        assert_errors(read_csv(format!("troops,hits\nline,{typed}"), ""), &[&format!("`{typed}` {fault}")]);
    }
    let formulas = "troops,hits\nline,2*3\nline,hits_per_pip / 2\nline,12 †";
    assert_eq!(read_csv(formulas, "").unwrap(), "line 2*3, line hits_per_pip / 2, line 12");
    let desk = Desk::with(&[("a.csv", "name,troops,hits\nGuard,line,12/12\n")]);
    assert_eq!(desk.attempt(&format!("trace {ONLY_THE_SHEET}=a.csv")).code, 2);
}

#[test]
fn merged_cells_are_read_as_they_are_seen_or_refused() {
    for book in ["kept.xlsx", "kept.ods"] {
        let tab = |tab: &str, more| read(&fixture(&format!("{book}#{tab}")), more);
        assert_eq!(tab("Merged", "").unwrap(), "line A 3, line B 3");
        assert_eq!(tab("Merged", "rows.side = 'red'").unwrap(), "horse C 2, horse D 1");
        assert_eq!(tab("Tall", "").unwrap(), "line A 3, line B 2");
        assert_errors(tab("Joined", ""), &["merged cells join this row to the one above"]);
        assert_eq!(tab("Joined", "columns.name = 'Leader'").unwrap(), "line Abel 3, line Baker 3");
        assert_errors(tab("Across", ""), &["`3` is in a cell that is merged across columns"]);
        assert_errors(tab("Banner", ""), &["this row is one cell merged across columns"]);
        assert_eq!(tab("Banner", "skip.troops = ''").unwrap(), "line A 3");
        assert_errors(tab("Wide", ""), &["in a second column under the merged heading `stands`"]);
    }
}

#[test]
fn what_a_spreadsheet_has_spoilt_is_refused_by_name() {
    for book in ["kept.xlsx", "kept.ods"] {
        let tab = |tab: &str| read(&fixture(&format!("{book}#{tab}")), "");
        assert_errors(
            tab("Dates"),
            &["`2027-03-04` is a date or a time: the spreadsheet made", "`2027-01-05` is a date"],
        );
        assert_errors(tab("Errors"), &["`#REF!` is a spreadsheet's error", "`#DIV/0!` is a spreadsheet's error"]);
        assert_errors(tab("Unsaved"), &["`=1+2` is a formula whose result was not saved"]);
        assert_errors(tab("Percent"), &["`100%` is a percentage"]);
    }
    assert_errors(read(&fixture("formulas.xlsx#Zero"), ""), &["`=1+2` is a formula whose result was not saved"]);
    assert_eq!(read(&fixture("formulas.xlsx#Saved"), "").unwrap(), "line A 3 7");
}

#[test]
fn games_in_a_workbook_may_have_percentages_merged_cells_and_dates_for_names() {
    let typed = "game,side,result,strength,lost\n\
        1,blue,win,1200,84\n1,red,loss,1100,1100\n2,blue,draw,960,408\n2,red,draw,1200,1";
    let desk = Desk::with(&[("games.csv", typed)]);
    let fit = |games: &str| musterroll::fit(&Scenario::open("starter")?, games, &Options::with_runs(1));
    let expected = fit(desk.path("games.csv").to_str().unwrap()).unwrap().overlay(None);
    for book in ["kept.xlsx", "kept.ods"] {
        assert_eq!(fit(&fixture(&format!("{book}#Games"))).unwrap().overlay(None), expected);
        let faults =
            ["is a date", "result was not saved", "`50%` is a percentage, not a strength", "spreadsheet's error"];
        assert_errors(fit(&fixture(&format!("{book}#Spoilt"))), &faults);
    }
}

#[test]
fn a_short_sheet_in_a_windows_code_page_keeps_its_accents() {
    let sheet = b"name,troops,count\r\nChasseurs de Li\xe8ge,line,2\r\n1er Ligne,line,3\r\nGarde,line,1\r\n";
    assert_says(&read_csv(sheet, "").unwrap(), "Chasseurs de Liège");
    let russian = encoding_rs::WINDOWS_1251.encode("name,troops\nПреображенский полк,line\nСемёновский полк,line").0;
    assert_says(&read_csv(russian, "").unwrap(), "Семёновский полк");
}

#[test]
fn a_file_of_another_kind_gets_one_message_that_names_it() {
    let rich = "{\\rtf1\\ansi\n\\f0 turns = 6\\\nname = \"Mine\"\\\n}";
    let listed = "<?xml version=\"1.0\"?>\n<roster name=\"Mine\"></roster>";
    let built = "{\"roster\": {\"forces\": []}}";
    for (name, text, kind) in [
        ("a.toml", rich, "is rich text (RTF)"),
        ("a.csv", rich, "save it as plain text"),
        ("a.xls", rich, "is rich text (RTF)"),
        ("a.ros", listed, "is an army builder's roster"),
        ("a.xml", listed, "is an army builder's roster"),
        ("a.rosz", "PK\u{3}\u{4}\0", "is an army builder's roster"),
        ("a.json", built, "is JSON, such as an army builder saves"),
        ("a.txt", "[{\"name\": \"Guard\"}]", "is JSON, such as an army builder saves"),
        ("a.docx", "PK\u{3}\u{4}\0", "is a word processor's document"),
        ("a.txt", "```\ntroops\nline\n```", "with its code fence"),
        ("a.pdf", "%PDF-1.7", "is a PDF"),
        ("a.htm", "<!DOCTYPE html><table>", "is a web page"),
    ] {
        let desk = Desk::with(&[(name, text)]);
        let path = desk.path(name).display().to_string();
        assert_errors(Scenario::open(&path), &[kind]);
        assert_errors(read(&path, ""), &[kind]);
        assert_errors(musterroll::fit(&Scenario::open("starter").unwrap(), &path, &Options::with_runs(1)), &[kind]);
    }
}

#[test]
fn a_sheet_with_no_usable_header_says_why() {
    for (sheet, cause) in [
        ("Guard,line,3\nFoot,line,2".to_owned(), "has no header row: it starts with figures"),
        ("name:troops:count\nGuard:line:3".to_owned(), "are all in one cell"),
        ("name,Guard,Foot\ntroops,line,line\ncount,1,2".to_owned(), "run down its first column"),
        ("notes\n".repeat(51) + "troops\nline", "too many rows above its header"),
        ("Unit,Type\nGuard,line".to_owned(), "`columns.troops = \"Type\"`"),
    ] {
        assert_errors(read_csv(sheet, ""), &[cause]);
    }
}

#[test]
fn any_later_layer_can_drop_or_mend_a_faulty_sheet() {
    let desk = Desk::with(&[
        ("bad.csv", "troops,Bases\nline,2"),
        ("bad.toml", "extends = 'starter'\nsides.blue.roster = 'bad.csv'\nvariants.none.sides.blue.roster = ''"),
        ("gone.toml", "extends = 'starter'\nsides.blue.roster = 'gone.csv'"),
        ("over.toml", "extends = 'bad.toml'\nsides.blue.roster = ''"),
    ]);
    assert_eq!(desk.attempt("trace bad.toml").code, 2);
    let plain = desk.run("trace starter");
    for command in ["bad.toml --set sides.blue.roster=", "gone.toml --set sides.blue.roster=\"\"", "over.toml"] {
        assert_eq!(desk.run(&format!("trace {command} --out out")), plain, "{command}");
    }
    desk.run("trace bad.toml --variant none --out out");
    desk.run("trace bad.toml --set troops.line.attributes.bases=0");
    assert_says(&desk.attempt("trace bad.toml --set sides.blue.units.3.count=2").err, "the column `Bases`");
}

#[test]
fn an_attribute_from_a_later_layer_is_read_from_its_column() {
    let desk = Desk::with(&[("a.csv", "name,troops,elan\nA,line,3")]);
    let (sheet, starter) = (desk.path("a.csv").display().to_string(), Scenario::open("starter").unwrap());
    let settings = [
        ("sides.blue.roster", sheet.as_str()),
        ("sides.blue.units", "[]"),
        ("sides.blue.units.A.count", "2"),
        ("troops.line.attributes.elan", "0"),
    ];
    assert_eq!(units(&starter.with_settings(&settings).unwrap(), "blue"), "line A 3 2");
}

#[test]
fn the_sheet_in_the_manual_loads_with_the_keys_beside_it() {
    let page = include_str!("../../docs/rosters.md").replace('\r', "");
    let block = |kind| page.split("```").filter_map(|block| block.strip_prefix(kind)).last().unwrap();
    let scenario = format!("extends = 'starter'\nsides.blue.units = []\n{}", block("toml\n"));
    let desk = Desk::with(&[("battles.csv", block("csv\n")), ("my.toml", &scenario)]);
    let scenario = Scenario::open(desk.path("my.toml").to_str().unwrap()).unwrap();
    assert_eq!(units(&scenario, "blue"), "line Ames 11 2, horse Bell 5");
}

#[test]
fn a_column_of_nations_must_part_the_armies_only_if_both_sides_take_the_sheet() {
    let sheet = "Nation,troops\nFrance,line\nAustria,horse\n";
    assert_eq!(read_csv(sheet, "").unwrap(), "line, horse");

    let both = "extends = 'starter'\nsides.blue = { units = [], roster.file = 'a.csv' }\n\
        sides.red = { units = [], roster.file = 'a.csv' }";
    let parted =
        "extends = 'both.toml'\nsides.blue.roster.rows.Nation = 'France'\nsides.red.roster.rows.Nation = 'Austria'";
    let desk = Desk::with(&[("a.csv", sheet), ("both.toml", both), ("parted.toml", parted)]);
    let open = |file: &str| Scenario::open(desk.path(file).to_str().unwrap());
    assert_says(&open("both.toml").err().unwrap().to_string(), "`Nation` may part one army from another");
    let parted = open("parted.toml").unwrap();
    assert_eq!([units(&parted, "blue"), units(&parted, "red")], ["line", "horse"]);
}

#[test]
fn a_column_of_casualties_is_not_offered_as_hits() {
    let refusal = read_csv("troops,Casualties\nline,4\n", "").unwrap_err().to_string();
    assert_says(&refusal, "the hits that each unit has left");
    assert!(!refusal.contains("columns.hits"), "{refusal}");
}
