//! The model's league as a scenario file, with measures that show each pairing, and the comparison of the two.

use itertools::Itertools;
use musterroll::Results;

use super::luck::Truth;
use super::model::{Battle, Campaign, League, Schedule};
use super::{BLOODLESS, figure, play};

/// What each side keeps note of. `seen` adds up `enemy.id` on byes too, and `slips` what must never happen.
const NOTES: &str = r#"
tracks.side = { id = 0, camp = 0, falls = 0, stood = 0, met = 0, seen = 0 }
house_rules.table = { at = "turn_start", do = ["set(side.stood, side.rank)", "set(side.met, 0)"] }
house_rules.meet = { at = "before_battle", do = ["set(side.met, enemy.id)"] }
house_rules.look = { at = "turn_end", do = ["change(side.seen, enemy.id)"] }
measures.byes = "side.byes"
measures.drawn = "side.draws"
measures.allies_met = { at = "after_battle", value = "enemy.camp == side.camp" }
measures.slips = { at = "after_battle", value = "enemy.met != side.id or enemy.id == side.id or enemy.attacks == side.attacks or side.battles + side.byes > turn" }
"#;

/// A measure that is added up after each battle: its name, its formula, and the model's figure.
type Tally = (String, String, Box<dyn Fn(&Battle) -> f64>);

fn name(side: usize) -> String {
    format!("s{}", side + 1)
}

impl League {
    fn tallies(&self) -> Vec<Tally> {
        let mut all: Vec<Tally> =
            vec![("playoff_battles".into(), "battle.playoff".into(), Box::new(|battle| battle.playoff.into()))];
        for turn in 1..=self.turns.end() + self.playoffs.map_or(0, |seeds| seeds.ilog2() as usize) {
            let mut add = |name: &str, formula: &str, read: Box<dyn Fn(&Battle) -> f64>| {
                let formula = format!("if turn == {turn} then {formula} else 0");
                let read = move |battle: &Battle| if battle.turn == turn { read(battle) } else { 0.0 };
                all.push((format!("turn_{turn}_{name}"), formula, Box::new(read)));
            };
            add("enemy", "enemy.id", Box::new(|battle| battle.enemy as f64 + 1.0));
            add("rank", "side.stood", Box::new(|battle| battle.rank as f64));
            add("attacks", "(if side.attacks then 1 else 0)", Box::new(|battle| battle.attacks));
            for enemy in (0..self.listing.len()).filter(|_| self.listing.len() <= 8 && turn <= 4) {
                let formula = format!("(if enemy.id == {} then 1 else 0)", enemy + 1);
                add(
                    &format!("meets_{}", name(enemy)),
                    &formula,
                    Box::new(move |battle| (battle.enemy == enemy).into()),
                );
            }
        }
        all
    }

    pub fn written(&self) -> String {
        let mut lines = vec![BLOODLESS.to_string(), NOTES.to_string()];
        lines.push(match (self.turns.clone().count(), self.turns.start()) {
            (1, turns) => format!("turns = {turns}"),
            (faces, least) => format!("turns = 'd{faces} + {least} - 1'"),
        });
        lines.push(match &self.schedule {
            Schedule::Listed(turns) => {
                let pairs = |pairs: &Vec<_>| pairs.iter().map(|&(a, b)| [name(a), name(b)]).collect_vec();
                format!("schedule = {:?}", turns.iter().map(pairs).collect_vec())
            }
            Schedule::Random => "schedule = 'random'".into(),
            Schedule::Swiss => "schedule = 'swiss'".into(),
            Schedule::Challenge(initiative, opponent) => {
                format!(
                    "schedule = 'challenge'\ninitiative = '{}'\npolicies.own.opponent = '{}'",
                    initiative.0, opponent.0
                )
            }
        });
        lines.extend(self.playoffs.map(|seeds| format!("playoffs = {seeds}")));
        let die = if self.faces > 1 { format!(" + d{}", self.faces) } else { String::new() };
        lines.push(format!("battle.roll = '{}{die}'\nvictory.points = {}", self.roll.0, self.points.0));
        let doomed = format!("side.defeats >= {} or turn == side.falls", self.lives);
        lines.push(format!(
            "house_rules.fall = {{ at = 'turn_end', each = 'unit', when = '{doomed}', do = ['remove()'] }}"
        ));
        for &side in &self.listing {
            let falls = self.falls.iter().find(|fall| fall.0 == side).map_or(0, |fall| fall.1);
            let mut keys = vec![
                "units = [{ troops = 'line' }]".to_string(),
                format!("tracks.side = {{ id = {}, camp = {}, falls = {falls} }}", side + 1, self.camp(side)),
            ];
            keys.extend(self.team(side).map(|letter| format!("team = '{}'", team_name(letter))));
            keys.extend(matches!(self.schedule, Schedule::Challenge(..)).then(|| "policy = 'own'".into()));
            lines.push(format!("sides.{} = {{ {} }}", name(side), keys.join(", ")));
        }
        for (name, formula, _) in self.tallies() {
            lines.push(format!("measures.{name} = {{ at = 'after_battle', value = '{formula}' }}"));
        }
        lines.join("\n")
    }

