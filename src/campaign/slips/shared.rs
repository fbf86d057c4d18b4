//! What belongs to the whole campaign, written as if it were one side's.

use crate::campaign::file::Setup;
use crate::source::{Diagnostic, Document, Node, Problems, Spanned};

pub fn find(document: &Document, setup: &Setup, problems: &mut Problems) {
    fn entries(node: Option<&Node>) -> impl Iterator<Item = (Spanned<&str>, &Node)> {
        node.and_then(Node::as_table).into_iter().flat_map(|table| table.iter())
    }
    let is_shared = |name: &str| {
        let rules = setup.rules.iter().filter_map(|rules| rules.house_rules.get(name)?.settings.as_ref());
        { rules }.any(|rule| rule.block.is_for_the_campaign())
    };
    for (side, own) in entries(document.get("sides")) {
        for (name, _) in entries(own.get("tracks").and_then(|tracks| tracks.get("campaign"))) {
            let error = Diagnostic::error(format!("`campaign.{name}` is the whole campaign's, not one side's"));
            problems.push(error.at(name.span).mend(format!("write it at the top, as `tracks.campaign.{name}`")));
        }
        for (name, _) in entries(own.get("house_rules")).filter(|(name, _)| is_shared(name)) {
            let error = Diagnostic::error(format!("the house rule `{name}` is the whole campaign's, not one side's"));
            problems.push(error.at(name.span).mend(format!("write all of it at the top, as [house_rules.{name}]")));
        }
        if side.value == "campaign" && !setup.rules[0].tracks.campaign.is_empty() {
            let error = Diagnostic::error("a side cannot be called `campaign` when the campaign has tracks");
            problems.push(error.at(side.span).mend("choose another name; `title` can still show it as Campaign"));
        }
    }
}
