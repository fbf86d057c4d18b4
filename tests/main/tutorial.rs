//! The tutorial, followed to the letter.

use itertools::Itertools;

use crate::binary::Desk;

/// How far luck may move a figure that the tutorial quotes, when a new version rolls other dice.
const LUCK: f64 = 1.5;

fn quotes(printed: &str, shown: &str) -> bool {
    let figure = |word: &str| word.trim_end_matches(['%', ',', '.', ';']).parse::<f64>().ok();
    let agrees = |(a, b): (&&str, &&str)| match (figure(a), figure(b)) {
        (Some(a), Some(b)) => (a - b).abs() <= LUCK,
        _ => a == b,
    };
    let [printed, shown] = [printed, shown].map(|text| text.split_whitespace().collect_vec());
    printed.windows(shown.len()).any(|words| words.iter().zip(&shown).all(agrees))
}

/// Each `sh` block is run, each `toml` block is added to the reader's file, and each paragraph of a `text` block must
/// be in what the last command printed.
#[test]
fn the_tutorial_works_as_written() {
    let (desk, mut printed) = (Desk::with(&[]), String::new());
    let page = include_str!("../../docs/tutorial.md").replace('\r', "");
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", commands) => {
                commands.lines().for_each(|line| printed = desk.run(line.strip_prefix("musterroll ").unwrap()));
            }
            ("toml", more) => std::fs::write(desk.path("border.toml"), desk.read("border.toml") + "\n" + more).unwrap(),
            ("text", shown) => {
                shown.split("\n\n").for_each(|part| assert!(quotes(&printed, part), "{part}\n\n{printed}"))
            }
            (kind, _) => panic!("a block of `{kind}` would go untested"),
        }
    }
    assert!(!printed.is_empty());
}
