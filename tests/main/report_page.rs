//! The `report` command and the files that it writes.

use std::fs;

use itertools::Itertools;
use musterroll::campaign::Plan;
use musterroll::simulate::{Effort, Game};
use musterroll::{Options, Scenario};

use crate::binary::{Desk, assert_says};
use crate::report_findings::SOUND;

fn files(desk: &Desk, folder: &str) -> Vec<(String, Vec<u8>)> {
    let entries = fs::read_dir(desk.path(folder)).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())).sorted().collect()
}

#[test]
fn without_out_a_report_goes_in_a_folder_named_after_its_scenario_and_links_to_nothing_else() {
    let desk = Desk::with(&[("war.toml", SOUND)]);
    let finished = desk.attempt("report war.toml --runs 1000");
    assert!(finished.code == 0 && finished.out.starts_with("Is it fair?"), "{}{}", finished.out, finished.err);
    assert_says(&finished.err, "report.html");
    for name in
        ["summary.csv", "attrition.csv", "outcomes.csv", "differences.csv", "sweep.csv", "run.json", "attrition.svg"]
    {
        assert!(desk.path("war-report").join(name).is_file(), "{name}");
    }

    let page = desk.read("war-report/report.html");
    let headings =
        ["The verdict", "Findings", "Who wins", "Variants side by side", "A typical campaign", "Rules and method"];
    assert!(headings.map(|heading| page.find(&format!("<h2>{heading}</h2>")).unwrap()).is_sorted());
    assert_eq!(page.matches("<figure>").count(), page.matches("<summary>The numbers</summary>").count());
    assert!(!page.contains("<script") && !page.contains(" src="));
    for target in page.split("href=\"").skip(1).map(|rest| rest.split('"').next().unwrap()) {
        assert!(target == "data:," || page.contains(&format!("id=\"{}\"", &target[1..])), "{target}");
    }

    let markdown = desk.read("war-report/report.md");
    let links = markdown.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()).collect_vec();
    assert_eq!(links.iter().filter(|link| link.ends_with(".png")).count(), page.matches("<figure>").count());
    assert!(
        links.iter().all(|link| link.starts_with('#') || desk.path("war-report").join(link).is_file()),
        "{links:?}"
    );
}

#[test]
fn the_command_on_the_page_repeats_every_file_on_other_threads() {
    let desk = Desk::with(&[("war.toml", SOUND)]);
    desk.run("report war.toml --runs 1500 --seed 7 --margin 2% --set values.heavy=8 --threads 1 --out first");
    let markdown = desk.read("first/report.md");
    let command = markdown.lines().find_map(|line| line.strip_prefix("musterroll ")).unwrap();
    desk.run(&format!("{} --threads 3 --out second", command.replace("run.json", "first/run.json")));
    assert!(files(&desk, "first") == files(&desk, "second"));
}

#[test]
fn the_rules_as_played_load_again_and_give_the_figures_of_the_report() {
    let desk = Desk::with(&[]);
    desk.run("report starter --runs 1000 --out page");
    desk.run("run page/rules.toml --runs 1000 --out again");
    let (reported, again) = (desk.rows("page/summary.csv"), desk.rows("again/summary.csv"));
    assert!(again.len() > 20 && again.iter().all(|row| reported.contains(row)));
}

