//! A crate's modules, read with `syn`, and where each path in them really leads.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use itertools::Itertools;
use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Item, UseTree, Visibility};

/// The segments of a path. A module is known by its path from the crate's root.
pub type Segments = Vec<String>;

#[derive(Default)]
pub struct Module {
    pub is_test: bool,
    /// The types that are `pub` or `pub(crate)`.
    pub public_types: Vec<String>,
    items: BTreeSet<String>,
    /// Each name that a `use` brings in, anywhere in the module.
    imports: Vec<(String, Segments)>,
    globs: Vec<Segments>,
    /// The paths in its code and macros.
    mentions: Vec<Segments>,
    /// The modules that it declares: whether each is for tests, and its items if they are inline.
    children: Vec<(String, bool, Option<Vec<Item>>)>,
}

/// A module, or with a name, something defined in it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Destination {
    pub module: Segments,
    pub name: Option<String>,
}

pub struct Modules(pub BTreeMap<Segments, Module>);

impl Modules {
    /// `files` has each text under its path in `src/`. Every file counts, as a macro may declare its module.
    pub fn parse(files: impl IntoIterator<Item = (PathBuf, String)>) -> Modules {
        let module_of = |file: PathBuf| {
            let parts = file.with_extension("").iter().map(|part| part.to_str().unwrap().to_owned()).collect_vec();
            parts.into_iter().filter(|part| !["lib", "mod"].contains(&part.as_str())).collect_vec()
        };
        let files: BTreeMap<Segments, String> = files.into_iter().map(|(file, text)| (module_of(file), text)).collect();
        let mut waiting = files.keys().rev().map(|path| (path.clone(), false, None)).collect_vec();
        let mut all = BTreeMap::new();
        while let Some((path, is_test, inline)) = waiting.pop() {
            if all.contains_key(&path) {
                continue;
            }
            let items = inline.unwrap_or_else(|| syn::parse_file(&files[&path]).unwrap().items);
            let mut module = Module { is_test, ..Module::default() };
            items.iter().for_each(|item| module.visit_item(item));
            for (name, is_for_tests, inline) in std::mem::take(&mut module.children) {
                waiting.push(([&path[..], &[name]].concat(), is_test || is_for_tests, inline));
            }
            all.insert(path, module);
        }
        Modules(all)
    }

    /// All that a module leans on: where each name is defined, and the module through which it is asked for.
    pub fn dependencies(&self, from: &Segments) -> BTreeSet<Destination> {
        let (module, mut found) = (&self.0[from], BTreeSet::new());
        for path in module.imports.iter().map(|(_, path)| path).chain(&module.mentions).chain(&module.globs) {
            found.extend(self.resolve(from, path, &mut Vec::new()));
            found.extend(self.resolve(from, &path[..path.len() - 1], &mut Vec::new()));
        }
        // A glob is taken to use everything that it brings in.
        let (mut opened, mut waiting) = (BTreeSet::new(), self.globbed(from, &mut Vec::new()));
        while let Some(source) = waiting.pop() {
            if !opened.insert(source.clone()) {
                continue;
            }
            let Module { items, imports, .. } = &self.0[&source];
            for name in items.iter().chain(imports.iter().map(|(name, _)| name)) {
                found.extend(self.look_up(&source, name, &mut Vec::new()));
            }
            waiting.extend(self.globbed(&source, &mut Vec::new()));
        }
        found
    }

    /// Where a path that is written in `from` may lead. One into another crate leads nowhere.
    fn resolve(&self, from: &Segments, path: &[String], pending: &mut Vec<Destination>) -> Vec<Destination> {
        let whole = |module: &[String]| Destination { module: module.to_vec(), name: None };
        let mut reached = if path.is_empty() { Vec::new() } else { vec![whole(from)] };
        for (place, segment) in path.iter().enumerate() {
            // The rest of a path after a type is a variant or a method.
            if reached.iter().all(|at| at.name.is_some()) {
                break;
            }
            let step = |Destination { module, .. }| match segment.as_str() {
                "crate" => vec![whole(&[])],
                "self" => vec![whole(&module)],
                "super" => vec![whole(&module[..module.len().saturating_sub(1)])],
                name => match self.look_up(&module, name, pending) {
                    // Only a macro can have defined it.
                    none if none.is_empty() && place > 0 => vec![Destination { module, name: Some(name.into()) }],
                    found => found,
                },
            };
            reached = reached.into_iter().filter(|at| at.name.is_none()).flat_map(step).collect();
        }
        reached
    }

    /// All that a name may mean in a module. `pending` has the look-ups under way, as imports may go round in a circle.
    fn look_up(&self, path: &Segments, name: &str, pending: &mut Vec<Destination>) -> Vec<Destination> {
        let (module, item) = (&self.0[path], Destination { module: path.clone(), name: Some(name.into()) });
        let child = Destination { module: [&path[..], &[name.to_owned()]].concat(), name: None };
        let mut found = Vec::new();
        if self.0.contains_key(&child.module) {
            found.push(child);
        } else if module.items.contains(name) {
            found.push(item.clone());
        }
        if !pending.contains(&item) {
            pending.push(item);
            for (_, imported) in module.imports.iter().filter(|(own, _)| own == name) {
                found.extend(self.resolve(path, imported, pending));
            }
            if found.is_empty() {
                for source in self.globbed(path, pending) {
                    found.extend(self.look_up(&source, name, pending));
                }
            }
            pending.pop();
        }
        found
    }

