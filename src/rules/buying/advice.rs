//! What a report makes of buying: where the money goes, whether it piles up, and whether the cap does anything.

use super::Buying;
use crate::army::RuleMeasure;
use crate::prose::{percent, thousands};
use crate::rulebook::{Concern, Judgement, Lever, Outcome, SideFigure, SideSummary};

const fn figure(name: &'static str) -> RuleMeasure {
    RuleMeasure { rule: "buying", name }
}

pub const SPENT: RuleMeasure = figure("spent");
pub const SPENT_ON_REPAIRS: RuleMeasure = figure("spent_on_repairs");
pub const HITS_REPAIRED: RuleMeasure = figure("hits_repaired");
pub const UNITS_BOUGHT: RuleMeasure = figure("units_bought");
pub const BOUGHT: RuleMeasure = figure("bought");
pub const WORTH: RuleMeasure = figure("worth");
pub const UNSPENT: RuleMeasure = figure("unspent");
pub const CAP_BINDS: RuleMeasure = figure("cap_binds");

const MOST_UNSPENT: f64 = 1.0 / 3.0;
/// A cap that binds less often than the first does nothing, and one that binds more often than the last does everything.
const CAP_MATTERS: [f64; 2] = [0.01, 0.95];

pub const GLOSSARY: &[(&str, &str)] = &[
    ("Worth of an army", "What its units cost, however worn they are."),
    (
        "Money never spent",
        "What is left after a side's last chance to buy, beyond what it chose to keep, as a share of that and all that \
         it spent. Over a third is a finding.",
    ),
    (
        "Cut short by the cap",
        "A side stops buying though there is a unit that it wants, can pay for and may otherwise have. It is a finding \
         if that happens at under 1% of its chances to buy, or at over 95%.",
    ),
];

pub fn judge(figure: SideFigure) -> Option<Judgement> {
    let (side, share) = (&figure.side.title, percent(figure.value));
    if figure.id.subject_of(UNSPENT).is_some() {
        let piles_up = format!("{side} has more money than it can use");
        return Some(Judgement {
            caption: "of the money is never spent".into(),
            explanation: "More of it is then no reward, and less no hardship. It should be a third or less.".into(),
            in_short: "money piles up".into(),
            as_found: Some(format!("{share} of the money is never spent")),
            remark: Some(format!("{piles_up}: {share} of it is never spent.")),
            ..figure.within([0.0, MOST_UNSPENT], "The money gets spent", piles_up)
        });
    }
    let (fault, explanation) = if figure.value < 0.5 {
        ("hardly ever", "The campaign would play much the same without it.")
    } else {
        ("nearly always", "So the cap decides how large the army is, and its money has little say.")
    };
    let fault = format!("The cap {fault} holds {side} back");
    (*figure.id == CAP_BINDS.id()).then(|| Judgement {
        gravity: 10.0,
        caption: "of its chances to buy are cut short by the cap".into(),
        explanation: explanation.into(),
        in_short: "the cap never binds, or always does".into(),
        as_found: Some(format!("the cap cuts short {share} of the chances to buy")),
        remark: Some(format!("{fault}: it cuts short {share} of the chances to buy.")),
        ..figure.within(CAP_MATTERS, "The cap and the money both matter", fault.clone())
    })
}

/// `purse` is the subject of a finding about money that is never spent.
pub fn levers(rule: &Buying, concern: Concern, purse: Option<&str>) -> Vec<Lever> {
    let keys: &[&str] = match (concern, purse) {
        (Concern::Rule("buying"), Some(_)) => &["income", "cap", "most_units", "repair"],
        (Concern::Rule("buying"), None) => &["cap", "income"],
        _ if concern.is_about_wear() => &["income", "repair", "cap"],
        _ => &[],
    };
    let settings =
        [("income", &rule.income), ("cap", &rule.cap), ("most_units", &rule.most_units), ("repair", &rule.repair)];
    let is_written = |key: &&&str| settings.iter().any(|(own, setting)| own == *key && setting.is_some());
    keys.iter().filter(is_written).map(|&key| Lever::number(key)).collect()
}

pub fn in_words(setting: &str) -> Option<String> {
    let words = match setting {
        "income" => "the money drawn each turn",
        "cap" => "the cap on an army's worth",
        "most_units" => "the most units that a side may have",
        "repair" => "the price of a hit's repair",
        _ => return None,
    };
    Some(words.into())
}

/// Where the money goes, as a mean over the players.
pub fn remarks(results: &dyn Outcome) -> Vec<String> {
    let players = results.players();
    let mean = |figure: RuleMeasure| {
        let of_side = |side: &SideSummary| results.value(side, &figure.id()).unwrap_or_default();
        players.iter().map(of_side).sum::<f64>() / players.len() as f64
    };
    let who = if let [only] = &players[..] { only.title.as_str() } else { "an army" };
    let (spent, repairs, whole) = (mean(SPENT), mean(SPENT_ON_REPAIRS), |money: f64| thousands(money.round() as u64));
    let units = Some(format!("{:.1} new units", mean(UNITS_BOUGHT))).filter(|_| mean(UNITS_BOUGHT) > 0.0);
    vec![match units {
        None if spent == 0.0 => "No player spends any money.".into(),
        None => format!("On average {who} spends {}, all of it on repairs.", whole(spent)),
        Some(units) if repairs == 0.0 => format!("On average {who} spends {} on {units}.", whole(spent)),
        Some(units) => {
            format!("On average {who} spends {} on {units} and {} on repairs.", whole(spent - repairs), whole(repairs))
        }
    }]
}
