//! `players = 14`: one table under `[sides]` that stands for several sides, which are all alike but for any that has a
//! table of its own.

use super::outline::SideFile;
use crate::army::{MOST_SIDES, Values};
use crate::prose::title_of;
use crate::source::{Diagnostic, Named, Node, Problems, Read, Spanned, join_key};

/// One side, as the file gives it.
pub struct Entrant {
    pub name: Spanned<String>,
    pub file: SideFile,
    pub title: String,
    /// The keys of the tables under `sides` that describe it. Each is laid over the one before.
    pub tables: Vec<String>,
    /// Those tables as one.
    pub node: Node,
}

/// The side with `players` and the number, if a name is that of one of its players.
pub fn player_of<'a>(sides: &Node, name: &'a str) -> Option<(&'a str, usize)> {
    let (group, number) = name.rsplit_once('_')?;
    let number = number.parse().ok().filter(|parsed: &usize| parsed.to_string() == number)?;
    sides.get(group)?.get("players").map(|_| (group, number))
}

/// The scenario without the tables that only change one of a side's players, which are not whole by themselves.
pub fn without_changes_to_players(root: &Node) -> Node {
    let (mut root, Some(sides)) = (root.clone(), root.get("sides")) else { return root.clone() };
    if let Some(table) = root.as_table_mut().and_then(|root| root.get_mut("sides")?.as_table_mut()) {
        sides
            .entries()
            .filter(|(name, _)| player_of(sides, name).is_some())
            .for_each(|(name, _)| _ = table.remove(&name));
    }
    root
}

/// Every side. `written` is the node that `sides` was read from.
pub fn entrants(
    sides: &Spanned<Named<SideFile>>,
    written: &Node,
    values: &Values,
    problems: &mut Problems,
) -> Option<Vec<Entrant>> {
    let count = |side: &SideFile| match &side.army.players {
        Some(players) => values.try_fixed(players, "players", 1..=MOST_SIDES as i64).map(Some),
        None => Some(None),
    };
    let counts = sides.iter().map(|(_, side)| count(side)).collect::<Option<Vec<_>>>()?;
    let total = counts.iter().map(|count| count.unwrap_or(1)).sum::<i64>();
    if !(2..=MOST_SIDES as i64).contains(&total) {
        let error = Diagnostic::error(format!("a campaign needs 2 to {MOST_SIDES} sides, and this has {total}"));
        problems.push(match sides.iter().find_map(|(_, side)| side.army.players.as_ref()) {
            Some(players) => error.at(players.span).mend("each of the `players` counts as a side"),
            None => error.at(sides.span).mend("give each a table, such as [sides.blue]"),
        });
        return None;
    }
    for (name, (group, number)) in
        written.entries().filter_map(|(name, _)| Some((name, player_of(written, name.value)?)))
    {
        let count = sides.position(group).and_then(|place| counts[place]).unwrap_or_default() as usize;
        if !(1..=count).contains(&number) {
            let error = Diagnostic::error(format!(
                "there is no `{name}`, as the players of `{group}` are numbered 1 to {count}"
            ));
            problems.push(error.at(name.span).mend("change its number, or give it a name of another kind"));
        }
    }
    let mut all = Vec::new();
    for ((name, file), count) in sides.iter().zip(counts) {
        let title = file.army.title.clone().unwrap_or_else(|| title_of(name));
        let side = Entrant {
            name: name.clone(),
            file: file.clone(),
            title,
            tables: vec![name.to_string()],
            node: written.get(name)?.clone(),
        };
        match count {
            Some(count) => all.extend((1..=count).map(|number| side.player(number, written, problems))),
            None => all.push(Some(side)),
        }
    }
    all.into_iter().collect()
}

impl Entrant {
    fn player(&self, number: i64, sides: &Node, problems: &mut Problems) -> Option<Entrant> {
        let (value, title) = (format!("{}_{number}", self.name), format!("{} {number}", self.title));
        let Some((key, own)) = sides.entries().find(|(key, _)| key.value == value) else {
            let name = Spanned { value, span: self.name.span };
            return Some(Entrant {
                name,
                title,
                file: self.file.clone(),
                tables: self.tables.clone(),
                node: self.node.clone(),
            });
        };
        if let Some(players) = own.get("players") {
            let error = Diagnostic::error(format!("`{key}` is one player, and cannot have `players` of its own"));
            problems.push(error.at(players.span).mend(format!("set `sides.{}.players`", self.name)));
        }
        let node = self.node.under(own);
        let file = SideFile::read(&node, &join_key("sides", &value), problems)?;
        let title = own.get("title").and(file.army.title.clone()).unwrap_or(title);
        Some(Entrant {
            tables: vec![self.name.to_string(), value.clone()],
            name: Spanned { value, span: key.span },
            file,
            title,
            node,
        })
    }
}
