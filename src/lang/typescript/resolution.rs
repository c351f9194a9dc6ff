//! Where an import leads, by relative paths, `tsconfig.json` and the packages in the root.

use std::sync::Arc;

use serde_json::Value;

use crate::lang::resolution::{Files, Located, ResolutionRules, is_followed_by_as, line_before};
use crate::model::Declaration;
use crate::syntax::compiled;
use crate::workspace::{folder_of, folders_above, followed, joined};

pub const RULES: ResolutionRules = ResolutionRules {
    locate,
    may_rename,
    adds_to_library,
    named_module: |files, steps| in_package(files, &steps.join("/")).map_or(Located::Unknown, Located::File),
    other_module_names: |files, path| {
        Vec::from_iter(package_around(files, path).and_then(|(_, package)| Some(package["name"].as_str()?.to_owned())))
    },
    standard: Some((include_str!("standard.txt"), &super::GRAMMAR)),
    universal_type: Some("Universal"),
    tuple_type: Some("Array"),
    constructor: "constructor",
    constructing_words: &["super"],
    is_dynamic: true,
    has_static_side: true,
    merges_namesakes: true,
    self_contained_modules: "path fs os url crypto zlib child_process",
    overloads_operators: false,
    ..ResolutionRules::PLAIN
};

const EXTENSIONS: [&str; 9] = [".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs"];
/// What a package's manifest names is often built from `src`, and is not in the repository.
const BUILD_FOLDERS: [&str; 8] = ["dist", "lib", "build", "out", "esm", "cjs", "es", "types"];
/// Of configurations that extend one another.
const MAX_EXTENDS: usize = 8;

/// As in `a as b`, `{ a: b }`, `{ b: a }`, `export default a`, `exports.b = a` and `b = require("m").a`.
fn may_rename(before: &str, after: &str) -> bool {
    let (line, is_last) = (line_before(before), after.trim_start().starts_with([',', '}']));
    let may_be_exported = line.trim_end().ends_with(':') && is_last && before.contains("exports");
    is_followed_by_as(after)
        || after.starts_with(':')
        || may_be_exported
        || ["export", "require", "import"].iter().any(|word| line.contains(word))
}

