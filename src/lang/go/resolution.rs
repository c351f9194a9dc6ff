//! Where Go's packages are.

use serde_json::Value;

use crate::lang::resolution::{Files, LibraryResults, Located, ResolutionRules};
use crate::workspace::{folder_of, folders_above, joined};

pub const RULES: ResolutionRules = ResolutionRules {
    locate,
    may_rename: |_, _| false,
    is_importable: |package| !package.ends_with("_test") && package != "main",
    standard: Some((include_str!("standard.txt"), &super::GRAMMAR)),
    library_results: LibraryResults::OwnValues,
    overloads_operators: false,
    labels_may_be_keys: true,
    ..ResolutionRules::PLAIN
};

fn locate(files: &dyn Files, from: &str, import: &str) -> Located {
    let manifests = files.named("go.mod");
    let inside = |manifest: &str| {
        let module = files.manifest(manifest, module_path)?;
        let module = module.as_str()?;
        let rest = if module == "std" {
            import
        } else {
            import.strip_prefix(module).filter(|rest| rest.is_empty() || rest.starts_with('/'))?
        };
        let folder = joined(folder_of(manifest), rest.trim_start_matches('/')).trim_end_matches('/').to_owned();
        let is_own = folders_above(from).any(|around| around == folder_of(manifest));
        (folder.is_empty() || files.has_folder(&folder)).then_some((module.len(), is_own, folder))
    };
    let vendored = || {
        folders_above(from)
            .map(|around| joined(around, &format!("vendor/{import}")))
            .find(|folder| files.has_folder(folder))
    };
    if let Some(folder) =
        manifests.iter().filter_map(|manifest| inside(manifest)).max().map(|(.., folder)| folder).or_else(vendored)
    {
        return Located::Folder(folder);
    }
    // With no module around it, nothing says what the root's own packages are imported as.
    let has_module = folders_above(from).any(|around| files.has(&joined(around, "go.mod")));
    let mut tails = import.match_indices('/').map(|(slash, _)| &import[slash + 1..]);
    if !has_module && tails.any(|tail| files.has_folder(tail)) { Located::Unknown } else { Located::Library }
}

fn module_path(manifest: &str) -> Option<Value> {
    let path = manifest.lines().find_map(|line| line.trim().strip_prefix("module")?.split_whitespace().next())?;
    Some(path.trim_matches('"').into())
}
