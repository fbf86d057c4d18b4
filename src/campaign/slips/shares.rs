//! A share where a count belongs, or a count where a share does. `33%` is only the number 0.33.

use std::cell::RefCell;

use num_rational::Ratio;
use rustc_hash::FxHashMap;

use super::written::{LONGEST_CHAIN, Written, behind, named, text};
use crate::army::{Library, Role, Rounding};
use crate::campaign::file::Setup;
use crate::formula::{Expr, Formula, Kind, Operator};
use crate::source::{Diagnostic, Problems};

/// The least whole number that is more likely a percentage than a multiple.
const LEAST_PERCENTAGE: i64 = 5;

/// What a part of a formula plainly is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    /// A whole number that is counted or rolled.
    Count,
    /// A whole number as typed.
    Whole(i64),
    /// A number above 0 with a `%`.
    Percentage,
    /// A number between 0 and 1 with none.
    Part,
    /// What is left or lost, over full strength.
    Strength,
    Unclear,
}

struct Sorter<'a> {
    library: &'a Library,
    of_names: RefCell<FxHashMap<String, Sort>>,
}

pub fn find(setup: &Setup, formulas: &[Written], problems: &mut Problems) {
    let sorter = Sorter { library: &setup.library, of_names: RefCell::default() };
    for written @ Written { formula, .. } in formulas {
        formula.expr.walk(&mut |part| sorter.mismatch(formula, part).into_iter().for_each(|slip| problems.push(slip)));
        sorter.wrong_sort(written).into_iter().for_each(|slip| problems.push(slip));
    }
}

fn last_name(part: &Expr) -> &str {
    match &part.kind {
        Kind::Name(name) if name.len() == 2 => &name[1],
        _ => "",
    }
}

