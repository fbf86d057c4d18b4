//! The tutorial, followed to the letter.

use crate::binary::{Desk, assert_says};

/// Each `sh` block is run, each `toml` block is added to the reader's file, and each paragraph of a `text` block must
/// be in what the last command printed.
#[test]
fn the_tutorial_works_as_written() {
    let (desk, mut printed) = (Desk::with(&[]), String::new());
    let unwrapped = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let page = include_str!("../../docs/tutorial.md").replace('\r', "");
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", commands) => {
                commands.lines().for_each(|line| printed = desk.run(line.strip_prefix("musterroll ").unwrap()));
            }
            ("toml", more) => std::fs::write(desk.path("border.toml"), desk.read("border.toml") + "\n" + more).unwrap(),
            ("text", shown) => shown.split("\n\n").for_each(|part| assert_says(&unwrapped(&printed), &unwrapped(part))),
            (kind, _) => panic!("a block of `{kind}` would go untested"),
        }
    }
    assert!(!printed.is_empty());
}