#[test]
fn names_stay_text_in_the_page_the_charts_the_markdown_and_the_sheets() {
    let hostile = r#"
        extends = "war.toml"
        name = "</title><script>alert(1)</script>"
        about = "1. ![x](y) <img src=x>"
        sides.blue.title = "<b>R&D</b> [a](b) *c*"
        sides.red.units = [{ troops = "line", count = 3 }, { troops = "line", name = "</text><u>", stands = 9 }]
        variants."=1+1" = { about = "<i>", values.heavy = 8 }
        policies."@SUM(A1)" = { about = "<em>", bold = true }
        assumptions."values.heavy".why = "`<s>` | x"
    "#;
    let desk = Desk::with(&[("war.toml", SOUND), ("hostile.toml", hostile)]);
    desk.run("report hostile.toml --runs 1000 --out out");
    for (name, bytes) in files(&desk, "out") {
        let text = String::from_utf8_lossy(&bytes);
        if [".html", ".svg", ".md"].iter().any(|kind| name.ends_with(kind)) {
            for markup in ["<script", "<img", "<b>", "<u>", "<i>", "<em>", "<s>"] {
                assert!(!text.contains(markup), "{markup} in {name}");
            }
        } else if name.ends_with(".csv") {
            let records = csv::ReaderBuilder::new().has_headers(false).from_reader(&bytes[..]).into_records();
            assert!(records.flatten().all(|record| record.iter().all(|cell| !cell.starts_with(['=', '@']))), "{name}");
        }
    }
    assert_says(&desk.read("out/report.html"), "&lt;b&gt;R&amp;D&lt;/b&gt; [a](b) *c*");
    assert_says(&desk.read("out/fates.svg"), "&lt;/text&gt;&lt;u&gt;");
    assert_says(&desk.read("out/report.md"), r"&lt;b&gt;R&amp;D&lt;/b&gt; \[a\](b) \*c\*");
    assert_says(&desk.read("out/report.md"), "\n1\\. !\\[x\\](y)");
    assert_says(&desk.read("out/differences.csv"), "'=1+1");
    assert_says(&desk.read("out/policies.csv"), "'@SUM(A1)");
}

#[test]
fn a_report_section_chooses_what_is_studied() {
    let choices = r#"
        [report]
        variants = []
        policies = false
        measures = ["red.battles_won"]
        first = ["values.light"]
        sweep = { key = "turns", range = "4,8" }
    "#;
    let scenario = Scenario::from_text("war.toml", &format!("{SOUND}{choices}")).unwrap();
    let report = musterroll::report(&scenario, &Options::with_runs(1000)).unwrap();
    assert!(report.comparison.is_none() && report.tournament.is_none());
    assert_eq!(report.sweep.unwrap().dials, ["turns=4,8".parse().unwrap()]);
    assert_eq!((report.featured, report.sensitivity.metrics[0].full_name()), (1, "red.battles_won".into()));
    assert_eq!(report.sensitivity.swings[0].factor.key, "values.light");
}

#[test]
fn a_slip_in_the_report_section_is_refused_with_its_line_by_report_and_by_check() {
    for (line, mend) in [
        (r#"variants = ["blody"]"#, "did you mean `bloody`?"),
        (r#"measures = ["red.win_shore"]"#, "did you mean `red.win_share`?"),
        (r#"first = ["values.heavvy"]"#, "did you mean `values.heavy`?"),
        (r#"sweep = { key = "recovery.looser", range = "40%..60%" }"#, "did you mean `recovery.loser`?"),
    ] {
        let desk = Desk::with(&[("war.toml", &format!("{SOUND}[report]\n{line}\n"))]);
        for command in ["report war.toml", "check war.toml"] {
            let finished = desk.attempt(command);
            assert_eq!(finished.code, 2, "{command}: {line}");
            assert_says(&finished.err, mend);
            assert_says(&finished.err, &format!("war.toml:{}:", SOUND.lines().count() + 2));
        }
        assert!(!desk.path("war-report").exists());
    }
}

#[test]
fn a_single_run_of_a_bare_scenario_still_gives_a_page() {
    let bare = r#"
        turns = 1
        troops.line = { arm = "infantry", stands = 1 }
        sides = { a.units = [{ troops = "line" }], b.units = [{ troops = "line" }] }
        battle = { roll = "0", losses = { winner = 0, draw = 0, loser = 0 } }
    "#;
    let desk = Desk::with(&[("bare.toml", bare)]);
    desk.run("report bare.toml --runs 1");
    let page = desk.read("bare-report/report.html");
    assert!(page.contains("Cannot say") && !page.contains("NaN") && !page.contains("inf%"));
}

#[test]
fn four_times_the_turns_are_judged_four_times_the_work() {
    let work = |settings: &[(&str, &str)]| {
        let scenario = Scenario::from_text("war.toml", SOUND).unwrap().with_settings(settings).unwrap();
        Effort::of(&Game::compile(&scenario, Plan::default()).unwrap()).unwrap().a_batch as f64
    };
    let [short, long] = ["100", "400"].map(|turns| work(&[("turns", turns), ("values", "{ light = 0, heavy = 0 }")]));
    assert!((3.5..4.5).contains(&(long / short)), "{short} and {long}");
}