    /// Holds the engine to the model in every turn's pairs, ranks and attackers, every record, and the result.
    #[track_caller]
    pub fn assert_played_by_the_rules(&self) -> Results {
        let truth = Truth::of(|luck| self.play(luck));
        let results = play(&self.written(), if truth.is_certain() { 3 } else { 6_000 });
        let mut faults = Vec::new();
        let mut check = |name: String, read: &dyn Fn(&Campaign) -> f64| {
            faults.extend(
                truth.objection(figure(&results, &name), results.runs, read).map(|how| format!("{name} is {how}")),
            );
        };
        check("turns_played".into(), &|campaign| campaign.turn as f64);
        let (tallies, listed) = (self.tallies(), matches!(self.schedule, Schedule::Listed(_)));
        for side in 0..self.listing.len() {
            let own = |measure: &str| format!("{}.{measure}", name(side));
            let total = |campaign: &Campaign, read: &dyn Fn(&Battle) -> f64| {
                campaign.sides[side].battles.iter().map(read).sum()
            };
            for (measure, _, read) in &tallies {
                let diced =
                    measure.ends_with("attacks") && truth.mean(|campaign| total(campaign, &|b| read(b).fract())) > 0.0;
                // The model does not dice for the attacker, so its figure has less spread than the engine's.
                if diced {
                    let gap = figure(&results, &own(measure)) - truth.mean(|campaign| total(campaign, read));
                    assert!(gap.abs() < 2.8 / (results.runs as f64).sqrt(), "{} is out by {gap}", own(measure));
                } else {
                    check(own(measure), &|campaign| total(campaign, read));
                }
            }
            check(own("battles_won"), &|campaign| campaign.sides[side].wins as f64);
            check(own("drawn"), &|campaign| campaign.sides[side].draws as f64);
            check(own("battles_fought"), &|campaign| campaign.sides[side].battles.len() as f64);
            check(own("byes"), &|campaign| campaign.sides[side].byes as f64);
            check(own("eliminated"), &|campaign| campaign.sides[side].eliminated.into());
            let camp = self.camp(side);
            let placed = |campaign: &Campaign| f64::from(campaign.first.contains(&camp));
            for who in [name(side)].into_iter().chain(self.team(side).map(team_name)) {
                check(format!("{who}.win"), &|campaign| placed(campaign) * f64::from(campaign.first.len() == 1));
                check(format!("{who}.draw"), &|campaign| placed(campaign) * f64::from(campaign.first.len() > 1));
            }
            let who = self.team(side).map_or(name(side), team_name);
            check(format!("{who}.win_share"), &|campaign| placed(campaign) / campaign.first.len() as f64);
            assert_eq!(figure(&results, &own("slips")), 0.0, "{}", self.written());
            if listed {
                check(own("allies_met"), &|campaign| {
                    total(campaign, &|battle| (self.camp(battle.enemy) == camp).into())
                });
            } else {
                check(own("track.seen"), &|campaign| total(campaign, &|battle| battle.enemy as f64 + 1.0));
                assert_eq!(figure(&results, &own("allies_met")), 0.0, "{}", self.written());
            }
        }
        let rules = self.written();
        let rules = rules.lines().filter(|line| !line.starts_with("measures.")).join("\n");
        assert!(faults.is_empty(), "{} faults:\n{}\nin{rules}", faults.len(), faults.iter().take(12).join("\n"));
        results
    }

    /// The same, for a league that is meant to have no luck in it, so that every figure must be exact.
    #[track_caller]
    pub fn assert_played_exactly(&self) {
        assert!(Truth::of(|luck| self.play(luck)).is_certain(), "there is luck in{}", self.written());
        self.assert_played_by_the_rules();
    }
}

fn team_name(letter: char) -> String {
    format!("team_{letter}")
}
