//! Holds the source to the table in docs/architecture.md: who may import whom, and where a language may be named.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::Visit;
use syn::{Item, UseTree};

/// A folder imports only from rows after its own.
const ROWS: &[&[&str]] = &[
    &["frontends", "fuzz"],
    &["tools"],
    &["broker"],
    &["changes", "edits"],
    &["resolve"],
    &["index", "servers"],
    &["lang"],
    &["syntax"],
    &["workspace", "config"],
    &["model"],
    &["limits"],
];

/// `["broker", "search"]`, or a longer path to an item.
type ItemPath = Vec<String>;

/// The text of each module, without its tests.
struct Crate(BTreeMap<ItemPath, String>);

impl Crate {
    fn of<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let module = |(path, text): (&str, &str)| {
            let segments = path.trim_end_matches(".rs").split(['/', '\\']).filter(|segment| *segment != "mod");
            let without_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
            (segments.map(str::to_owned).collect(), without_tests.to_owned())
        };
        Self(files.into_iter().map(module).collect())
    }

    fn ours() -> Self {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let paths = ignore::Walk::new(&source).map(|entry| entry.unwrap().into_path());
        let files: Vec<(String, String)> = paths
            .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
            .map(|path| {
                (path.strip_prefix(&source).unwrap().display().to_string(), std::fs::read_to_string(path).unwrap())
            })
            .filter(|(path, _)| path != "lib.rs" && path != "main.rs" && !path.ends_with("tests.rs"))
            .collect();
        assert!(files.len() > 100, "the source was not found");
        Self::of(files.iter().map(|(path, text)| (path.as_str(), text.as_str())))
    }

    /// Each module with each that defines something it uses.
    fn imports(&self) -> BTreeSet<(ItemPath, ItemPath)> {
        let mentions: BTreeMap<&ItemPath, Mentions> =
            self.0.iter().map(|(module, text)| (module, Mentions::in_file(text))).collect();
        let mut imports = BTreeSet::new();
        for (&module, mentioned) in &mentions {
            for mut path in mentioned.paths.iter().filter_map(|path| self.absolute(module, path)) {
                loop {
                    let depth = (0..=path.len()).rfind(|&depth| self.0.contains_key(&path[..depth])).unwrap_or(0);
                    let (holder, rest) = (path[..depth].to_vec(), &path[depth..]);
                    let imported = mentions.get(&holder).zip(rest.first()).and_then(|(it, name)| it.imported.get(name));
                    match imported.and_then(|further| self.absolute(&holder, further)) {
                        Some(further) if further != path => path = further,
                        _ => break imports.extend((depth > 0).then(|| (module.clone(), holder))),
                    }
                }
            }
        }
        imports
    }

    /// Nothing for a path into another crate.
    fn absolute(&self, module: &[String], path: &[String]) -> Option<ItemPath> {
        match path.first()?.as_str() {
            "crate" => Some(path[1..].to_vec()),
            "self" => Some([module, &path[1..]].concat()),
            "super" => {
                let ups = path.iter().take_while(|segment| *segment == "super").count();
                Some([&module[..module.len() - ups], &path[ups..]].concat())
            }
            _ => self.0.contains_key(&[module, &path[..1]].concat()).then(|| [module, path].concat()),
        }
    }

    fn imports_from_above(&self) -> Vec<String> {
        let row = |module: &ItemPath| {
            ROWS.iter()
                .position(|row| row.contains(&module[0].as_str()))
                .unwrap_or_else(|| panic!("{module:?} has no row"))
        };
        let wrong = self.imports().into_iter().filter(|(from, to)| from[0] != to[0] && row(from) >= row(to));
        wrong.map(|(from, to)| format!("{} imports {}", from.join("::"), to.join("::"))).collect()
    }

    /// Among the modules of one folder, each with all that it holds. A module and its parent may use each other,
    /// and so may the parts of a language's walk, which is as recursive as its grammar.
    fn circles(&self) -> Vec<String> {
        let as_siblings = |(from, to): (ItemPath, ItemPath)| {
            let fork = from.iter().zip(&to).position(|(from, to)| from != to)?;
            let is_one_walk = fork == 3 && from[0] == "lang" && from[2] == "facts";
            (!is_one_walk).then(|| (from[..=fork].join("::"), to[..=fork].join("::")))
        };
        let mut edges: BTreeSet<(String, String)> = self.imports().into_iter().filter_map(as_siblings).collect();
        loop {
            let (sources, targets): (BTreeSet<String>, BTreeSet<String>) = edges.iter().cloned().unzip();
            let before = edges.len();
            edges.retain(|(from, to)| targets.contains(from) && sources.contains(to));
            if edges.len() == before {
                return edges.iter().map(|(from, to)| format!("{from} imports {to}")).collect();
            }
        }
    }

    /// In code, strings and comments alike. The names are those of the folders in `lang`.
    fn languages_named_elsewhere(&self) -> Vec<String> {
        let in_lang = self.0.keys().filter(|module| module[0] == "lang" && module.len() == 2);
        let languages = in_lang.filter(|module| self.0[*module].contains("const DEFINITION")).map(|module| &module[1]);
        // `go` is a verb and `C` a letter, unless they are written as a language's name is.
        let spelled = |name: &String| match name.len() {
            1 => format!(r#""{name}"|\b{}([#+ ,.]|'s|$)"#, name.to_uppercase()),
            2 => format!(r#""{name}"|\b{}{}\b"#, name[..1].to_uppercase(), &name[1..]),
            _ => format!(r"(?i:(\b|_){name}(\b|_))"),
        };
        let any = regex::Regex::new(&languages.map(spelled).collect::<Vec<_>>().join("|")).unwrap();
        let elsewhere = self.0.iter().filter(|(module, _)| module[0] != "lang");
        let lines = elsewhere.flat_map(|(module, text)| text.lines().map(move |line| (module, line.trim())));
        lines
            .filter(|(_, line)| any.is_match(&line.replace("xxhash_rust", "")))
            .map(|(module, line)| format!("{}: {line}", module.join("::")))
            .collect()
    }
}

#[derive(Default)]
struct Mentions {
    paths: Vec<ItemPath>,
    /// What each `use` brings in, by the name that it gets.
    imported: BTreeMap<String, ItemPath>,
}

impl Mentions {
    fn in_file(text: &str) -> Self {
        let mut mentions = Self::default();
        mentions.visit_file(&syn::parse_file(text).unwrap());
        mentions
    }

    fn add_use(&mut self, before: &[String], tree: &UseTree) {
        let with = |name: &syn::Ident| [before, &[name.to_string()]].concat();
        let (path, name) = match tree {
            UseTree::Path(step) => return self.add_use(&with(&step.ident), &step.tree),
            UseTree::Group(group) => return group.items.iter().for_each(|tree| self.add_use(before, tree)),
            UseTree::Glob(_) => return self.paths.push(before.to_vec()),
            UseTree::Name(last) => (with(&last.ident), &last.ident),
            UseTree::Rename(last) => (with(&last.ident), &last.rename),
        };
        self.paths.push(path.clone());
        self.imported.insert(name.to_string(), path);
    }
}

impl Visit<'_> for Mentions {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Use(item) => self.add_use(&[], &item.tree),
            _ => syn::visit::visit_item(self, item),
        }
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        syn::visit::visit_path(self, path);
    }
}

