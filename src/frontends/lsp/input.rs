//! What the editor sends, made safe for tower-lsp, which stops at the first message that it cannot read.

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tower_lsp::jsonrpc::{self, ErrorCode, Id};

use crate::servers::framing::{Deframer, TooLarge, parse_json};

/// A request that stands for a message which could not be read. Its parameters are the error to answer with.
pub const UNREADABLE: &str = "$/symbroker/unreadable";
const CHUNK_BYTES: usize = 1 << 16;

pub fn from_stdin() -> impl AsyncRead + Unpin {
    let (mut cleaned, output) = tokio::io::duplex(CHUNK_BYTES);
    tokio::spawn(async move {
        let (mut stdin, mut deframer, mut chunk) = (tokio::io::stdin(), Deframer::default(), vec![0; CHUNK_BYTES]);
        while let Ok(length @ 1..) = stdin.read(&mut chunk).await {
            deframer.push(&chunk[..length]);
            while let Some(body) = deframer.next_body().transpose() {
                let message = readable(body).to_string();
                cleaned.write_all(format!("Content-Length: {}\r\n\r\n{message}", message.len()).as_bytes()).await?;
            }
        }
        std::io::Result::Ok(())
    });
    output
}

fn readable(body: Result<&[u8], TooLarge>) -> Value {
    let refusal = |id: Id, code: ErrorCode, why: String| json!({"jsonrpc": "2.0", "id": id, "method": UNREADABLE, "params": {"code": code, "message": why}});
    let message: Value = match body.map(parse_json) {
        Ok(Ok(message)) => message,
        Ok(Err(error)) => return refusal(Id::Null, ErrorCode::ParseError, format!("this is not JSON: {error}")),
        Err(error) => return refusal(Id::Null, ErrorCode::InvalidRequest, format!("a message was dropped: {error}")),
    };
    let checked = match message.get("method") {
        Some(_) => jsonrpc::Request::deserialize(&message).map(drop),
        None => jsonrpc::Response::deserialize(&message).map(drop),
    };
    match checked {
        Ok(()) => message,
        Err(error) => {
            let id = message.get("method").and_then(|_| Id::deserialize(&message["id"]).ok()).unwrap_or(Id::Null);
            refusal(id, ErrorCode::InvalidRequest, format!("this is no JSON-RPC message: {error}"))
        }
    }
}
