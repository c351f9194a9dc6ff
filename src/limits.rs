//! The bounds on what symbroker takes in. docs/limits.md lists them for users.

use std::time::Duration;

const MIB: usize = 1 << 20;

pub const MAX_FILE_BYTES: usize = 10 * MIB;
pub const MAX_PARSE_TIME: Duration = Duration::from_secs(10);
/// Declarations inside declarations. Expressions may nest to any depth.
pub const MAX_NESTING: usize = 100;
/// The uses in what lies deeper are known by name alone.
pub const MAX_EXPRESSION_DEPTH: usize = 400;
/// So is a use that takes more steps than this to resolve, or more within one another.
pub const MAX_RESOLUTION_STEPS: usize = 50_000;
pub const MAX_RESOLUTION_DEPTH: usize = 800;
/// Clients give up after a minute, so a call answers within 45 s. It waits for servers this long, which leaves syntax
/// time to stand in, and it starts on no further file after the next.
pub const MAX_SERVER_WAIT: Duration = Duration::from_secs(35);
pub const MAX_WORKING_TIME: Duration = Duration::from_secs(40);

pub const MAX_REQUEST_BYTES: usize = 16 * MIB;
/// On stdio, no call starts while the client has this much left to read, and nothing is read while this much waits.
pub const MAX_UNREAD_REPLY_BYTES: usize = MIB;
pub const MAX_WAITING_REQUEST_BYTES: usize = 32 * MIB;
pub const MAX_HUNKS: usize = 50_000;
pub const MAX_BATCH_OPERATIONS: usize = 50;
/// Any name, pattern, glob, path, key or revision.
pub const MAX_STRING_BYTES: usize = 8192;
pub const MAX_COMPILED_PATTERN_BYTES: usize = 10 * MIB;

pub const MAX_SERVER_MESSAGE_BYTES: usize = 64 * MIB;
pub const MAX_CONCURRENT_CALLS: usize = 32;
pub const MAX_HTTP_CONNECTIONS: usize = 128;
