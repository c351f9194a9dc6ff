//! Where Rust's modules and crates are.

use std::sync::Arc;

use serde_json::Value;

use crate::lang::resolution::{Files, Forwarded, LibraryResults, Located, ResolutionRules, is_followed_by_as};
use crate::syntax::compiled;
use crate::workspace::{folder_of, folders_above, followed, joined};

pub const RULES: ResolutionRules = ResolutionRules {
    locate,
    may_rename: |_, after| is_followed_by_as(after.trim_start().trim_start_matches("::{self")),
    ambient_module: dependency,
    named_module: |files, steps| {
        if let [name] = steps {
            library_named(files, name).map_or(Located::Unknown, Located::File)
        } else {
            Located::Unknown
        }
    },
    standard: Some((include_str!("standard.txt"), &super::GRAMMAR)),
    universal_type: Some("Universal"),
    dereference: Some("deref"),
    forwarded: Some(Forwarded { called: "to_string", interface: "Display", runs: "fmt" }),
    library_results: LibraryResults::OwnContainers,
    ..ResolutionRules::PLAIN
};

const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];
/// Each file directly in one of these is a crate.
const CRATE_FOLDERS: [&str; 4] = ["bin", "tests", "examples", "benches"];

/// `module` is `crate`, `super N`, `extern NAME`, `mod a/b` for a declaration within inline modules, or `path FILE`.
fn locate(files: &dyn Files, from: &str, module: &str) -> Located {
    let mut ancestors = std::iter::successors(Some(from.to_owned()), |file| parent_of(files, file)).take(from.len());
    let file = match module.split_once(' ') {
        Some(("super", levels)) => levels.parse().ok().and_then(|levels| ancestors.nth(levels)),
        Some(("extern", name)) => return dependency(files, from, name),
        Some(("path", path)) => followed(folder_of(from), path).filter(|file| files.has(file)),
        Some((_, path)) => {
            let own_folder = Some(from.trim_end_matches(".rs"))
                .filter(|_| !from.ends_with("/mod.rs") && !is_crate_root(files, from));
            let candidates = own_folder.into_iter().chain([folder_of(from)]).map(|folder| joined(folder, path));
            candidates.flat_map(|stem| [format!("{stem}.rs"), format!("{stem}/mod.rs")]).find(|file| files.has(file))
        }
        // A file that `#[path]` or a macro brings in shows no parent.
        None => ancestors.last().filter(|top| is_crate_root(files, top)).or_else(|| {
            let (folder, manifest) = package_of(files, from)?;
            library_of(files, folder, &manifest).filter(|library| from.starts_with(folder_of(library)))
        }),
    };
    file.map_or(Located::Unknown, Located::File)
}

fn is_crate_root(files: &dyn Files, file: &str) -> bool {
    let mut steps = file.rsplit('/');
    let (name, folder) = (steps.next().unwrap_or_default(), steps.next().unwrap_or_default());
    let is_in_crate_folder = || {
        let package = folder_of(folder_of(file));
        CRATE_FOLDERS.contains(&folder)
            && files.has(&joined(if folder == "bin" { folder_of(package) } else { package }, "Cargo.toml"))
    };
    let is_named = |(folder, manifest): (&str, Arc<Value>)| {
        let targets = ["bin", "test", "example", "bench"].iter().filter_map(|kind| manifest[kind].as_array()).flatten();
        let mut paths =
            targets.chain([&manifest["lib"]]).filter_map(|target| followed(folder, target["path"].as_str()?));
        paths.any(|path| path == file) || file == joined(folder, "build.rs")
    };
    matches!(name, "lib.rs" | "main.rs") || is_in_crate_folder() || package_of(files, file).is_some_and(is_named)
}

/// The file that declares this one as a module.
fn parent_of(files: &dyn Files, file: &str) -> Option<String> {
    let stem = file.strip_suffix("/mod.rs").or(file.strip_suffix(".rs")).filter(|_| !is_crate_root(files, file))?;
    let (folder, name) = (folder_of(stem), stem.rsplit('/').next()?);
    let library = package_of(files, file).and_then(|(home, manifest)| library_of(files, home, &manifest));
    let candidates =
        ["mod.rs", "lib.rs", "main.rs"].map(|name| joined(folder, name)).into_iter().chain([format!("{folder}.rs")]);
    let declares_it =
        |parent: &String| files.manifest(parent, declared_modules).is_some_and(|modules| modules.get(name).is_some());
    candidates
        .chain(library.filter(|library| folder_of(library) == folder))
        .filter(|parent| parent != file)
        .find(declares_it)
}

