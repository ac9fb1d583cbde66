//! Who may use the page. It runs code, so other users of the machine must be kept out by a token,
//! and other sites in the user's browser by the Host and Origin headers as well.

use std::io;

use super::http::Head;

pub(super) struct Gate {
    pub port: u16,
    pub token: String,
}

impl Gate {
    pub fn new(port: u16) -> io::Result<Self> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self { port, token: format!("{:032x}", u128::from_be_bytes(secret)) })
    }

    /// What the request asks for, after the token, or else why it is refused.
    pub fn admit<'h>(&self, head: &'h Head) -> Result<&'h str, &'static str> {
        let is_own = |host: &str| {
            let (name, port) = host.split_once(':').unwrap_or((host, "80"));
            matches!(name, "127.0.0.1" | "localhost") && port == self.port.to_string()
        };
        let host = match head.values("host")[..] {
            [host] if is_own(host) => host,
            _ => return Err("This page answers only under the address that Mendel printed."),
        };
        match head.values("origin")[..] {
            [] if head.method == "GET" => {}
            [origin] if origin.strip_prefix("http://") == Some(host) => {}
            _ => return Err("Only Mendel's own page may send this request."),
        }
        match head.target.strip_prefix('/').and_then(|it| it.split_once('/')) {
            Some((token, rest)) if is_same(token, &self.token) => Ok(rest),
            _ => Err("The address lacks this run's token. Use the whole one that Mendel printed."),
        }
    }
}

/// Takes as long wherever the first difference lies.
fn is_same(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).fold(0, |all, (a, b)| all | (a ^ b)) == 0
}
