use std::fs::Metadata;
use std::num::NonZeroU64;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// What the file system says of a file's version without its being read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    size: u64,
    modified: Duration,
    /// Unlike `modified`, no program can set this back.
    changed: Duration,
    inode: u64,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        let modified =
            metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
        #[cfg(unix)]
        let (changed, inode) = {
            use std::os::unix::fs::MetadataExt;
            (Duration::new(metadata.ctime().max(0).cast_unsigned(), metadata.ctime_nsec() as u32), metadata.ino())
        };
        #[cfg(not(unix))]
        let (changed, inode) = (modified, 0);
        Self { size: metadata.len(), modified, changed, inode }
    }

    pub fn at(path: &Path) -> Option<Self> {
        path.metadata().ok().as_ref().map(Self::of)
    }

    /// 0 where the platform has none.
    pub fn inode(self) -> u64 {
        self.inode
    }

    pub fn is_after(self, time: SystemTime) -> bool {
        UNIX_EPOCH + self.changed > time
    }
}

/// A hash of a stamp that vouches for a file's content. There is one for every file, so it is small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seal(NonZeroU64);

impl Seal {
    /// `None` while the file is so new that another write could still get the same stamp.
    pub fn of(metadata: &Metadata) -> Option<Self> {
        let Stamp { size, modified, changed, inode } = Stamp::of(metadata);
        let is_coarse = changed.subsec_nanos() == 0;
        let tick = if is_coarse { Duration::from_secs(3) } else { Duration::from_millis(100) };
        let is_settled = changed + tick < SystemTime::now().duration_since(UNIX_EPOCH).ok()?;
        let fields = [size, modified.as_nanos() as u64, changed.as_nanos() as u64, inode].map(u64::to_le_bytes);
        NonZeroU64::new(xxhash_rust::xxh3::xxh3_64(fields.as_flattened())).filter(|_| is_settled).map(Self)
    }

    pub fn bits(self) -> u64 {
        self.0.get()
    }
}
