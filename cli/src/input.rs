//! Standard input, for the verbs that read all of it.

use std::io::{self, Read};

use headwater_engine::Fault;

const MAX_MIB: usize = 64;

/// The words of a task, or standard input if the only word is `-`.
pub(crate) fn task(words: &[String]) -> Result<String, Fault> {
    if words == ["-"] { read() } else { Ok(words.join(" ")) }
}

pub(crate) fn read() -> Result<String, Fault> {
    let (mut bytes, limit) = (Vec::new(), MAX_MIB << 20);
    io::stdin().take(limit as u64 + 1).read_to_end(&mut bytes).map_err(|error| {
        Fault::new(format!("cannot read standard input: {error}"), "pipe the text in")
    })?;
    if bytes.len() > limit {
        return Err(Fault::new(format!("the input is over {MAX_MIB} MiB"), "send a part of it"));
    }
    String::from_utf8(bytes)
        .map_err(|error| Fault::new(format!("the input is not UTF-8: {error}"), "convert it"))
}