fn adds_to_library(declaration: Declaration<'_>) -> bool {
    let outermost = declaration.ancestors().last().unwrap_or(declaration);
    compiled(r#"^(declare (global|module ["'])|(Array|String|Object|Function|Number|Date|Promise)\.prototype\.)"#)
        .is_match(outermost.signature())
}

fn locate(files: &dyn Files, from: &str, specifier: &str) -> Located {
    if specifier.starts_with('.') {
        let names_folder = matches!(specifier.rsplit('/').next(), Some("" | "." | ".."));
        let at = if names_folder { folder_at } else { module_at };
        let path = followed(folder_of(from), specifier);
        return path.and_then(|path| at(files, from, &path)).map_or(Located::Unknown, Located::File);
    }
    let imported = || {
        let (folder, package) = package_around(files, from)?;
        mapped(&package["imports"], specifier).iter().find_map(|target| built_from(files, folder, target))
    };
    // SvelteKit writes this alias into a configuration that is not checked in.
    let in_lib = || {
        let path = specifier.strip_prefix("$lib").filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
        folders_above(from).find_map(|folder| module_at(files, from, &joined(folder, &format!("src/lib{path}"))))
    };
    match configured(files, from, specifier).or_else(imported).or_else(in_lib).or_else(|| in_package(files, specifier))
    {
        Some(file) => Located::File(file),
        None if may_be_alias(files, specifier) => Located::Unknown,
        None => Located::Library,
    }
}

/// A bundler's own configuration can lead anywhere.
fn may_be_alias(files: &dyn Files, specifier: &str) -> bool {
    let first = specifier.split('/').next().unwrap_or_default();
    let names_folder =
        |folder: &str| specifier.contains('/') && files.has_folder(&joined(folder, first.trim_start_matches('@')));
    specifier.starts_with(['~', '#', '$', '/'])
        || first == "@"
        || names_folder("")
        || names_folder("src")
        || package_named(files, specifier).is_some()
}

fn module_at(files: &dyn Files, from: &str, path: &str) -> Option<String> {
    file_at(files, from, path).or_else(|| folder_at(files, from, path))
}

fn folder_at(files: &dyn Files, from: &str, path: &str) -> Option<String> {
    entry_of(files, path, ".").or_else(|| file_at(files, from, &joined(path, "index")))
}

/// TypeScript is imported by the name of what it compiles to. JavaScript means the file that runs.
fn file_at(files: &dyn Files, from: &str, path: &str) -> Option<String> {
    let stem = [".d.ts", ".js", ".jsx", ".mjs", ".cjs"]
        .iter()
        .find_map(|extension| path.strip_suffix(extension))
        .unwrap_or(path);
    let is_plain = [".js", ".jsx", ".mjs", ".cjs"].iter().any(|extension| from.ends_with(extension));
    let runs = [path.to_owned(), format!("{stem}.js")].into_iter().filter(|_| is_plain);
    let written = [path.to_owned()].into_iter().filter(|path| path == stem || path.ends_with("ts"));
    let candidates = runs.chain(written).chain(EXTENSIONS.iter().map(|extension| format!("{stem}{extension}")));
    candidates.into_iter().find(|file| files.has(file))
}

fn json(files: &dyn Files, path: &str) -> Option<Arc<Value>> {
    files.manifest(path, |text| jsonc_parser::parse_to_serde_value(text, &jsonc_parser::ParseOptions::default()).ok())
}

fn configured(files: &dyn Files, from: &str, specifier: &str) -> Option<String> {
    let mut names =
        folders_above(from).flat_map(|folder| ["tsconfig.json", "jsconfig.json"].map(|name| joined(folder, name)));
    let mut chain = vec![names.find(|path| files.has(path))?];
    for index in 0..MAX_EXTENDS {
        let Some((path, configuration)) = chain.get(index).and_then(|path| Some((path.clone(), json(files, path)?)))
        else {
            break;
        };
        let references =
            configuration["references"].as_array().into_iter().flatten().map(|reference| &reference["path"]);
        let references = references.filter_map(Value::as_str).filter(|path| path.ends_with(".json")).map(str::to_owned);
        let others = leaves(&configuration["extends"])
            .into_iter()
            .rev()
            .chain(references)
            .filter_map(|other| followed(folder_of(&path), &other));
        chain.extend(
            others.filter_map(|other| [format!("{other}.json"), other].into_iter().find(|file| files.has(file))),
        );
    }
    let option = |name: &str| {
        let stated = |path: &String| {
            Some((folder_of(path).to_owned(), json(files, path)?["compilerOptions"].get(name)?.clone()))
        };
        chain.iter().find_map(stated)
    };
    let base = option("baseUrl").and_then(|(folder, base)| followed(&folder, base.as_str()?));
    let by_paths = option("paths").and_then(|(folder, paths)| {
        mapped(&paths, specifier)
            .iter()
            .find_map(|target| module_at(files, from, &followed(base.as_ref().unwrap_or(&folder), target)?))
    });
    by_paths.or_else(|| module_at(files, from, &followed(base.as_ref()?, specifier)?))
}

/// The targets of the pattern that fits `key` best, with its `*` filled in.
fn mapped(patterns: &Value, key: &str) -> Vec<String> {
    let fit = |(pattern, targets): (&String, &Value)| match pattern.split_once('*') {
        Some((prefix, suffix)) => {
            let middle = key.strip_prefix(prefix)?.strip_suffix(suffix)?;
            Some((prefix.len(), leaves(targets).iter().map(|target| target.replace('*', middle)).collect()))
        }
        None => (pattern == key).then(|| (usize::MAX, leaves(targets))),
    };
    patterns.as_object().into_iter().flatten().filter_map(fit).max_by_key(|(length, _)| *length).unwrap_or_default().1
}

/// The strings in a value, under any conditions.
pub(super) fn leaves(value: &Value) -> Vec<String> {
    match value {
        Value::String(one) => vec![one.clone()],
        Value::Array(options) => options.iter().flat_map(leaves).collect(),
        Value::Object(conditions) => conditions.values().flat_map(leaves).collect(),
        _ => Vec::new(),
    }
}

pub(super) fn package_around<'a>(files: &dyn Files, path: &'a str) -> Option<(&'a str, Arc<Value>)> {
    folders_above(path).find_map(|folder| Some((folder, json(files, &joined(folder, "package.json"))?)))
}

/// The folder of the package that `specifier` starts with, and the rest of that.
fn package_named<'a>(files: &dyn Files, specifier: &'a str) -> Option<(String, &'a str)> {
    let rest = |path: &str| {
        let rest = specifier.strip_prefix(json(files, path)?["name"].as_str()?)?;
        (rest.is_empty() || rest.starts_with('/')).then(|| (folder_of(path).to_owned(), rest))
    };
    files.named("package.json").iter().filter_map(|path| rest(path)).min_by_key(|(folder, _)| folder.len())
}

fn in_package(files: &dyn Files, specifier: &str) -> Option<String> {
    let (folder, rest) = package_named(files, specifier)?;
    entry_of(files, &folder, &format!(".{rest}"))
        .or_else(|| built_from(files, &folder, &format!("dist{rest}")))
        .or_else(|| built_from(files, &folder, rest))
}

/// What the manifest in `folder` exports as `subpath`.
fn entry_of(files: &dyn Files, folder: &str, subpath: &str) -> Option<String> {
    let package = json(files, &joined(folder, "package.json"))?;
    let mut targets = mapped(&package["exports"], subpath);
    if subpath == "." && targets.is_empty() {
        let has_subpaths =
            package["exports"].as_object().is_some_and(|exports| exports.keys().any(|key| key.starts_with('.')));
        let fields = ["exports", "source", "types", "module", "main"].into_iter().skip(has_subpaths.into());
        targets = fields.flat_map(|field| leaves(&package[field])).collect();
    }
    targets.iter().find_map(|target| built_from(files, folder, target))
}

pub(super) fn built_from(files: &dyn Files, folder: &str, target: &str) -> Option<String> {
    let steps: Vec<&str> = target.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
    let built = steps.iter().take_while(|step| BUILD_FOLDERS.contains(step)).count();
    let sources = (1..=built).map(|built| format!("src/{}", steps[built..].join("/")));
    let candidates = sources.chain([steps.join("/")]).filter_map(|path| followed(folder, &path));
    candidates
        .into_iter()
        .find_map(|path| file_at(files, "", &path).or_else(|| file_at(files, "", &joined(&path, "index"))))
}
