//! The frames of the protocol. Nothing in the input ends the reading, except its end.

use std::io::{self, BufRead, Read};
use std::thread::{self, JoinHandle};

use crossbeam_channel::{Receiver, Sender, unbounded};
use lsp_server::{ErrorCode, Message, RequestId};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::client::Client;

const MAX_HEADER_BYTES: u64 = 4 << 10;
const MAX_BODY_BYTES: u64 = 256 << 20;

/// A frame that holds no message.
pub struct Undecodable {
    /// The request that waits for a reply, if that much can be told.
    id: Option<RequestId>,
    reason: String,
}

/// Reads and writes on a thread each. The writer ends once every sender is gone.
pub(crate) fn stdio() -> (Receiver<Message>, Sender<Message>, JoinHandle<io::Result<()>>) {
    let ((to_server, inbox), (outbox, to_editor)) = (unbounded(), unbounded::<Message>());
    let client = Client::new(outbox.clone());
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(frame) = read_message(&mut input) {
            match frame {
                Ok(Message::Notification(it)) if it.method == "exit" => break,
                Ok(message) => _ = to_server.send(message),
                Err(Undecodable { id: Some(id), reason }) => {
                    client.refuse(id, ErrorCode::InvalidRequest, &reason);
                }
                Err(Undecodable { id: None, reason }) => {
                    client.warn(format!("a message from the editor was ignored: {reason}"));
                }
            }
        }
    });
    let write = move || to_editor.iter().try_for_each(|it| it.write(&mut io::stdout().lock()));
    (inbox, outbox, thread::spawn(write))
}

/// The next message, or `None` at the end of the input.
pub fn read_message(input: &mut impl BufRead) -> Option<Result<Message, Undecodable>> {
    let length = content_length(input)?;
    let (mut frame, mut body) = (input.take(length), Vec::new());
    if length > MAX_BODY_BYTES {
        io::copy(&mut frame, &mut io::sink()).ok()?;
        let reason = format!("a message may have at most {} MiB", MAX_BODY_BYTES >> 20);
        return Some(Err(Undecodable { id: None, reason }));
    }
    frame.read_to_end(&mut body).ok()?;
    Some(decode(&String::from_utf8_lossy(&body)))
}

/// Reads to the end of the next header that states a length. After a length that was too short,
/// the rest of that body stands before the name, on the same line.
fn content_length(input: &mut impl BufRead) -> Option<u64> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line).ok().filter(|&it| it > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse().ok();
        } else if line.trim().is_empty() && length.is_some() {
            return length;
        }
    }
}

fn decode(body: &str) -> Result<Message, Undecodable> {
    #[derive(Deserialize)]
    struct Envelope {
        id: RequestId,
        #[serde(rename = "method")]
        _method: IgnoredAny,
    }
    let fixed = |_| serde_json::from_str(&without_lone_surrogates(body));
    serde_json::from_str(body).or_else(fixed).map_err(|error| Undecodable {
        id: serde_json::from_str::<Envelope>(body).ok().map(|it| it.id),
        reason: error.to_string(),
    })
}

/// An editor's buffer can hold half a surrogate pair. U+FFFD is as wide, so positions stay right.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut fixed, mut at) = (json.to_owned(), 0);
    while at < json.len() {
        at += match (json.as_bytes()[at], unit(at)) {
            (_, Some(0xd800..0xdc00)) if matches!(unit(at + 6), Some(0xdc00..0xe000)) => 12,
            (_, Some(0xd800..0xe000)) => {
                fixed.replace_range(at..at + 6, "\\ufffd");
                6
            }
            (b'\\', _) => 2,
            _ => 1,
        };
    }
    fixed
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_half_a_pair_is_replaced() {
        let fixed = super::without_lone_surrogates(r"\ud83d\ud83d\ude00 \\ud83d é\ude00");
        assert_eq!(fixed, r"\ufffd\ud83d\ude00 \\ud83d é\ufffd");
    }
}
