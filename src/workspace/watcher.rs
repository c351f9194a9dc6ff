//! Learns which paths changed without looking at them all.
//!
//! inotify queues an event inside the system call that makes the change, so reading the queue dry at the start of a
//! call is a barrier: every write that has finished is in it. Nothing runs in between, so an idle broker costs nothing.
//! No other platform's interface gives that guarantee, and there the [`Tracker`](super::Tracker) sweeps instead.

pub use platform::Watcher;

#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub enum Event {
    /// A file was written to.
    Written(String),
    /// Something appeared at, left or was replaced at this path.
    Replaced(String),
    /// Events were dropped.
    Overflow,
    /// The root was moved or deleted.
    RootGone,
}

#[cfg(target_os = "linux")]
mod platform {
    use std::mem::MaybeUninit;
    use std::os::fd::OwnedFd;
    use std::path::Path;
    use std::sync::OnceLock;

    use parking_lot::Mutex;
    use rustc_hash::FxHashMap;
    use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
    use rustix::io::Errno;

    use super::Event;

    /// NFS, SMB, CIFS, SMB2, FUSE (which virtiofs is), 9P, Ceph, AFS, Lustre and vboxsf: others can write to these unseen.
    const SHARED_FILE_SYSTEMS: [u32; 10] = [
        0x6969,
        0x517B,
        0xFF53_4D42,
        0xFE53_4D42,
        0x6573_5546,
        0x0102_1997,
        0x00C3_6400,
        0x5346_414F,
        0x0BD0_0BD0,
        0x786F_4256,
    ];

    pub struct Watcher {
        queue: OwnedFd,
        folders: Mutex<FxHashMap<i32, String>>,
        failure: OnceLock<String>,
    }

    impl Watcher {
        pub fn new() -> Result<Self, String> {
            let queue = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK);
            let queue = queue.map_err(|errno| format!("inotify is not available: {errno}"))?;
            Ok(Self { queue, folders: Mutex::default(), failure: OnceLock::new() })
        }

        /// Must be called before the folder is listed, or a file made in between is missed.
        pub fn watch(&self, absolute: &Path, relative: &str) {
            let changes = WatchFlags::MODIFY | WatchFlags::CLOSE_WRITE | WatchFlags::ATTRIB | WatchFlags::MOVE_SELF;
            let entries = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE;
            let flags = changes | entries | WatchFlags::ONLYDIR | WatchFlags::DONT_FOLLOW;
            if rustix::fs::statfs(absolute).is_ok_and(|system| SHARED_FILE_SYSTEMS.contains(&(system.f_type as u32))) {
                return self.fail("the file system sends no events for other machines' writes");
            }
            match inotify::add_watch(&self.queue, absolute, flags) {
                Ok(watch) => drop(self.folders.lock().insert(watch, relative.to_owned())),
                // Its parent's watch tells when that changes.
                Err(Errno::NOENT | Errno::NOTDIR | Errno::ACCESS) if !relative.is_empty() => {}
                Err(Errno::NOSPC) => self.fail("fs.inotify.max_user_watches is used up"),
                Err(errno) => self.fail(&format!("a folder cannot be watched: {errno}")),
            }
        }

        fn fail(&self, why: &str) {
            self.failure.get_or_init(|| why.to_owned());
        }

        /// Why the events can no longer be relied on.
        pub fn failure(&self) -> Option<&str> {
            self.failure.get().map(String::as_str)
        }

        pub fn drain(&self) -> Vec<Event> {
            let mut buffer = [MaybeUninit::uninit(); 16 * 1024];
            let mut reader = inotify::Reader::new(&self.queue, &mut buffer);
            let (mut events, mut folders) = (Vec::new(), self.folders.lock());
            loop {
                let event = match reader.next() {
                    Ok(event) => event,
                    Err(Errno::INTR) => continue,
                    Err(Errno::AGAIN) => return events,
                    Err(errno) => {
                        self.fail(&format!("events cannot be read: {errno}"));
                        return events;
                    }
                };
                let flags = event.events();
                if flags.intersects(ReadFlags::QUEUE_OVERFLOW | ReadFlags::UNMOUNT) {
                    events.push(Event::Overflow);
                }
                let Some(folder) = folders.get(&event.wd()) else { continue };
                if let Some(name) = event.file_name().map(|name| name.to_string_lossy()) {
                    let path = crate::workspace::joined(folder, &name);
                    let is_write = flags.intersects(ReadFlags::MODIFY | ReadFlags::CLOSE_WRITE);
                    events.push(if is_write { Event::Written(path) } else { Event::Replaced(path) });
                } else if folder.is_empty() && flags.intersects(ReadFlags::IGNORED | ReadFlags::MOVE_SELF) {
                    events.push(Event::RootGone);
                } else if flags.contains(ReadFlags::IGNORED) {
                    folders.remove(&event.wd());
                }
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod platform {
    pub enum Watcher {}

    impl Watcher {
        pub fn new() -> Result<Self, String> {
            Err("this platform's events can arrive late".to_owned())
        }

        pub fn watch(&self, _absolute: &std::path::Path, _relative: &str) {
            match *self {}
        }

        pub fn failure(&self) -> Option<&str> {
            match *self {}
        }

        pub fn drain(&self) -> Vec<super::Event> {
            match *self {}
        }
    }
}
