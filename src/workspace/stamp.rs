use std::fs::Metadata;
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

    pub fn digest(self, seed: u64) -> u64 {
        let [modified, changed] = [self.modified, self.changed].map(|time| time.as_nanos() as u64);
        let fields = [self.size, modified, changed, self.inode].map(u64::to_le_bytes);
        xxhash_rust::xxh3::xxh3_64_with_seed(fields.as_flattened(), seed)
    }

    /// 0 where the platform has none.
    pub fn inode(self) -> u64 {
        self.inode
    }

    pub fn is_after(self, time: SystemTime) -> bool {
        UNIX_EPOCH + self.changed > time
    }

    /// The stamp, unless the file is so new that another write could still get the same one.
    pub fn settled(metadata: &Metadata) -> Option<Self> {
        let stamp = Self::of(metadata);
        let is_coarse = stamp.changed.subsec_nanos() == 0;
        let tick = if is_coarse { Duration::from_secs(3) } else { Duration::from_millis(100) };
        (stamp.changed + tick < SystemTime::now().duration_since(UNIX_EPOCH).ok()?).then_some(stamp)
    }
}
