//! The platforms, and the address of one's site.

use std::fmt;
use std::str::FromStr;

use url::{Host, Url};

use crate::error::{ConnectError, Result};

/// The first part of the paths of a platform's own pages. What stands before one is the site's folder.
const PAGE_FOLDERS: [&str; 12] =
    ["admin", "api", "course", "courses", "grade", "login", "mod", "my", "profile", "user", "webservice", "index.php"];

/// A course platform that gradus can connect to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Platform {
    /// Canvas: assignments, with or without peer reviews.
    Canvas,
    /// Moodle: workshops and assignments.
    Moodle,
}

impl Platform {
    /// Its name in lower case, which [`FromStr`] reads back.
    pub fn key(self) -> &'static str {
        match self {
            Self::Canvas => "canvas",
            Self::Moodle => "moodle",
        }
    }

    /// The kind among a person's other ids under which their id on this platform stands.
    pub(crate) fn id_kind(self) -> String {
        format!("{} user", self.key())
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Canvas => "Canvas",
            Self::Moodle => "Moodle",
        })
    }
}

impl FromStr for Platform {
    type Err = ConnectError;

    fn from_str(text: &str) -> Result<Self> {
        let found = [Self::Canvas, Self::Moodle].into_iter().find(|platform| text.eq_ignore_ascii_case(platform.key()));
        found.ok_or_else(|| ConnectError::Address("the platform is canvas or moodle".to_owned()))
    }
}

/// The address of a platform's site. It is HTTPS, or on this computer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site(Url);

impl Site {
    /// Reads an address as people type it or copy it from any of the site's pages.
    ///
    /// ```
    /// let site = gradus_connect::Site::parse("example.edu/moodle/course/view.php?id=2")?;
    /// assert_eq!(site.to_string(), "https://example.edu/moodle/");
    /// # Ok::<(), gradus_connect::ConnectError>(())
    /// ```
    ///
    /// # Errors
    /// It is no address, has a password in it, or is plain HTTP to another computer. The message does not repeat it.
    pub fn parse(typed: &str) -> Result<Self> {
        let refuse = |message: &str| ConnectError::Address(message.to_owned());
        let typed = typed.trim();
        let whole = if typed.contains("://") { typed.to_owned() } else { format!("https://{typed}") };
        let mut url =
            Url::parse(&whole).map_err(|_| refuse("that is no address: give it as in https://example.edu"))?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err(refuse("the address has a name or a password in it: give it without"));
        }
        if url.scheme() != "https" && !(url.scheme() == "http" && is_loopback(&url)) {
            return Err(refuse("the address must begin with https://, since the token goes there"));
        }
        let folders = url.path().split('/').filter(|folder| !folder.is_empty());
        let own_folders = folders.take_while(|folder| !PAGE_FOLDERS.contains(folder));
        let path: String = own_folders.map(|folder| format!("{folder}/")).collect();
        url.set_path(&path);
        url.set_query(None);
        url.set_fragment(None);
        Ok(Self(url))
    }

    /// The address of a path under the site, which has no slash in front.
    pub(crate) fn url(&self, path: &str) -> Url {
        let mut url = self.0.clone();
        url.set_path(&format!("{}{path}", self.0.path()));
        url
    }

    /// Whether an address has the site's scheme, host and port.
    pub(crate) fn is_own(&self, url: &Url) -> bool {
        url.origin() == self.0.origin()
    }

    /// Whether a file may be fetched from this address. A site elsewhere must not send gradus to this computer.
    pub(crate) fn may_lead_to(&self, url: &Url) -> bool {
        if is_loopback(url) { self.is_loopback() } else { url.scheme() == "https" }
    }

    pub(crate) fn is_loopback(&self) -> bool {
        is_loopback(&self.0)
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_page_gives_its_site() {
        for (typed, site) in [
            (" Canvas.Example.edu ", "https://canvas.example.edu/"),
            ("https://canvas.example.edu/courses/12/assignments?x=1#y", "https://canvas.example.edu/"),
            ("https://example.edu:8443/lms/moodle/my/", "https://example.edu:8443/lms/moodle/"),
            ("http://localhost:8000", "http://localhost:8000/"),
            ("http://[::1]/api/v1", "http://[::1]/"),
        ] {
            assert_eq!(Site::parse(typed).unwrap().to_string(), site);
        }
    }

    #[test]
    fn an_unsafe_address_is_refused_and_not_repeated() {
        let addresses = ["http://secret.example", "http://localhost.secret.example", "https://a:secret@example.edu"];
        for typed in addresses.into_iter().chain(["ftp://127.0.0.1/secret", "secret word", ""]) {
            assert!(!Site::parse(typed).unwrap_err().to_string().contains("secret"), "{typed}");
        }
    }

    #[test]
    fn a_site_elsewhere_leads_only_to_https_elsewhere() {
        let site = Site::parse("example.edu").unwrap();
        let leads_to = |address: &str| site.may_lead_to(&address.parse().unwrap());
        assert!(leads_to("https://files.example/a"));
        assert!(!leads_to("http://example.edu/a") && !leads_to("https://127.0.0.1/a") && !leads_to("file:///a"));
        assert!(!site.is_own(&"https://example.edu:8443/".parse().unwrap()));
    }
}
