//! Reads any number of objects through one git process.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::Stdio;

use super::{Git, cannot_run, complaint, failed};
use crate::limits::MAX_FILE_BYTES;
use crate::model::{Error, Result};

impl Git {
    /// Hands each object's content to `take`, in order. One too large is cut just past the limit, so it stays too large.
    pub fn read_blobs(&self, ids: &[&str], mut take: impl FnMut(usize, Result<Vec<u8>>)) -> Result<()> {
        let mut done = 0;
        while done < ids.len() {
            let stderr = self.read_until_it_stops(&ids[done..], |content| {
                take(done, content);
                done += 1;
            })?;
            if done < ids.len() {
                // Some versions die at an object that they may not fetch, where others say that it is missing.
                let said = String::from_utf8_lossy(&stderr);
                if !said.contains("from promisor remote") && !said.contains("' not allowed") {
                    return Err(complaint("cat-file", &stderr));
                }
                take(done, Err(not_in_clone()));
                done += 1;
            }
        }
        Ok(())
    }

    /// Returns what git wrote to stderr.
    fn read_until_it_stops(&self, ids: &[&str], mut take: impl FnMut(Result<Vec<u8>>)) -> Result<Vec<u8>> {
        let mut command = self.command(&["cat-file", "--batch", "--buffer"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut git = command.spawn().map_err(cannot_run)?;
        let (mut input, output) = git.stdin.take().zip(git.stdout.take()).expect("both streams are piped");
        std::thread::scope(|scope| {
            // A failure to write shows as a reply that is cut short.
            scope.spawn(move || input.write_all((ids.join("\n") + "\n").as_bytes()));
            let ending = scope.spawn(move || git.wait_with_output());
            let mut output = BufReader::with_capacity(1 << 16, output);
            ids.iter().map_while(|_| read_object(&mut output).ok()).for_each(&mut take);
            drop(output);
            Ok(ending.join().expect("waiting does not panic").map_err(cannot_run)?.stderr)
        })
    }
}

fn not_in_clone() -> Error {
    failed("its content is not in this partial clone, which symbroker does not fetch into")
}

fn read_object(output: &mut impl BufRead) -> io::Result<Result<Vec<u8>>> {
    let mut header = String::new();
    if output.read_line(&mut header)? == 0 {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    let Some(size) = header.split_whitespace().nth(2).and_then(|size| size.parse::<usize>().ok()) else {
        return Ok(Err(not_in_clone()));
    };
    let mut content = vec![0; size.min(MAX_FILE_BYTES + 1)];
    output.read_exact(&mut content)?;
    io::copy(&mut output.take((size - content.len() + "\n".len()) as u64), &mut io::sink())?;
    Ok(Ok(content))
}