/// Each name, with whether it is public.
fn declared_modules(source: &str) -> Option<Value> {
    let declarations = compiled(r"(?-u)(\bpub\s+)?\bmod\s+(?:r#)?(\w+)\s*;");
    let mut modules = serde_json::Map::new();
    for found in declarations.captures_iter(source) {
        let is_public = modules.entry(&found[2]).or_insert(false.into());
        *is_public = (*is_public == true || found.get(1).is_some()).into();
    }
    Some(modules.into())
}

/// The file, and then each that declares the last as a module.
pub(super) fn module_chain(files: &dyn Files, file: &str) -> Vec<String> {
    std::iter::successors(Some(file.to_owned()), |file| parent_of(files, file)).take(file.len()).collect()
}

pub(super) fn module_name(file: &str) -> &str {
    let stem = file.strip_suffix("/mod.rs").or(file.strip_suffix(".rs")).unwrap_or(file);
    stem.rsplit('/').next().unwrap_or(stem)
}

pub(super) fn says_pub_mod(files: &dyn Files, parent: &str, child: &str) -> bool {
    files.manifest(parent, declared_modules).is_some_and(|modules| modules[module_name(child)] == true)
}

fn manifest(files: &dyn Files, folder: &str) -> Option<Arc<Value>> {
    files.manifest(&joined(folder, "Cargo.toml"), |text| toml::from_str(text).ok())
}

pub(super) fn package_of<'a>(files: &dyn Files, file: &'a str) -> Option<(&'a str, Arc<Value>)> {
    folders_above(file).find_map(|folder| Some((folder, manifest(files, folder)?)))
}

pub(super) fn library_of(files: &dyn Files, folder: &str, manifest: &Value) -> Option<String> {
    followed(folder, manifest["lib"]["path"].as_str().unwrap_or("src/lib.rs")).filter(|file| files.has(file))
}

fn is_spelled(package: &str, name: &str) -> bool {
    package.replace('-', "_") == name.replace('-', "_")
}

fn library_named(files: &dyn Files, name: &str) -> Option<String> {
    let library = |path: &str| {
        let (folder, manifest) = (folder_of(path), manifest(files, folder_of(path))?);
        let mut names = [&manifest["lib"]["name"], &manifest["package"]["name"]].into_iter().filter_map(Value::as_str);
        library_of(files, folder, &manifest).filter(|_| names.any(|own| is_spelled(own, name)))
    };
    files.named("Cargo.toml").iter().find_map(|path| library(path))
}

fn dependency(files: &dyn Files, from: &str, name: &str) -> Located {
    if matches!(name, "std" | "core" | "alloc" | "proc_macro") {
        return Located::Library;
    }
    let Some((folder, own)) = package_of(files, from).filter(|_| !name.starts_with(char::is_uppercase)) else {
        return Located::Unknown;
    };
    let platforms = own["target"].as_object().into_iter().flat_map(|targets| targets.values());
    let tables = platforms.chain([&*own]).flat_map(|holder| DEPENDENCY_TABLES.map(|table| holder[table].as_object()));
    let Some((key, entry)) = tables.flatten().flatten().find(|(key, _)| is_spelled(key, name)) else {
        let is_own =
            own["lib"]["name"].as_str().or(own["package"]["name"].as_str()).is_some_and(|own| is_spelled(own, name));
        return library_of(files, folder, &own).filter(|_| is_own).map_or(Located::Unknown, Located::File);
    };
    let of_workspace = folders_above(from).filter(|_| entry["workspace"] == true).find_map(|top| {
        let shared = manifest(files, top)?["workspace"]["dependencies"].get(key)?.clone();
        Some((top, shared))
    });
    let (folder, entry) = of_workspace.as_ref().map_or((folder, entry), |(top, shared)| (top, shared));
    let by_path = entry["path"]
        .as_str()
        .and_then(|path| followed(folder, path))
        .and_then(|home| library_of(files, &home, &*manifest(files, &home)?));
    // A patch leads to the package of that name.
    by_path
        .or_else(|| library_named(files, entry["package"].as_str().unwrap_or(key)))
        .map_or(Located::Library, Located::File)
}
