//! A running `gradus serve`, and plain requests to it.

use super::http::{Reply, agent};
use super::process::Process;
use super::sandbox::Sandbox;

/// Serves the course in a sandbox's folder `course`. Dropping it kills the server.
pub struct Server {
    /// With the access token, and a slash at the end.
    start_url: String,
    /// Nothing for an assistant's view of a server.
    _process: Option<Process>,
}

impl Server {
    pub fn start(sandbox: &Sandbox) -> Self {
        Self::start_with(sandbox, "")
    }

    pub fn start_with(sandbox: &Sandbox, flags: &str) -> Self {
        let mut process =
            Process::spawn(&mut sandbox.command(&format!("serve course --port 0 --no-open --name teacher {flags}")));
        let start_url = process.lines().next().unwrap();
        Self { start_url, _process: Some(process) }
    }

    /// A server that something else has started.
    pub fn at(start_url: &str) -> Self {
        Self { start_url: start_url.to_owned(), _process: None }
    }

    /// Makes an assistant's link, and gives the server as they see it.
    pub fn invite(&self, fields: &[(&str, &str)]) -> Self {
        let text = self.post("invite", fields).text();
        let link = text.split("shown only now: ").nth(1).unwrap().split(' ').next().unwrap();
        Self::at(link)
    }

    /// Starts with the command's example class, which has no names: `hw1`, of `s01` to `s40`, on 0..10.
    pub fn with_example(sandbox: &Sandbox) -> Self {
        let server = Self::start(sandbox);
        let draft = server.upload("upload", &Sandbox::example(), &["reviews.csv", "teacher.csv"]);
        let draft = server.ask(&draft, "draft", &[("max", "10")]);
        assert_eq!(server.press_add(&draft, &[]).status, 200);
        server
    }

    /// `127.0.0.1:port`
    pub fn host(&self) -> &str {
        self.start_url.split('/').nth(2).unwrap()
    }

    /// A page's path, with the access token.
    pub fn path(&self, page: &str) -> String {
        let token = self.start_url.split('/').nth(3).unwrap();
        format!("/{token}/{page}")
    }

    /// The whole URL of a page, such as `student?s=s01`.
    pub fn url(&self, page: &str) -> String {
        format!("{}{page}", self.start_url)
    }

    pub fn get(&self, page: &str) -> Reply {
        Reply::read(agent().get(self.url(page)).call())
    }

    /// Posts these fields and no others. The reply is the page that the action leads to.
    pub fn post(&self, action: &str, fields: &[(&str, &str)]) -> Reply {
        Reply::read(agent().post(self.url(action)).send_form(fields.iter().copied()))
    }

    /// Posts a page's form for this action, with its hidden fields and what is typed into it.
    #[track_caller]
    pub fn submit(&self, page: &Reply, action: &str, typed: &[(&str, &str)]) -> Reply {
        let form = page.form(action);
        self.post(&form.action, &form.with(typed))
    }

    /// Sends a page's form that only asks for another page, such as a preview.
    #[track_caller]
    pub fn ask(&self, page: &Reply, route: &str, typed: &[(&str, &str)]) -> Reply {
        let form = page.form(route);
        Reply::read(agent().get(self.url(&form.action)).query_pairs(form.with(typed)).call())
    }

    /// Follows the page's first link with this text.
    #[track_caller]
    pub fn follow(&self, page: &Reply, text: &str) -> Reply {
        self.get(page.links(text).first().unwrap_or_else(|| panic!("no link {text:?} in {}", page.text())))
    }

    /// Confirms a preview, with its warning's box ticked if it has one. It must succeed.
    #[track_caller]
    pub fn confirm(&self, preview: &Reply, typed: &[(&str, &str)]) -> Reply {
        let route = preview.url.strip_prefix(&self.start_url).unwrap().split('?').next().unwrap();
        let reply = self.submit(preview, route, &[typed, &[("accept", "yes")]].concat());
        assert_eq!(reply.status, 200, "{}", reply.text());
        reply
    }

    /// Presses a draft's "Add to the course".
    #[track_caller]
    pub fn press_add(&self, draft: &Reply, typed: &[(&str, &str)]) -> Reply {
        draft.assert_shows(&["Add to the course"]);
        self.post("settle", &draft.form("draft").with(typed))
    }

    /// Every row of a list, from this page of it on. The page must have no other list with several pages.
    pub fn all_rows(&self, first_page: &Reply, list: &str) -> Vec<Vec<String>> {
        let mut rows = first_page.table(list);
        let mut next = first_page.link("Next");
        while let Some(url) = next {
            let page = self.get(&url);
            rows.extend(page.table(list));
            next = page.link("Next");
        }
        rows
    }

    /// Uploads files of the sandbox, as dropping them does.
    pub fn upload(&self, action: &str, sandbox: &Sandbox, names: &[&str]) -> Reply {
        const BOUNDARY: &str = "a-boundary-that-no-file-has";
        let mut body = Vec::new();
        for name in names {
            let disposition = format!("form-data; name=\"file\"; filename=\"{name}\"");
            body.extend(format!("--{BOUNDARY}\r\nContent-Disposition: {disposition}\r\n\r\n").bytes());
            body.extend(std::fs::read(sandbox.path(name)).unwrap());
            body.extend(b"\r\n");
        }
        body.extend(format!("--{BOUNDARY}--\r\n").bytes());
        let request = agent().post(self.url(action)).content_type(format!("multipart/form-data; boundary={BOUNDARY}"));
        Reply::read(request.send(&body[..]))
    }

    /// Waits until the grades are those of the course's latest change.
    pub fn wait_until_fitted(&self) {
        assert_eq!(self.get("fitted").status, 200);
    }
}