    /// The modules whose every name a module takes in.
    fn globbed(&self, path: &Segments, pending: &mut Vec<Destination>) -> Vec<Segments> {
        let sources = self.0[path].globs.iter().flat_map(|glob| self.resolve(path, glob, pending));
        sources.filter(|source| source.name.is_none()).map(|source| source.module).collect()
    }
}

fn plain(name: &syn::Ident) -> String {
    syn::ext::IdentExt::unraw(name).to_string()
}

impl Module {
    fn import(&mut self, tree: &UseTree, mut path: Segments) {
        let (name, alias) = match tree {
            UseTree::Path(step) => return self.import(&step.tree, [path, vec![plain(&step.ident)]].concat()),
            UseTree::Group(group) => return group.items.iter().for_each(|tree| self.import(tree, path.clone())),
            UseTree::Glob(_) => return self.globs.push(path),
            UseTree::Name(leaf) => (plain(&leaf.ident), None),
            UseTree::Rename(leaf) => (plain(&leaf.ident), Some(plain(&leaf.rename))),
        };
        path.extend((name != "self" || path.is_empty()).then_some(name));
        self.imports.push((alias.unwrap_or_else(|| path[path.len() - 1].clone()), path));
    }

    fn define_type(&mut self, visibility: &Visibility, name: &syn::Ident) {
        self.items.insert(plain(name));
        let is_public = match visibility {
            Visibility::Restricted(within) => within.path.is_ident("crate"),
            other => matches!(other, Visibility::Public(_)),
        };
        self.public_types.extend(is_public.then(|| plain(name)));
    }

    /// What goes into a macro need not be Rust, so its imports, types and paths are picked out of the tokens.
    fn scan(&mut self, tokens: TokenStream) {
        let is = |token: &TokenTree, text: &str| !matches!(token, TokenTree::Group(_)) && token.to_string() == text;
        let tokens: Vec<_> = tokens.into_iter().filter(|token| !is(token, "$")).collect();
        let mut path = Segments::new();
        for (place, token) in tokens.iter().enumerate() {
            let TokenTree::Ident(word) = token else {
                if let TokenTree::Group(group) = token {
                    self.scan(group.stream());
                }
                continue;
            };
            let (before, after) = (&tokens[..place], &tokens[place + 1..]);
            if !matches!(before, [.., TokenTree::Ident(_), a, b] if is(a, ":") && is(b, ":")) {
                path.clear();
            }
            path.push(plain(word));
            self.mentions.extend((path.len() > 1).then(|| path.clone()));
            if word == "use" {
                let tree = after.iter().take_while(|token| !is(token, ";")).cloned().collect();
                syn::parse2(tree).iter().for_each(|tree| self.import(tree, Segments::new()));
            } else if let ("struct" | "enum" | "trait" | "type", [TokenTree::Ident(name), ..]) = (&*plain(word), after)
                && name.to_string().starts_with(char::is_uppercase)
            {
                let last = |count| before[before.len().saturating_sub(count)..].iter().cloned().collect();
                self.define_type(&syn::parse2(last(1)).or(syn::parse2(last(2))).unwrap_or(Visibility::Inherited), name);
            }
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Use(import) => return self.import(&import.tree, Segments::new()),
            Item::Mod(child) => {
                assert!(child.attrs.iter().all(|own| !own.path().is_ident("path")), "`#[path]` hides the layout");
                let conditions = child.attrs.iter().filter(|own| own.path().is_ident("cfg"));
                let mut conditions = conditions.map(|own| own.meta.require_list().unwrap().tokens.to_string());
                let is_test = conditions.any(|when| when == "test" || when.replace(' ', "").starts_with("all(test,"));
                self.items.insert(plain(&child.ident));
                let inline = child.content.clone().map(|(_, items)| items);
                return self.children.push((plain(&child.ident), is_test, inline));
            }
            Item::ExternCrate(other) => assert!(other.ident != "self", "`extern crate self` hides the layout"),
            Item::Struct(own) => self.define_type(&own.vis, &own.ident),
            Item::Enum(own) => self.define_type(&own.vis, &own.ident),
            Item::Trait(own) => self.define_type(&own.vis, &own.ident),
            Item::Type(own) => self.define_type(&own.vis, &own.ident),
            Item::Fn(own) => drop(self.items.insert(plain(&own.sig.ident))),
            Item::Const(own) => drop(self.items.insert(plain(&own.ident))),
            Item::Static(own) => drop(self.items.insert(plain(&own.ident))),
            Item::Macro(own) => self.items.extend(own.ident.iter().map(plain)),
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        // A lone name is a local one, or came in by a `use`.
        if path.segments.len() > 1 {
            self.mentions.push(path.segments.iter().map(|segment| plain(&segment.ident)).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        assert!(!call.path.segments.iter().any(|name| name.ident == "include"), "`include!` hides the layout");
        self.scan(call.tokens.clone());
        visit::visit_macro(self, call);
    }

    fn visit_meta_list(&mut self, list: &syn::MetaList) {
        self.scan(list.tokens.clone());
    }
}
