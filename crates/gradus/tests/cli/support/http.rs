//! An HTTP client, and reading what it gets.

use ureq::http::Response;
use ureq::{Agent, Body, ResponseExt};

/// A client for this computer's own ports: it uses no proxy, and takes any status as an answer.
pub fn agent() -> Agent {
    Agent::config_builder().proxy(None).http_status_as_error(false).build().into()
}

/// A response, after any redirects.
#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    /// Where the redirects ended.
    pub url: String,
    pub body: String,
}

impl Reply {
    pub fn read(response: Result<Response<Body>, ureq::Error>) -> Self {
        let mut response = response.unwrap();
        Self {
            status: response.status().as_u16(),
            url: response.get_uri().to_string(),
            body: response.body_mut().read_to_string().unwrap(),
        }
    }

    /// Checks that the body has each of these phrases, however its lines are broken.
    #[track_caller]
    pub fn assert_has(&self, phrases: &[&str]) {
        let text = self.body.split_whitespace().collect::<Vec<_>>().join(" ");
        for phrase in phrases {
            assert!(text.contains(phrase), "no {phrase:?} in {}:\n{text}", self.url);
        }
    }

    /// The value of the page's first field of this name.
    #[track_caller]
    pub fn field(&self, name: &str) -> &str {
        let value = between(&self.body, &format!("name=\"{name}\" value=\""), "\"");
        value.unwrap_or_else(|| panic!("no field {name} in {}", self.body))
    }

    /// Where the page's last link with this text leads, without its fragment. The last, since the tabs come first.
    pub fn link(&self, text: &str) -> Option<String> {
        let links = self.body.split("<a ").skip(1).map(|rest| format!("<a {}", rest.split("</a>").next().unwrap()));
        let link = links.filter(|link| text_of(link) == text).last()?;
        Some(attribute(&link, "href")?.trim_start_matches("./").split('#').next().unwrap().to_owned())
    }

    /// The text of each cell in the body of the table in the element with this id.
    #[track_caller]
    pub fn table(&self, id: &str) -> Vec<Vec<String>> {
        let (_, list) = self.body.split_once(&format!(" id=\"{id}\"")).expect("the page has the list");
        let body = between(list, "<tbody>", "</tbody>").unwrap().replace("</th>", "</td>");
        let cells =
            |row: &str| row.split_inclusive("</td>").filter(|cell| cell.ends_with("</td>")).map(text_of).collect();
        body.split("<tr>").skip(1).map(cells).collect()
    }

    /// The page's first form that goes to this route.
    #[track_caller]
    pub fn form(&self, route: &str) -> Form {
        for rest in self.body.split("<form").skip(1) {
            let html = rest.split("</form>").next().unwrap();
            let action = attribute(html, "action").unwrap();
            let action = action.trim_start_matches("./");
            if action.split(['?', '#']).next() == Some(route) {
                return Form { action: action.to_owned(), fields: inputs(html) };
            }
        }
        panic!("no form for {route} in {}", self.body)
    }
}

/// A form, as it is before anything is typed.
pub struct Form {
    pub action: String,
    /// The name and the value of each `<input>`.
    pub fields: Vec<(String, String)>,
}

/// HTML without its tags, and with single spaces.
fn text_of(html: &str) -> String {
    let text: String = html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text)).collect();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn inputs(html: &str) -> Vec<(String, String)> {
    let tags = html.split("<input").skip(1).map(|rest| rest.split('>').next().unwrap());
    tags.filter_map(|tag| Some((attribute(tag, "name")?, attribute(tag, "value").unwrap_or_default()))).collect()
}

/// The value of the first attribute of this name, with the templates' escaping undone.
fn attribute(html: &str, name: &str) -> Option<String> {
    let escaped = between(html, &format!(" {name}=\""), "\"")?;
    let entities = [("&#60;", "<"), ("&#62;", ">"), ("&#34;", "\""), ("&#39;", "'"), ("&#38;", "&")];
    Some(entities.iter().fold(escaped.to_owned(), |text, (entity, character)| text.replace(entity, character)))
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(start)?;
    let (found, _) = rest.split_once(end)?;
    Some(found)
}
