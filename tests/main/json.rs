//! `--json`: one document, in the shape that the manual gives, with the figures of the CSV files.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde_json::{Value, json};

use crate::binary::{Desk, EVEN_ARMIES, Finished, assert_says};
use crate::in_memory::GAMES;
use crate::tree::root;

const MORE: &str = r#"
extends = "even.toml"
sides.blue.units = [{ troops = "line", count = 10 }]
policies.never.disband = "false"
assumptions."recovery.loser" = { range = "40%..60%:10%", why = "A guess." }
examples.wrong = { about = "It fails.", play = ["merging"], expect.blue.side.pool = 99 }
"#;

fn desk() -> Desk {
    let odd = "extends = 'even.toml'\nvalues.unused = 1";
    Desk::with(&[("even.toml", EVEN_ARMIES), ("my.toml", MORE), ("odd.toml", odd), ("games.csv", GAMES)])
}

/// All that a command prints, which must be one document that agrees with its exit code.
#[track_caller]
fn ask(desk: &Desk, arguments: &str) -> Value {
    let Finished { code, out, err } = desk.attempt(&format!("{arguments} --json"));
    let document: Value = serde_json::from_str(&out).unwrap_or_else(|cause| panic!("{arguments}: {cause}\n{out}{err}"));
    assert_eq!((&document["exit_code"], &*err), (&json!(code), ""), "{arguments}");
    assert_eq!(list(&document["errors"]).is_empty(), code != 2, "{arguments}");
    document
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

/// The shapes in the manual. Each row of one is its keys, if it has any, and their type.
struct Manual {
    shapes: BTreeMap<String, Vec<(Vec<String>, String)>>,
    /// The shapes and keys that have been seen with a value.
    seen: BTreeSet<(String, String)>,
}

fn linked(kind: &str) -> Option<&str> {
    kind.split_once("](#")?.1.split(')').next()
}

impl Manual {
    fn read() -> Manual {
        let text = std::fs::read_to_string(root().join("docs/json.md")).unwrap().replace('\r', "");
        let shapes = text.split("\n### ").skip(1).map(|section| {
            let rows = section.lines().filter(|line| line.starts_with('|')).skip(2).map(|row| {
                let cells = row.split('|').map(str::trim).collect_vec();
                (cells[1].split('`').skip(1).step_by(2).map(String::from).collect(), cells[2].to_owned())
            });
            (section.lines().next().unwrap().replace(' ', "-"), rows.collect())
        });
        Manual { shapes: shapes.collect(), seen: BTreeSet::new() }
    }

    /// Each key with the shape that lists it and its type. A row with no keys takes in those of another shape.
    fn keys(&self, shape: &str) -> Vec<(String, String, String)> {
        let of_row = |(keys, kind): &(Vec<String>, String)| match &keys[..] {
            [] => self.keys(linked(kind).unwrap()),
            keys => keys.iter().map(|key| (shape.to_owned(), key.clone(), kind.clone())).collect(),
        };
        self.shapes.get(shape).unwrap_or_else(|| panic!("the manual has no {shape}")).iter().flat_map(of_row).collect()
    }

    fn hold(&mut self, value: &Value, kind: &str, path: &str) {
        if let Some(kind) = kind.strip_prefix("list of ") {
            return list(value).iter().filter(|it| !it.is_null()).for_each(|item| self.hold(item, kind, path));
        }
        let Some(shape) = linked(kind) else {
            let is_right = match kind {
                "number" => value.is_number(),
                "text" => value.is_string(),
                "boolean" => value.is_boolean(),
                _ => kind == "object" && value.is_object(),
            };
            return assert!(is_right, "{path} is {value}, not {kind}");
        };
        let (keys, object) = (self.keys(shape), value.as_object().unwrap_or_else(|| panic!("{path} is {value}")));
        assert_eq!(object.keys().sorted().collect_vec(), keys.iter().map(|it| &it.1).sorted().collect_vec(), "{path}");
        for (shape, key, kind) in keys.into_iter().filter(|(_, key, _)| !object[key].is_null()) {
            self.hold(&object[&key], &kind, &format!("{path}.{key}"));
            self.seen.insert((shape, key));
        }
    }
}

#[test]
fn every_command_gives_the_keys_in_the_manual_and_no_others() {
    let (desk, mut manual) = (desk(), Manual::read());
    for arguments in [
        "run odd.toml --runs 512",
        "compare my.toml --runs 100",
        "sweep my.toml turns=2,3 recovery.loser=40%,60% --runs 512",
        "tune my.toml turns=2..4 --target battles=3 --runs 512",
        "sensitivity my.toml --set values.d=1 --set battle.roll=1d6+floor(6/(d-2)) --against generous --runs 512",
        "policies my.toml --runs 512",
        "report my.toml --runs 2000 --set turns=4",
        "trace my.toml --best --against generous --runs 512",
        "trace even.toml --against generous --follow blue",
        "check my.toml",
        "check italy-1809 --set turns=3 --runs 1",
        "fit even.toml games.csv --runs 512",
        "new copy.toml",
        "list",
        "completions bash",
        "run my.toml --set recovery.looser=1",
    ] {
        let (document, command) = (ask(&desk, arguments), arguments.split(' ').next().unwrap());
        assert_eq!(document["command"], command);
        manual.hold(&document, "[](#document)", arguments);
        if !arguments.contains("looser") {
            manual.hold(
                &document["result"],
                &format!("[](#{command})"),
                &format!("{arguments} {}", document["errors"]),
            );
        }
    }
    let listed = manual.shapes.keys().flat_map(|shape| manual.keys(shape)).map(|(shape, key, _)| (shape, key));
    assert_eq!(listed.filter(|key| !manual.seen.contains(key)).collect_vec(), [], "these were never given a value");
    assert_eq!(ask(&desk, "schema")["result"], serde_json::from_str::<Value>(&desk.run("schema")).unwrap());
    assert_says(ask(&desk, "run --help")["result"]["text"].as_str().unwrap(), "--json");
}

#[test]
fn errors_and_warnings_are_those_of_the_terminal_with_the_same_exit_code() {
    let desk = desk();
    std::fs::write(desk.path("bad.toml"), "extends = 'even.toml'\n\nrecovery.looser = '5%'").unwrap();
    for arguments in ["run bad.toml", "run none.toml", "run odd.toml --runs 9", "sweep my.toml", "new my.toml"] {
        let (document, plain) = (ask(&desk, arguments), desk.attempt(arguments));
        let found = list(&document["errors"]).iter().chain(list(&document["warnings"]));
        let texts = found.map(|found| found["text"].as_str().unwrap()).join("\n\n");
        assert_eq!((&document["exit_code"], texts + "\n"), (&json!(plain.code), plain.err), "{arguments}");
    }
    let slip = &ask(&desk, "run bad.toml")["errors"][0];
    let place = ["file", "line", "column", "span", "mend"].map(|key| &slip[key]);
    assert_eq!(json!(place), json!(["bad.toml", 3, 10, [32, 38], "did you mean `loser`?"]));
    for short in ["check my.toml", "tune even.toml turns=2..3 --target battles=9 --runs 99"] {
        assert_eq!(ask(&desk, short)["exit_code"], 1, "{short}");
    }
}

#[test]
fn bad_arguments_are_answered_in_json_too() {
    let desk = desk();
    for (arguments, fault) in
        [("run", "<SCENARIO>"), ("run my.toml --runs x", "whole number"), ("rnu", "rnu"), ("", "")]
    {
        let document = ask(&desk, arguments);
        assert_eq!((&document["exit_code"], &document["result"]), (&json!(2), &Value::Null), "{arguments}");
        assert_says(document["errors"][0]["message"].as_str().unwrap(), fault);
    }
    assert_eq!(desk.run("--json list"), desk.run("list --json"));
}

/// The values at some keys, each spelled as in a CSV file. A key may lead through objects and lists with `/`.
fn cells(value: &Value, keys: &str) -> Vec<String> {
    let cell = |key: &str| match value.pointer(&format!("/{key}")).unwrap_or(&Value::Null) {
        Value::Null => if key == "side" { "all" } else { "" }.to_owned(),
        Value::Number(number) => number.as_f64().unwrap().to_string(),
        other => other.as_str().unwrap().to_owned(),
    };
    keys.split(' ').map(cell).collect()
}

/// One row for each entry of a list: `first`, and then its cells.
fn rows(first: &[String], entries: &Value, keys: &str) -> Vec<Vec<String>> {
    list(entries).iter().map(|entry| [first, &cells(entry, keys)].concat()).collect()
}

const ESTIMATE: &str = "estimate low high";
const FIGURE: &str = "side metric estimate low high";

#[test]
fn the_figures_are_those_of_the_csv_files() {
    let desk = desk();
    let result = |command: &str, arguments: &str| {
        let document = ask(&desk, &format!("{command} {arguments} --runs 700 --out {command}"));
        assert!(list(&document["files"]).iter().all(|file| desk.path(file.as_str().unwrap()).is_file()));
        assert_eq!(list(&document["files"]).len() + 1, desk.path(command).read_dir().unwrap().count());
        document["result"].clone()
    };
    let same = |file: &str, columns: &str, given: Vec<Vec<String>>| {
        let written = desk.rows(file).into_iter().map(|row| columns.split(' ').map(|it| row[it].clone()).collect_vec());
        assert!(!given.is_empty(), "{file}");
        assert_eq!(given.into_iter().sorted().collect_vec(), written.sorted().collect_vec(), "{file}");
    };
    let within = |outer: &[Value], first: &str, inner: &str, keys: &str| {
        outer.iter().flat_map(|one| rows(&cells(one, first), &one[inner], keys)).collect_vec()
    };

    let run = result("run", "my.toml");
    same("run/summary.csv", FIGURE, rows(&[], &run["figures"], FIGURE));
    let verdicts = rows(&[], &run["verdicts"], "question answer figure/estimate");
    same("run/verdicts.csv", "question answer estimate", verdicts);
    same(
        "run/outcomes.csv",
        "side metric value runs",
        within(list(&run["outcomes"]), "side metric", "counts", "value runs"),
    );
    let (hits, others): (Vec<_>, Vec<_>) = list(&run["curves"]).iter().cloned().partition(|it| it["metric"] == "hits");
    for (file, curves) in [("run/attrition.csv", hits), ("run/curves.csv", others)] {
        let points = within(&curves, "side", "points", "turn estimate low high percentiles/0 percentiles/4");
        same(file, "side turn mean low high p05 p95", points);
    }

    let compared = result("compare", "my.toml");
    let differences =
        within(list(&compared["variants"]), "scenario/variant", "differences", &format!("{FIGURE} margin"));
    same("compare/differences.csv", "variant side metric difference low high margin", differences);

    let swept = result("sweep", "my.toml turns=2,3 recovery.loser=40%,60%");
    let points = list(&swept["measures"]).iter().flat_map(|measure| {
        let at_each = list(&swept["points"]).iter().zip(list(&measure["estimates"]));
        at_each
            .map(|(point, seen)| [cells(point, "0 1"), cells(measure, "side metric"), cells(seen, ESTIMATE)].concat())
    });
    same("sweep/sweep.csv", &format!("turns recovery.loser {FIGURE}"), points.collect());

    let tuned = result("tune", "even.toml turns=2..4 --target battles=3");
    let candidates = rows(&cells(&tuned, "reach"), &tuned["candidates"], "value confirmed/estimate confirmed/low");
    same("tune/tune.csv", "target turns estimate low", candidates);

    let study = result("sensitivity", "my.toml --against generous --measure blue.final_hits");
    let world = "settings/0/value estimates/0/estimate estimates/0/low differences/0/estimate";
    same("sensitivity/worlds.csv", "recovery.loser estimate low difference", rows(&[], &study["worlds"], world));
    let mut alone = within(list(&study["alone"]), "kind", "worlds", world);
    alone.push([vec!["as written".into()], cells(&study["as_written"], world)].concat());
    same("sensitivity/sensitivity.csv", "kind value estimate low difference", alone);

    let tournament = result("policies", "my.toml");
    let pairings = list(&tournament["seats"]).iter().map(|seat| list(&seat["pairings"]));
    let figures = pairings.flat_map(|pairings| within(pairings, "policy against", "figures", FIGURE));
    same("policies/policies.csv", &format!("policy against {FIGURE}"), figures.collect());

    let fit = result("fit", "even.toml games.csv");
    let odds = rows(&[], &fit["odds"], "event side ratio_up_to games played/estimate played/low fitted");
    same("fit/fit-odds.csv", "event side ratio_up_to games played low fitted", odds);
    let losses =
        ["played", "fitted"].map(|it| rows(&[it.into()], &fit["losses"], &format!("result {ESTIMATE} {it}/2")));
    same("fit/fit-losses.csv", "source result mean low high p50", losses.concat());

    let report = result("report", "even.toml --set turns=3");
    let all = [&[report["results"].clone()], list(&report["comparison"]["variants"])].concat();
    same("report/summary.csv", &format!("variant {FIGURE}"), within(&all, "scenario/variant", "figures", FIGURE));
}
