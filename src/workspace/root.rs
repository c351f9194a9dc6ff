//! A root folder, and the boundary that no read crosses.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;
use parking_lot::Mutex;

use super::decode::{check_size, decode};
use super::git::Git;
use super::paths::real_path;
use super::read::{self, unreadable};
use super::{Hidden, RelativePath, Stamp, StatedEncoding, Trust, folders_above};
use crate::model::{Error, ErrorCode, Result, Text};

/// By a file's path and content: `None` if it is in no language.
type EncodingRuleOf = dyn Fn(&str, &[u8]) -> Option<StatedEncoding> + Send + Sync;

/// Where a text was read from.
#[derive(Clone, Copy)]
pub enum Origin {
    Editor,
    /// With the stamp that vouches for it, if one does.
    Disk(Option<Stamp>),
}

pub struct Root {
    pub slug: String,
    /// Canonical.
    pub path: PathBuf,
    pub is_trusted: bool,
    pub trust: Arc<Trust>,
    encoding_rule_of: Box<EncodingRuleOf>,
    buffers: DashMap<RelativePath, Arc<Text>>,
    edited_buffers: Mutex<Vec<RelativePath>>,
}

impl Root {
    pub fn open(
        folder: &Path,
        slug: Option<&str>,
        trust: Arc<Trust>,
        is_trusted: impl Fn(&Path) -> bool,
    ) -> Result<Self> {
        let refused = |why: String| Error::invalid("root", format!("cannot use {} as a root: {why}", folder.display()));
        let path = dunce::canonicalize(folder).map_err(|error| refused(error.to_string()))?;
        path.read_dir().map_err(|error| refused(error.to_string()))?;
        let folder_name = path.file_name().map_or("root".into(), |name| name.to_string_lossy());
        let slug = slug_of(slug.unwrap_or(&folder_name));
        let is_trusted = is_trusted(&path);
        trust.register(&path, is_trusted);
        let encoding_rule_of = Box::new(|_: &str, _: &[u8]| None);
        Ok(Self {
            slug,
            is_trusted,
            trust,
            path,
            encoding_rule_of,
            buffers: DashMap::new(),
            edited_buffers: Mutex::default(),
        })
    }

    /// A language can have its own rule for a file's encoding.
    pub fn with_encoding_rules(self, encoding_rule_of: Box<EncodingRuleOf>) -> Self {
        Self { encoding_rule_of, ..self }
    }

    pub fn git(&self) -> Result<Git> {
        Git::at(&self.path, &self.trust)
    }

    pub fn absolute(&self, path: &str) -> PathBuf {
        path.split('/').filter(|part| !part.is_empty()).fold(self.path.clone(), |whole, part| whole.join(part))
    }

    /// Where a path as a user writes it really leads. It need not exist, and is empty for the root itself.
    pub fn resolve(&self, written: &str) -> Result<RelativePath> {
        if written.contains('\0') {
            return Err(Error::new(ErrorCode::InvalidArguments, "a path cannot hold a NUL"));
        }
        // A backslash or an outer space is part of a name only where such a file exists.
        let tidied = written.trim().replace('\\', "/");
        let is_literal =
            tidied != written && !written.contains("..") && self.path.join(written).symlink_metadata().is_ok();
        let real = real_path(&self.path.join(if is_literal { written } else { &tidied }));
        self.relative(&real).ok_or_else(|| self.outside(written))
    }

    /// For a path with no link in it.
    pub fn relative(&self, real: &Path) -> Option<RelativePath> {
        let inner = real.strip_prefix(&self.path).ok()?.to_str()?;
        Some(if cfg!(windows) { inner.replace('\\', "/").into() } else { inner.into() })
    }

    fn outside(&self, path: &str) -> Error {
        Error::new(ErrorCode::PathOutsideRoot, format!("{path} leads outside the root {}", self.path.display()))
    }

    /// The file's present text: the editor's, if it has one.
    pub fn read(&self, path: &str) -> Result<Arc<Text>> {
        self.read_with_origin(path).0
    }

    pub fn read_with_origin(&self, path: &str) -> (Result<Arc<Text>>, Origin) {
        if let Some(buffer) = self.buffers.get(path) {
            return (check_size(path, buffer.len()).map(|()| buffer.clone()), Origin::Editor);
        }
        match read::read_whole(path, || self.open_file(path)) {
            Ok((bytes, stamp)) => (self.decode(path, bytes, None).map(Arc::new), Origin::Disk(stamp)),
            Err(error) => (Err(error), Origin::Disk(None)),
        }
    }

