//! Where the servers listen, and where a browser finds them.

use std::net::Ipv4Addr;

use clap::Args;

const PORT: &str = "{port}";
const SCHEME: &str = "https://";

#[derive(Args, Clone)]
pub struct Address {
    /// Listen here. In a container, use 0.0.0.0 and publish the ports on the host's loopback
    #[arg(long, value_name = "IP", default_value_t = Ipv4Addr::LOCALHOST, value_parser = listenable)]
    pub listen: Ipv4Addr,
    /// Where a proxy offers each port, such as `https://NAME-{port}.app.github.dev`
    #[arg(long, value_name = "URL", value_parser = forwarded_name, requires = "notebook_port")]
    forwarded: Option<String>,
}

impl Address {
    /// The proxy's name for this port.
    pub(super) fn forwarded_name(&self, port: u16) -> Option<String> {
        Some(self.forwarded.as_ref()?.replace(PORT, &port.to_string()))
    }

    pub fn origin(&self, port: u16) -> String {
        match self.forwarded_name(port) {
            Some(name) => format!("{SCHEME}{name}"),
            None => format!("http://127.0.0.1:{port}"),
        }
    }

    /// Otherwise a connection's owner may be a relay, which calls on anyone's behalf.
    pub(super) fn is_direct(&self) -> bool {
        self.listen.is_loopback() && self.forwarded.is_none()
    }
}

/// The links and the guards know this machine only as 127.0.0.1, which both of these serve.
fn listenable(text: &str) -> Result<Ipv4Addr, &'static str> {
    match text.parse() {
        Ok(address @ (Ipv4Addr::LOCALHOST | Ipv4Addr::UNSPECIFIED)) => Ok(address),
        _ => Err("it must be 127.0.0.1 or 0.0.0.0"),
    }
}

fn forwarded_name(url: &str) -> Result<String, String> {
    let is_name = |name: &&str| {
        let allowed = |it: char| it.is_ascii_alphanumeric() || ".-".contains(it);
        name.contains(PORT) && name.replace(PORT, "").chars().all(allowed)
    };
    let name = url.trim_end_matches('/').strip_prefix(SCHEME);
    (name.filter(is_name).map(str::to_ascii_lowercase))
        .ok_or_else(|| format!("it must be {SCHEME} and a host's name with {PORT} in it"))
}
