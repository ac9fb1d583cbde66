//! Fetches a file of a Python package from where pip would, with the user's own `curl`.
//! pip's settings are honoured, but neither pip nor Python is needed.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use regex::Regex;

use super::error::Z3Error;
use crate::control::Cancel;
use crate::process;

const PYPI: &str = "https://pypi.org/simple";

static LINK: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r##"(?i)href\s*=\s*["']([^"'#]+)"##).ok());

/// pip's options by name, such as `index-url`.
#[derive(Debug, Default)]
pub struct PipSettings(pub(super) BTreeMap<String, String>);

impl PipSettings {
    /// The `PIP_*` variables, over pip's configuration files if there is a pip to read them.
    pub fn of_user(cancel: &Cancel) -> Self {
        let list = |pip| process::run(Command::new(pip).args(["config", "list"]), &[], cancel).ok();
        let listing = ["pip3", "pip"].into_iter().find_map(list).map(|output| output.stdout);
        let mut settings = Self::listed(&String::from_utf8_lossy(&listing.unwrap_or_default()));
        settings.0.extend(env::vars_os().filter_map(|(name, value)| {
            let option = name.to_str()?.strip_prefix("PIP_")?.to_lowercase().replace('_', "-");
            Some((option, value.into_string().ok().filter(|value| !value.is_empty())?))
        }));
        settings
    }

    fn listed(listing: &str) -> Self {
        let in_section = |section| {
            listing.lines().filter_map(move |line| {
                let (name, value) = line.strip_prefix(section)?.split_once('=')?;
                let value = value.trim_matches('\'').replace(r"\n", " ").replace(r"\\", r"\");
                Some((name.to_owned(), value))
            })
        };
        Self(["global.", "install."].into_iter().flat_map(in_section).collect())
    }

    fn get(&self, option: &str) -> Option<&str> {
        self.0.get(option).map(|value| value.trim())
    }

    /// Saves the package's `file` as `target`.
    pub fn fetch(
        &self,
        package: &str,
        file: &str,
        target: &Path,
        cancel: &Cancel,
    ) -> Result<(), Z3Error> {
        let folders = self.get("find-links").unwrap_or("").split_whitespace();
        if let Some(local) = folders.map(|dir| Path::new(dir).join(file)).find(|f| f.is_file()) {
            return Ok(fs::copy(local, target).map(drop)?);
        }
        let missing = |reason| Z3Error::Download { what: file.to_owned(), reason };
        let is_on = |value: &str| ["1", "true", "yes", "on"].contains(&&*value.to_lowercase());
        if self.get("no-index").is_some_and(is_on) {
            return Err(missing("pip is set to use no index".into()));
        }
        let index = self.get("index-url").unwrap_or(PYPI).trim_end_matches('/');
        let leaf = if index.starts_with("file:") { "index.html" } else { "" };
        let page = self.curl(&format!("{index}/{package}/{leaf}"), target, cancel)?;
        let html = fs::read(target)?;
        let link = link_to(file, &String::from_utf8_lossy(&html))
            .ok_or_else(|| missing(format!("{} does not list it", without_secrets(index))))?;
        self.curl(&resolve(&page, &link), target, cancel).map(drop)
    }

    /// Returns the address that the content came from, after redirects.
    fn curl(&self, url: &str, target: &Path, cancel: &Cancel) -> Result<String, Z3Error> {
        // Addresses may hold passwords, which arguments would show in the log and to other users.
        let options = [
            ("url", Some(url)),
            ("proxy", self.get("proxy")),
            ("cacert", self.get("cert")),
            ("cert", self.get("client-cert")),
        ];
        let line = |(name, value): (&str, Option<&str>)| {
            Some(format!("{name} = \"{}\"\n", value?.replace('\\', r"\\").replace('"', "\\\"")))
        };
        let config: String = options.into_iter().filter_map(line).collect();
        let mut curl = Command::new("curl");
        curl.args(["--config", "-", "--fail", "--silent", "--show-error", "--location"])
            .args(["--globoff", "--netrc-optional", "--retry", "2", "--connect-timeout", "30"])
            .args(["--speed-time", "180", "--write-out", "%{url_effective}", "--output"])
            .arg(target);
        let output = process::run(&mut curl, config.as_bytes(), cancel)?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            let reason = said.lines().next().unwrap_or("curl failed").to_owned();
            return Err(Z3Error::Download { what: without_secrets(url), reason });
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

fn link_to(file: &str, html: &str) -> Option<String> {
    let mut links = LINK.as_ref()?.captures_iter(html).map(|link| link[1].replace("&amp;", "&"));
    links.find(|link| link.split('?').next().is_some_and(|path| path.ends_with(file)))
}

/// curl itself takes the `..` out of a path.
fn resolve(page: &str, link: &str) -> String {
    let (scheme, rest) = page.split_once("://").unwrap_or(("https", page));
    if link.split('?').next().is_some_and(|path| path.contains("://")) {
        link.to_owned()
    } else if link.starts_with("//") {
        format!("{scheme}:{link}")
    } else if link.starts_with('/') {
        format!("{scheme}://{}{link}", rest.split('/').next().unwrap_or(rest))
    } else {
        format!("{scheme}://{}/{link}", rest.rsplit_once('/').map_or(rest, |(folder, _)| folder))
    }
}

fn without_secrets(url: &str) -> String {
    let url = url.split('?').next().unwrap_or(url);
    match (url.split_once("://"), url.rsplit_once('@')) {
        (Some((scheme, _)), Some((_, place))) => format!("{scheme}://{place}"),
        _ => url.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_counts_from_its_page() {
        let resolved = |link| resolve("https://a.invalid/simple/p/", link);
        assert_eq!(resolved("http://b.invalid/f"), "http://b.invalid/f");
        assert_eq!(resolved("//b.invalid/f"), "https://b.invalid/f");
        assert_eq!(resolved("/files/f"), "https://a.invalid/files/f");
        assert_eq!(resolved("../f"), "https://a.invalid/simple/p/../f");
    }

    #[test]
    fn a_link_is_found_by_its_file_and_keeps_its_query() {
        let html = "<a href='f.whl.metadata'></a><a HREF=\"x/f.whl?a=1&amp;b=2#sha256=0\">f</a>";
        assert_eq!(link_to("f.whl", html).as_deref(), Some("x/f.whl?a=1&b=2"));
    }

    #[test]
    fn a_message_shows_no_password() {
        assert_eq!(without_secrets("https://me:p@ss@a.invalid/f?key=1"), "https://a.invalid/f");
    }

    #[test]
    fn the_section_for_installing_wins_over_the_global_one() {
        let pip = PipSettings::listed("install.cert='b'\nglobal.cert='a'\nlist.proxy='c'\n");
        assert_eq!((pip.get("cert"), pip.get("proxy")), (Some("b"), None));
    }
}