impl Sorter<'_> {
    fn sort(&self, formula: &Formula, part: &Expr, depth: usize) -> Sort {
        let sort = |part| self.sort(formula, part, depth);
        let of_all = |parts: &mut dyn Iterator<Item = Sort>| {
            let join = |a, b| match (a, b) {
                (Sort::Count, Sort::Count | Sort::Whole(_)) | (Sort::Whole(_), Sort::Count) => Sort::Count,
                (Sort::Percentage, Sort::Percentage) => Sort::Percentage,
                _ => Sort::Unclear,
            };
            parts.reduce(join).unwrap_or(Sort::Unclear)
        };
        match &part.kind {
            Kind::Number(number) if *number.numer() > 0 && text(formula, part).contains('%') => Sort::Percentage,
            Kind::Number(number) if number.is_integer() => Sort::Whole(number.to_integer()),
            Kind::Number(number) if *number < Ratio::ONE => Sort::Part,
            Kind::Dice { .. } => Sort::Count,
            Kind::Name(name) if name.len() > 1 || name[0] == "turn" => Sort::Count,
            Kind::Name(name) => self.of_name(&name[0], part, depth),
            Kind::Binary(Operator::Add | Operator::Sub | Operator::Mul, a, b) | Kind::If(_, a, b) => {
                of_all(&mut [sort(a), sort(b)].into_iter())
            }
            Kind::Binary(Operator::Div, a, b) if ["full", "starting_hits"].contains(&last_name(b)) => {
                if matches!(last_name(a), "" | "men") { Sort::Unclear } else { Sort::Strength }
            }
            Kind::Binary(Operator::Div, a, b) => match (sort(a), sort(b)) {
                (Sort::Whole(top), Sort::Whole(bottom)) if 0 < top && top < bottom => Sort::Part,
                _ => Sort::Unclear,
            },
            Kind::Call(name, arguments) => match name[name.len() - 1].as_str() {
                "count" | "successes" | "best" | "worst" | "floor" | "ceil" | "round" => Sort::Count,
                "min" | "max" | "abs" | "highest" | "lowest" => of_all(&mut arguments.iter().map(sort)),
                "sum" if arguments.iter().all(|item| sort(item) == Sort::Count) => Sort::Count,
                _ => Sort::Unclear,
            },
            _ => Sort::Unclear,
        }
    }

    /// A value that is not a percentage may be swept through any number, so its size says nothing.
    fn of_name(&self, name: &str, part: &Expr, depth: usize) -> Sort {
        if let Some(&sort) = self.of_names.borrow().get(name) {
            return sort;
        }
        self.of_names.borrow_mut().insert(name.into(), Sort::Unclear);
        let formula = named(self.library, part).filter(|_| depth < LONGEST_CHAIN / 4);
        let sort = match formula.map_or(Sort::Unclear, |formula| self.sort(formula, &formula.expr, depth + 1)) {
            Sort::Whole(_) | Sort::Part => Sort::Unclear,
            sort => sort,
        };
        self.of_names.borrow_mut().insert(name.into(), sort);
        sort
    }

    /// Two things of different sorts that are compared or added.
    fn mismatch(&self, formula: &Formula, part: &Expr) -> Option<Diagnostic> {
        use Operator::*;
        let Kind::Binary(operator @ (Eq | Ne | Lt | Le | Gt | Ge | Add | Sub | Div), a, b) = &part.kind else {
            return None;
        };
        let compares = !matches!(operator, Add | Sub | Div);
        let (a, b) = ((&**a, self.sort(formula, a, 0)), (&**b, self.sort(formula, b, 0)));
        [(a, b), (b, a)].into_iter().take(if compares { 2 } else { 1 }).find_map(|((count, one), (share, other))| {
            let (counted, typed) = (text(formula, count), text(formula, share));
            let problem = match (one, other) {
                (Sort::Count, Sort::Percentage | Sort::Part) if compares => Diagnostic::slip(format!(
                    "`{counted}` is a count, but `{typed}` does not say what it is a share of"
                ))
                .mend(share_of_what(count, counted, typed)),
                (Sort::Count, Sort::Percentage) => {
                    let span = named(self.library, share).map_or(share.span, |value| value.span);
                    let warning =
                        Diagnostic::warning(format!("`{typed}` is taken as a share of 1, not of `{counted}`"));
                    return Some(
                        warning.at(span).mend("leave out the `%`; or, to take a share of something, multiply by it"),
                    );
                }
                (Sort::Strength, Sort::Whole(LEAST_PERCENTAGE..=100)) if compares => {
                    Diagnostic::slip(format!("`{counted}` is a share, and `{typed}` is {typed} times the whole"))
                        .mend(format!("write it with its sign, as `{typed}%`"))
                }
                _ => return None,
            };
            Some(problem.at(share.span))
        })
    }

    /// A whole formula that is of the wrong sort for its setting.
    fn wrong_sort(&self, Written { role, key, formula }: &Written) -> Option<Diagnostic> {
        let (typed, sort) = (text(formula, &formula.expr), self.sort(formula, &formula.expr, 0));
        let source = behind(self.library, formula);
        let only_of_one = || format!("a count is wanted here, but `{typed}` does not say what it is a share of");
        let of_what = || format!("write a number, or say what it is a share of, as in `round({typed} * unit.full)`");
        let problem = match (role, &source.expr.kind) {
            (Role::Amount(Some(Rounding::Dice)), _) if sort == Sort::Percentage => {
                Diagnostic::warning(format!("a loss of `{typed}` is only that chance of one hit"))
                    .mend(format!("for a share, write `{typed} * unit.hits`; for one hit, write `chance({typed})`"))
            }
            (Role::Amount(_), _) if sort == Sort::Percentage => Diagnostic::slip(only_of_one()).mend(of_what()),
            (Role::Other, _) if sort == Sort::Percentage && key == "battle.draw_within" => {
                Diagnostic::warning(only_of_one()).mend("write the gap between the two rolls, such as `1`")
            }
            (Role::Amount(_), Kind::Binary(Operator::Mul, a, b)) if key == "battle.losses" || key == "lose" => {
                let times = [(a, b), (b, a)].into_iter().find_map(|(times, of)| match self.sort(source, times, 0) {
                    Sort::Whole(times @ LEAST_PERCENTAGE..=100) if ["hits", "full"].contains(&last_name(of)) => Some(times),
                    _ => None,
                })?;
                Diagnostic::warning(format!("this is {times} times all the hits that there are"))
                    .mend(format!("write a share with its sign, as `{times}%`"))
            }
            (Role::Share, Kind::Number(share)) if key == "recovery" && sort == Sort::Percentage && *share < Ratio::new(1, 100) => {
                Diagnostic::warning(format!("`{}` is less than one hit in a hundred", source.text.trim()))
                    .mend("a half is written `50%` or `0.5`")
            }
            (Role::Share, Kind::Binary(Operator::Ge | Operator::Gt, roll, _)) if key == "recovery" && matches!(roll.kind, Kind::Dice { .. }) => {
                Diagnostic::warning("this is one roll for all of a unit's lost hits, or none of them")
                    .mend(r#"for a die a hit, write { per = "hit", back_on = "4+" }; for one roll, `if ... then 100% else 0%`"#)
            }
            _ => return None,
        };
        Some(problem.at(formula.span))
    }
}

fn share_of_what(count: &Expr, counted: &str, share: &str) -> String {
    let owner = counted.split('.').next().unwrap_or_default();
    let whole = match (&count.kind, owner, last_name(count)) {
        (Kind::Dice { .. }, ..) => {
            return format!("write the score that is needed, or `chance({share})` for the whole test");
        }
        (_, "unit" | "target", "hits" | "missing" | "lost_this_battle" | "due") => format!("{owner}.full"),
        (_, "unit" | "target", "stands") => format!("{owner}.size"),
        (_, _, "hits" | "lost_this_battle") => format!("{owner}.starting_hits"),
        (_, _, "wins" | "draws" | "defeats") => format!("{owner}.battles"),
        _ if counted.starts_with("count") => "side.units".into(),
        _ => return format!("write a whole number, or say what it is a share of, as in `{share} * 20`"),
    };
    format!("say what it is a share of, as in `{share} * {whole}`")
}
