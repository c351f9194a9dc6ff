//! Where Python's modules are.

use crate::lang::resolution::{Files, Located, ResolutionRules};
use crate::workspace::{folder_of, folders_above, joined};

pub const RULES: ResolutionRules = ResolutionRules {
    locate,
    submodule,
    named_module: |files, steps| absolute(files, "", steps),
    standard: Some((include_str!("standard.txt"), &super::GRAMMAR)),
    tuple_type: Some("tuple"),
    call_member: Some("__call__"),
    intercepts_access: Some("__get__"),
    constructor: "__init__",
    constructing_words: &["cls"],
    self_contained_modules: SELF_CONTAINED,
    is_dynamic: true,
    has_implicit_generics: true,
    ..ResolutionRules::PLAIN
};

const SELF_CONTAINED: &str = "base64 binascii bz2 calendar configparser csv datetime decimal difflib email fnmatch \
    fractions glob gzip hashlib hmac html io ipaddress json locale lzma math mimetypes os pathlib platform posixpath re \
    secrets shlex shutil socket ssl string struct subprocess sysconfig tarfile tempfile textwrap time tokenize tomllib \
    traceback unicodedata urllib uuid xml zipfile zlib zoneinfo";
/// Those that folders are often named like.
const OTHER_STANDARD: &str = "asyncio collections concurrent enum http logging multiprocessing random sys threading types typing unittest warnings";

fn locate(files: &dyn Files, from: &str, module: &str) -> Located {
    let dots = module.len() - module.trim_start_matches('.').len();
    let steps: Vec<&str> = module[dots..].split('.').filter(|step| !step.is_empty()).collect();
    match dots.checked_sub(1) {
        None => absolute(files, from, &steps),
        Some(up) => folders_above(from).nth(up).map_or(Located::Unknown, |folder| below(files, folder, &steps)),
    }
}

fn absolute(files: &dyn Files, from: &str, steps: &[&str]) -> Located {
    let Some(&first) = steps.first() else { return Located::Unknown };
    let is_package = |folder: &&str| !folder.is_empty() && package_file(files, folder).is_some();
    // The top of the root, or a folder that a script is run from.
    let mut roots: Vec<String> = folders_above(from).filter(|folder| !is_package(folder)).map(str::to_owned).collect();
    roots.extend(roots.iter().map(|root| joined(root, "src")).collect::<Vec<_>>());
    let is_file = |located: &Located| matches!(located, Located::File(_));
    if let Some(root) = roots
        .iter()
        .find(|root| is_file(&below(files, root, &[first])) && below(files, root, steps) != Located::Unknown)
    {
        return below(files, root, steps);
    }
    // Another project in the root, which is installed.
    let packages = files.named(&format!("{first}/__init__.py"));
    let homes = packages.iter().map(|path| folder_of(folder_of(path)));
    let homes: Vec<&str> = homes.filter(|home| !is_package(home)).collect();
    if let [home] = homes[..] {
        return below(files, home, steps);
    }
    // A folder that is no package gives way to a module of its name anywhere on the path.
    let is_standard =
        [SELF_CONTAINED, OTHER_STANDARD].iter().any(|names| names.split_whitespace().any(|name| name == first));
    let mut in_roots = roots.iter().map(|root| below(files, root, steps));
    if let Some(found) = in_roots.find(|found| *found != Located::Unknown && !is_standard) {
        return found;
    }
    // The root may be the package itself.
    if package_file(files, "").is_some() && steps.len() > 1 && is_file(&below(files, "", &steps[1..])) {
        return below(files, "", &steps[1..]);
    }
    let is_loose = files.named(&format!("{first}.py")).iter().any(|path| !is_package(&folder_of(path)));
    let is_ours = is_loose || !homes.is_empty() || roots.iter().any(|root| is_file(&below(files, root, &[first])));
    if is_ours { Located::Unknown } else { Located::Library }
}

fn below(files: &dyn Files, folder: &str, steps: &[&str]) -> Located {
    let path = steps.iter().fold(folder.to_owned(), |folder, step| joined(&folder, step));
    let module =
        || [".py", ".pyi"].map(|extension| format!("{path}{extension}")).into_iter().find(|file| files.has(file));
    match package_file(files, &path).or_else(|| module().filter(|_| !steps.is_empty())) {
        Some(file) => Located::File(file),
        None if path.is_empty() || files.has_folder(&path) => Located::Folder(path),
        None => Located::Unknown,
    }
}

fn package_file(files: &dyn Files, folder: &str) -> Option<String> {
    ["__init__.py", "__init__.pyi"].map(|name| joined(folder, name)).into_iter().find(|file| files.has(file))
}

fn submodule(files: &dyn Files, module: &str, name: &str) -> Located {
    match module.rsplit('/').next() {
        Some("__init__.py" | "__init__.pyi") => below(files, folder_of(module), &[name]),
        _ if files.has(module) => Located::Unknown,
        _ => below(files, module, &[name]),
    }
}
