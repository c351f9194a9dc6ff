//! Reads any number of objects through one git process.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::Stdio;

use super::{Git, failed};
use crate::limits::MAX_FILE_BYTES;
use crate::model::{Error, ErrorCode, Result};

impl Git {
    /// Hands each object's content to `take`, in order. One too large is cut just past the limit, so it stays too large.
    pub fn read_blobs(&self, ids: &[&str], mut take: impl FnMut(usize, Result<Vec<u8>>)) -> Result<()> {
        if ids.is_empty() {
            return Ok(());
        }
        let broken = |error: io::Error| failed(format!("git cat-file failed: {error}"));
        let mut command = self.command(&["cat-file", "--batch", "--buffer"])?;
        let mut git =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().map_err(broken)?;
        let (mut input, output) = git.stdin.take().zip(git.stdout.take()).expect("both streams are piped");
        let outcome = std::thread::scope(|scope| {
            // A failure to write shows as a reply that is cut short.
            scope.spawn(move || input.write_all((ids.join("\n") + "\n").as_bytes()));
            let mut output = BufReader::with_capacity(1 << 16, output);
            (0..ids.len()).try_for_each(|index| read_object(&mut output).map(|content| take(index, content)))
        });
        git.wait().map_err(broken)?;
        outcome.map_err(broken)
    }
}

fn read_object(output: &mut impl BufRead) -> io::Result<Result<Vec<u8>>> {
    let mut header = String::new();
    if output.read_line(&mut header)? == 0 {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    let Some(size) = header.split_whitespace().nth(2).and_then(|size| size.parse::<usize>().ok()) else {
        return Ok(Err(Error::new(ErrorCode::GitFailed, "its object is not in this partial clone")));
    };
    let mut content = vec![0; size.min(MAX_FILE_BYTES + 1)];
    output.read_exact(&mut content)?;
    io::copy(&mut output.take((size - content.len() + "\n".len()) as u64), &mut io::sink())?;
    Ok(Ok(content))
}
