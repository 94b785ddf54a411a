//! Keeps other sites, and the machine's other users, from running code here.

use std::fs;
use std::net::{SocketAddr, TcpStream};

use anyhow::{Result, anyhow};
use sha2::{Digest, Sha256};

use super::Address;
use super::http::{Reply, Request};

const OWN_NAMES: [&str; 2] = ["127.0.0.1", "localhost"];
/// In `/proc/net/tcp`.
const ESTABLISHED: &str = "01";

pub struct Token(String);

impl Token {
    pub fn new() -> Result<Token> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| anyhow!("no random numbers: {error}"))?;
        Ok(Token(format!("{:032x}", u128::from_le_bytes(bytes))))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn check(&self, request: &Request) -> Result<(), Reply> {
        let header = request.header("authorization").unwrap_or_default();
        let in_query = || (request.query.split('&')).find_map(|pair| pair.strip_prefix("token="));
        let given = header.strip_prefix("Bearer ").or_else(in_query);
        // Digests, so that the time taken says nothing of how much of a guess was right.
        if given.is_some_and(|given| Sha256::digest(given) == Sha256::digest(&self.0)) {
            return Ok(());
        }
        let why =
            "The token is missing or out of date. Open the link that `corelab serve` printed.";
        Err(Reply::refusal(401, why).with("WWW-Authenticate", "Bearer"))
    }
}

/// What a browser may call this server.
pub struct Names {
    /// A proxy's name for it, and the origins that its pages then have.
    forwarded: Option<(String, [String; 3])>,
}

impl Names {
    pub fn new(address: &Address, port: u16) -> Names {
        // Codespaces may write localhost in the Origin of the server's own pages, whatever the Host.
        let [plain, secure] = ["http", "https"].map(|it| format!("{it}://localhost:{port}"));
        let origins = [address.origin(port), plain, secure];
        Names {
            forwarded: address.forwarded_name(port).map(|name| (name, origins)),
        }
    }

    /// A site can point its own name at this machine, but the browser still sends that name. Any
    /// port will do, so that a tunnel may use another.
    pub fn check_host(&self, request: &Request) -> Result<(), Reply> {
        let host = request.header("host").unwrap_or_default();
        let (name, port) = host.split_once(':').unwrap_or((&host, "80"));
        let name = name.to_ascii_lowercase();
        let is_forwarded = (self.forwarded.iter()).any(|(forwarded, _)| *forwarded == name);
        if (OWN_NAMES.contains(&name.as_str()) || is_forwarded) && port.parse::<u16>().is_ok() {
            return Ok(());
        }
        Err(Reply::refusal(
            403,
            "The Host must be 127.0.0.1 or localhost.",
        ))
    }

    /// A client that is not a browser sends neither header.
    pub fn check_origin(&self, request: &Request) -> Result<(), Reply> {
        let own = format!("http://{}", request.header("host").unwrap_or_default());
        let is_own = |origin: String| {
            origin == own || (self.forwarded.iter()).any(|(_, origins)| origins.contains(&origin))
        };
        let site = request.header("sec-fetch-site");
        if request.header("origin").is_none_or(is_own)
            && matches!(site.as_deref(), None | Some("same-origin" | "none"))
        {
            return Ok(());
        }
        let why = "The Origin must be this server: other sites may not call it.";
        Err(Reply::refusal(403, why))
    }
}

/// Whether the far end of the connection belongs to the user who runs the server.
pub fn is_own_user(stream: &TcpStream) -> bool {
    let (Ok(far), Ok(near)) = (stream.peer_addr(), stream.local_addr()) else {
        return false;
    };
    let table = fs::read_to_string("/proc/net/tcp").unwrap_or_default();
    // SAFETY: it takes no arguments and cannot fail.
    owner(&table, far, near) == Some(unsafe { libc::geteuid() })
}

fn owner(table: &str, from: SocketAddr, to: SocketAddr) -> Option<u32> {
    let written = |address| match address {
        SocketAddr::V4(address) => {
            let host = u32::from_ne_bytes(address.ip().octets());
            Some(format!("{host:08X}:{:04X}", address.port()))
        }
        SocketAddr::V6(_) => None,
    };
    let (from, to) = (written(from)?, written(to)?);
    table.lines().find_map(|line| {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            // A socket that has been closed is listed as root's.
            [_, local, remote, ESTABLISHED, _, _, _, user, ..] if local == from && remote == to => {
                user.parse().ok()
            }
            _ => None,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_owner_is_that_of_the_clients_open_socket() {
        let table = "\
            0: 0100007F:20D0 0100007F:9C40 01 00000000:00000000 00:00000000 00000000 1000 0 1\n\
            1: 0100007F:9C40 0100007F:20D0 01 00000000:00000000 00:00000000 00000000 1001 0 2\n\
            2: 0100007F:9C41 0100007F:20D0 06 00000000:00000000 03:00000000 00000000 0 0 0\n";
        let at = |port| SocketAddr::from(([127, 0, 0, 1], port));
        assert_eq!(owner(table, at(40_000), at(8_400)), Some(1001));
        assert_eq!(owner(table, at(40_001), at(8_400)), None);
    }
}
