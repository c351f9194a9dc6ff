//! What a git process inherits. A hook that calls us has variables set for one repository, which need not be this one.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use super::super::git_top_level;
use super::super::paths::real_path;
use super::git_folder;

pub const LITERAL_PATHS: &str = "GIT_LITERAL_PATHSPECS";
const INDEX: &str = "GIT_INDEX_FILE";
const NEVER_PASSED_ON: [&str; 10] = [
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_PREFIX",
    "GIT_CONFIG",
    "GIT_CONFIG_PARAMETERS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];
const OF_ONE_REPOSITORY: [&str; 4] =
    ["GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE"];

/// The top of the repository that this process was started in.
static HOME_TOP: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| Some(git_top_level(&real_path(&std::env::current_dir().ok()?))?.to_owned()));

/// The index that the environment names, if it is this repository's. Under `git commit -a` it alone has what is staged.
pub fn chosen_index(top: &Path) -> Option<PathBuf> {
    let written = std::env::var_os(INDEX).filter(|written| !written.is_empty())?;
    let index = real_path(&HOME_TOP.as_deref().unwrap_or(top).join(written));
    let is_own = match index.parent().filter(|folder| folder.join("HEAD").exists()) {
        Some(holder) => git_folder(top).is_some_and(|own| real_path(&own) == holder),
        None => HOME_TOP.as_deref() == Some(top),
    };
    is_own.then_some(index)
}

pub fn prepare(command: &mut Command, top: &Path, overrides: &[(String, &str)]) {
    let foreign = OF_ONE_REPOSITORY.iter().filter(|_| HOME_TOP.as_deref() != Some(top));
    for variable in NEVER_PASSED_ON.iter().chain(foreign).chain([&INDEX]) {
        command.env_remove(variable);
    }
    command.envs(chosen_index(top).map(|index| (INDEX, index)));
    command.envs([("GIT_OPTIONAL_LOCKS", "0"), ("GIT_NO_LAZY_FETCH", "1"), (LITERAL_PATHS, "1"), ("LC_ALL", "C")]);
    // Before 2.44 only this keeps a partial clone from running its remote's transport.
    command.env("GIT_ALLOW_PROTOCOL", "");
    for (number, (name, value)) in overrides.iter().enumerate() {
        // `-c` would cut the name at its `=`. A git before 2.31 refuses the other way, and so runs nothing either.
        if name.contains('=') {
            let variable = format!("SYMBROKER_SETTING_{number}");
            command.arg(format!("--config-env={name}={variable}")).env(variable, value);
        } else {
            command.arg("-c").arg(format!("{name}={value}"));
        }
    }
}

/// Where git has the user's settings and ignore rules.
pub fn user_folder() -> PathBuf {
    let chosen = std::env::var_os("XDG_CONFIG_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    chosen.unwrap_or_else(|| dirs::home_dir().unwrap_or_default().join(".config")).join("git")
}

/// Equal in processes to which git gives the same answers. `None` in a hook, whose variables hold for it alone.
pub fn circumstances() -> Option<impl Hash> {
    const READ_BY_GIT: [&str; 10] = [
        "HOME",
        "GIT_CONFIG_GLOBAL",
        "GIT_CONFIG_SYSTEM",
        "GIT_CONFIG_NOSYSTEM",
        "GIT_CONFIG_KEY_",
        "GIT_CONFIG_VALUE_",
        "GIT_ATTR_",
        "GIT_CEILING_DIRECTORIES",
        "GIT_NO_REPLACE_OBJECTS",
        "GIT_REPLACE_REF_BASE",
    ];
    if OF_ONE_REPOSITORY.iter().chain([&INDEX]).any(|name| std::env::var_os(name).is_some()) {
        return None;
    }
    let is_read =
        |name: &str| READ_BY_GIT.iter().any(|read| name == *read || (read.ends_with('_') && name.starts_with(read)));
    let variables: BTreeMap<_, _> =
        std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_read)).collect();
    Some((variables, user_folder(), which::which("git").ok().map(|program| real_path(&program))))
}
