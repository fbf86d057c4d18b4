//! What follows from the list of rules: a module for each, a side's settings for them all, and their states.

macro_rules! rules {
    ($($(#[$only:meta])? $key:ident::$rule:ident),* $(,)?) => {
        use $crate::army::{Decision, Label, Side, Values, View, is_played};
        use $crate::program::{Int, Mode, mode};
        use $crate::rulebook::{Outset, Rule};
        use $crate::source::{Diagnostic, Node, Problems, Read, SectionReader, SectionSchema, Spanned, Switch};

        $($(#[$only])? pub mod $key;)*

        /// A rule that is in the list.
        pub trait ListedRule: Rule + Sized + 'static {
            fn of(rules: &Rulebook) -> &Switch<Self>;

            /// `None` if the side does not play it.
            fn state<'s, 'a>(in_play: &'s RulesInPlay<'a>) -> Option<&'s Self::State<'a>>;
        }

        /// One side's settings for each rule in the list.
        #[derive(Clone, Debug)]
        pub struct Rulebook {
            $($(#[$only])? pub $key: Switch<$key::$rule>,)*
        }

        /// Those that the side plays, each with what it keeps track of.
        pub struct RulesInPlay<'a> {
            $($(#[$only])? pub $key: Option<<$key::$rule as Rule>::State<'a>>,)*
        }

        $($(#[$only])? impl ListedRule for $key::$rule {
            fn of(rules: &Rulebook) -> &Switch<Self> {
                &rules.$key
            }

            fn state<'s, 'a>(in_play: &'s RulesInPlay<'a>) -> Option<&'s Self::State<'a>> {
                in_play.$key.as_ref()
            }
        })*

        impl Read for Rulebook {
            fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<Rulebook> {
                let mut section = SectionReader::open(node, path, Self::KEYS, problems)?;
                $($(#[$only])? let $key = section.field(stringify!($key), None);)*
                section.close();
                Some(Rulebook { $($(#[$only])? $key: $key?,)* })
            }

            fn schema() -> serde_json::Value {
                let schema = SectionSchema::default();
                $($(#[$only])? let schema = schema.field::<Switch<$key::$rule>>(stringify!($key), &[], None);)*
                schema.finish(&[])
            }
        }

        impl Rulebook {
            pub const KEYS: &[&str] = &[$($(#[$only])? stringify!($key)),*];

            pub fn decisions() -> Vec<Decision> {
                [$($(#[$only])? $key::$rule::decisions()),*].concat()
            }

            /// Those of the rules that the side has settings for.
            pub fn own_decisions(&self) -> Vec<Decision> {
                let asked = [$($(#[$only])? self.$key.settings.as_ref().map(|_| $key::$rule::decisions())),*];
                asked.into_iter().flatten().flatten().copied().collect()
            }

            /// The dotted keys of the tables whose own keys are the designer's names.
            pub fn named_tables() -> Vec<String> {
                let tables = Self::KEYS.iter().zip([$($(#[$only])? $key::$rule::named_tables()),*]);
                tables.flat_map(|(key, tables)| tables.iter().map(move |table| format!("{key}.{table}"))).collect()
            }

            /// Each rule that the side has settings for: its key, the rule, and whether it is switched on.
            pub fn written(&self) -> impl Iterator<Item = (&'static str, &dyn Rule, bool)> {
                let rules = [$($(#[$only])? self.$key.settings.as_ref().map(|rule| (rule as &dyn Rule, self.$key.enabled))),*];
                Self::KEYS.iter().zip(rules).filter_map(|(&key, rule)| rule.map(|(rule, is_on)| (key, rule, is_on)))
            }

            /// Each rule that is switched on, with its key.
            pub fn played(&self) -> impl Iterator<Item = (&'static str, &dyn Rule)> {
                self.written().filter_map(|(key, rule, is_on)| is_on.then_some((key, rule)))
            }

            /// Each that is written into the program in hand. One that is switched off is still inspected.
            pub fn in_program(&self) -> impl Iterator<Item = &dyn Rule> {
                self.written().filter_map(|(_, rule, is_on)| (is_on || mode() == Mode::Inspecting).then_some(rule))
            }

            pub fn check_sides(sides: &[(&Spanned<String>, &Rulebook)]) -> Vec<Diagnostic> {
                let mut found = Vec::new();
                $($(#[$only])? found.extend(
                    $key::$rule::check_sides(&sides.iter().map(|&(name, rules)| (name, &rules.$key)).collect::<Vec<_>>())
                );)*
                found
            }

            pub fn declare<'a>(&'a self, side: &mut Side, enemy: &Rulebook, turns: i64, values: &Values) -> RulesInPlay<'a> {
                RulesInPlay {$($(#[$only])? $key: self.$key.settings.as_ref().and_then(|rule| {
                    let (enemy, is_played) = (enemy.$key.settings.as_ref().unwrap_or(rule), is_played(&self.$key));
                    Some(rule.declare(side, Outset { turns, values, enemy, is_played })).filter(|_| is_played)
                }),)*}
            }
        }

        impl RulesInPlay<'_> {
            pub fn levels(&self, view: View) -> Vec<(Label, Int)> {
                let levels = [$($(#[$only])? self.$key.as_ref().map(|state| $key::$rule::levels(state, view))),*];
                levels.into_iter().flatten().flatten().collect()
            }

            pub fn shared_levels(sides: &[Self]) -> Vec<(Label, Int)> {
                [$($(#[$only])? $key::$rule::shared_levels(&sides.iter().flat_map(|side| &side.$key).collect::<Vec<_>>())),*].concat()
            }
        }
    };
}
pub(crate) use rules;