const NONE: [&str; 0] = [];

#[test]
fn a_folder_imports_only_from_rows_below_it() {
    assert_eq!(Crate::ours().imports_from_above(), NONE);
    let wrong = Crate::of([
        ("broker/mod.rs", "use crate::model::Text;"),
        ("index/mod.rs", "fn f() { crate::servers::start(); }"),
        ("model/mod.rs", "use crate::{broker::{Broker, Snapshot}};"),
        ("servers/mod.rs", "#[cfg(test)]\nmod tests { use crate::broker::Broker; }"),
    ]);
    assert_eq!(wrong.imports_from_above(), ["index imports servers", "model imports broker"]);
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    assert_eq!(Crate::ours().circles(), NONE);
    let wrong = Crate::of([
        ("servers/mod.rs", "pub use server::Server; pub use pool::Pool;"),
        ("servers/pool.rs", "use super::Server;"),
        ("servers/server.rs", "use super::session::Session;"),
        ("servers/session/mod.rs", ""),
        ("servers/session/start.rs", "use crate::servers::Server;"),
    ]);
    assert_eq!(
        wrong.circles(),
        ["servers::server imports servers::session", "servers::session imports servers::server"]
    );
}

#[test]
fn a_language_is_named_only_in_its_folder() {
    assert_eq!(Crate::ours().languages_named_elsewhere(), NONE);
    let wrong = Crate::of([
        ("lang/go/mod.rs", "const DEFINITION; // Go"),
        ("lang/rust/mod.rs", "const DEFINITION;"),
        ("lang/c/mod.rs", "const DEFINITION;"),
        ("index/mod.rs", "short = 'C'\n// C# has it\n// as C does"),
        ("broker/mod.rs", "// go on, in trust\nname == \"go\"\nfn is_rust()\n// as in Go"),
    ]);
    assert_eq!(
        wrong.languages_named_elsewhere(),
        [
            "broker: name == \"go\"",
            "broker: fn is_rust()",
            "broker: // as in Go",
            "index: // C# has it",
            "index: // as C does"
        ]
    );
}