    /// The text on disk.
    pub fn read_saved(&self, path: &str) -> Result<Text> {
        self.decode(path, self.read_bytes(path)?, None)
    }

    pub fn read_bytes(&self, path: &str) -> Result<Vec<u8>> {
        Ok(read::read_whole(path, || self.open_file(path))?.0)
    }

    /// Reads `bytes` as a version of the file at `path`, of which `sibling` is another.
    pub fn decode(&self, path: &str, bytes: Vec<u8>, sibling: Option<&Text>) -> Result<Text> {
        let stated = (self.encoding_rule_of)(path, &bytes);
        decode(path, bytes, stated, sibling)
    }

    /// What a file of this name could hold. One without an extension could be a script, unless it is like `LICENSE`.
    pub fn may_hide(&self, path: &str) -> Hidden {
        let could_be_script = Path::new(path).extension().is_none() && !path.ends_with(char::is_uppercase);
        if could_be_script || (self.encoding_rule_of)(path, b"").is_some() { Hidden::Code } else { Hidden::Text }
    }

    /// Enough of the file to hold a shebang.
    pub fn read_opening(&self, path: &str) -> Option<String> {
        if let Some(buffer) = self.buffers.get(path) {
            return buffer.lines().next().map(str::to_owned);
        }
        let mut opening = [0; 200];
        let length = self.open_file(path).ok()?.read(&mut opening).ok()?;
        Some(String::from_utf8_lossy(&opening[..length]).trim_start_matches('\u{feff}').to_owned())
    }

    /// Follows no link, so one that was swapped in since `path` was resolved leads nowhere.
    fn open_file(&self, path: &str) -> Result<File> {
        if path.split('/').any(|part| part == "..") {
            return Err(self.outside(path));
        }
        let absolute = self.absolute(path);
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat2};
            use rustix::io::Errno;
            let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
            match openat2(CWD, &absolute, flags, Mode::empty(), ResolveFlags::NO_SYMLINKS) {
                Ok(descriptor) => return Ok(descriptor.into()),
                // A link, an old kernel or a sandbox: the portable way tells which.
                Err(Errno::LOOP | Errno::NOSYS | Errno::PERM) => {}
                Err(errno) => return Err(unreadable(path, &errno.into())),
            }
        }
        let real = real_path(&absolute);
        if !real.starts_with(&self.path) {
            return Err(self.outside(path));
        }
        if real != absolute || absolute.is_symlink() {
            return Err(Error::new(
                ErrorCode::FileNotFound,
                format!("{path} is a link that leads to no file of its own"),
            ));
        }
        read::open(&real).map_err(|error| unreadable(path, &error))
    }

    /// Lays an editor's text over the file, or with `None` takes it away.
    pub fn set_buffer(&self, path: RelativePath, text: Option<Arc<Text>>) {
        match text {
            Some(text) => drop(self.buffers.insert(path.clone(), text)),
            None => drop(self.buffers.remove(&path)),
        }
        let mut edited = self.edited_buffers.lock();
        if !edited.contains(&path) {
            edited.push(path);
        }
    }

    pub fn buffers(&self) -> Vec<(RelativePath, Arc<Text>)> {
        self.buffers.iter().map(|entry| (entry.key().clone(), entry.value().clone())).collect()
    }

    pub fn has_buffer(&self, path: &str) -> bool {
        self.buffers.contains_key(path)
    }

    /// Whether anything is at `path`, on disk or in an editor.
    pub fn holds(&self, path: &str) -> bool {
        self.has_buffer(path) || self.absolute(path).exists()
    }

    pub(super) fn take_edited_buffers(&self) -> Vec<RelativePath> {
        std::mem::take(&mut self.edited_buffers.lock())
    }

    /// The nearest folder from `path`'s own up to the root for which `is_marked` holds.
    pub fn nearest_folder<'a>(&self, path: &'a str, mut is_marked: impl FnMut(&Path) -> bool) -> Option<&'a str> {
        folders_above(path).find(|folder| is_marked(&self.absolute(folder)))
    }
}

fn slug_of(name: &str) -> String {
    let mut slug = String::new();
    let mut in_run = false;
    for character in name.to_lowercase().chars() {
        let is_kept = character.is_alphanumeric() || "._-".contains(character);
        if is_kept || !in_run {
            slug.push(if is_kept { character } else { '-' });
        }
        in_run = !is_kept;
    }
    slug
}

#[cfg(test)]
mod tests {
    #[test]
    fn slugs() {
        assert_eq!(["My  App (v2)", "a_b.c--d", "Café"].map(super::slug_of), ["my-app-v2-", "a_b.c--d", "café"]);
    }
}
