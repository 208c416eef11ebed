//! Whether a service address stays on this machine, told from its text alone.
//!
//! Clients differ in how they split an address. Where two could disagree, it is refused.

use std::fmt;
use std::net::IpAddr;

use percent_encoding::percent_decode_str;

/// None of these quotes the address: in a mistyped one, any part may be the password.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Doubt {
    Remote,
    NoHost,
    Indirect,
    Ambiguous,
    Unknown,
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Doubt::Remote => "names a host that is not loopback",
            Doubt::NoHost => "names no host, so the client would choose one",
            Doubt::Indirect => "takes its host from a variable, a service file or DNS",
            Doubt::Ambiguous => "can be read in more than one way",
            Doubt::Unknown => "has a form that the guard does not know",
        })
    }
}

pub(super) fn inspect(address: &str) -> Result<(), Doubt> {
    let address = address.trim();
    if address.contains(|c: char| c.is_control() || c == '\\') {
        return Err(Doubt::Ambiguous);
    }
    if address.split(',').all(|it| split_scheme(it.trim()).is_some()) {
        return address.split(',').try_for_each(|it| url(it.trim()));
    }
    let is_file = ["sqlite:", "jdbc:sqlite:", "file:", "unix:", ":memory:"]
        .iter()
        .any(|it| address.starts_with(it) && !address.contains("//"));
    match address {
        _ if split_scheme(address).is_some() => url(address),
        _ if is_file => Ok(()),
        _ if address.contains('=') => match settings(pairs(address)?)? {
            true => Ok(()),
            false => Err(Doubt::NoHost),
        },
        _ => address.split(',').try_for_each(host),
    }
}

fn split_scheme(address: &str) -> Option<(&str, &str)> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "+-._:".contains(c);
    address.split_once("://").filter(|(scheme, _)| scheme.chars().all(is_plain))
}

fn url(address: &str) -> Result<(), Doubt> {
    let (scheme, rest) = split_scheme(address).ok_or(Doubt::Ambiguous)?;
    let scheme = scheme.to_ascii_lowercase();
    let (authority, tail) = rest.split_at(rest.find(['/', '?', ';']).unwrap_or(rest.len()));
    let hosts = authority.split_once('@').map_or(authority, |(_, hosts)| hosts);
    let path = tail.split('?').next().unwrap_or(tail);
    if rest.contains(['#', ' ']) || hosts.contains('@') || tail.contains('@') {
        return Err(Doubt::Ambiguous);
    }
    if path.contains(',') || tail.contains("://") {
        return Err(Doubt::Ambiguous);
    }
    if scheme.ends_with("+srv") {
        return Err(Doubt::Indirect);
    }
    // SQLite has no server, so in `sqlite://data.db` the name is a file's.
    if matches!(scheme.as_str(), "sqlite" | "sqlite3") && !hosts.contains(',') {
        return Ok(());
    }

    let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let query = tail.split(['?', '&', ';']).filter_map(|it| it.split_once('='));
    let query_has_host = settings(query.map(|(key, value)| (decode(key), decode(value))))?;
    if !hosts.is_empty() {
        return decode(hosts).split(',').try_for_each(host);
    }
    let is_file =
        scheme.split(['+', ':']).any(|it| matches!(it, "sqlite" | "sqlite3" | "file" | "unix"));
    if query_has_host || is_file { Ok(()) } else { Err(Doubt::NoHost) }
}

/// The pairs of `host=a port=1`, as libpq has them, or of `Server=a;Port=1`.
fn pairs(address: &str) -> Result<Vec<(String, String)>, Doubt> {
    let separator = if address.contains(';') { ';' } else { ' ' };
    let (mut pairs, mut rest) = (Vec::new(), address);
    while !rest.is_empty() {
        let (key, after) = rest.split_once('=').ok_or(Doubt::Ambiguous)?;
        let after = after.trim_start();
        let (value, after) = match after.chars().next() {
            Some(quote @ ('\'' | '"')) => after[1..].split_once(quote).ok_or(Doubt::Ambiguous)?,
            _ => after.split_once(separator).unwrap_or((after, "")),
        };
        let is_word = key.chars().all(|c| c.is_ascii_alphanumeric() || "_- ".contains(c));
        // Clients disagree on quotes, so another could find a pair inside this value.
        if !is_word || value.trim_end_matches('=').contains('=') && value.contains([' ', ';']) {
            return Err(Doubt::Ambiguous);
        }
        pairs.push((key.to_owned(), value.to_owned()));
        rest = after.trim_start_matches([' ', ';']);
    }
    Ok(pairs)
}

/// Inspects each setting that says where to connect, and tells whether there was one.
fn settings(pairs: impl IntoIterator<Item = (String, String)>) -> Result<bool, Doubt> {
    let mut has_host = false;
    for (key, value) in pairs {
        match key.to_ascii_lowercase().replace([' ', '_', '-'], "").as_str() {
            "host" | "hostaddr" | "hostname" | "socket" | "unixsocket" => {
                value.split(',').try_for_each(host)?;
                has_host = true;
            }
            // SQL Server writes `tcp:HOST,PORT`.
            "server" | "servername" | "datasource" | "addr" | "address" | "networkaddress" => {
                let value = value.strip_prefix("tcp:").unwrap_or(&value);
                let port = value.rsplit_once(',').filter(|(_, port)| is_port(port.trim()));
                port.map_or(value, |(hosts, _)| hosts).split(',').try_for_each(host)?;
                has_host = true;
            }
            "failoverpartner" | "proxyhost" | "proxy" | "endpoint" => inspect(&value)?,
            "service" | "dsn" | "filedsn" => return Err(Doubt::Indirect),
            // libpq reads a whole address from here.
            "dbname" if value.contains(['=', ':']) => return Err(Doubt::Ambiguous),
            _ => {}
        }
    }
    Ok(has_host)
}

/// One host with an optional port, or the path of a socket.
fn host(text: &str) -> Result<(), Doubt> {
    let text = text.trim();
    if text.is_empty() {
        return Err(Doubt::NoHost);
    }
    let is_socket = text.starts_with('/') && !text.starts_with("//") && !text.contains(['@', ' ']);
    let is_loopback = |name: &str| {
        let ip = name.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(name);
        name.strip_suffix('.').unwrap_or(name).eq_ignore_ascii_case("localhost")
            || ip.parse::<IpAddr>().is_ok_and(|it| it.to_canonical().is_loopback())
    };
    // Without brackets, the last group of an IPv6 address is no port.
    let name = match text.rsplit_once(':') {
        Some((name, port)) if is_port(port) && (name.ends_with(']') || !name.contains(':')) => name,
        _ => text,
    };
    let doubt = if text.contains(['/', '@', '(']) { Doubt::Unknown } else { Doubt::Remote };
    if is_socket || is_loopback(name) { Ok(()) } else { Err(doubt) }
}

fn is_port(text: &str) -> bool {
    text.parse::<u16>().is_ok()
}
