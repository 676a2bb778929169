//! An HTTP client, and reading what it gets.

use ureq::http::Response;
use ureq::{Agent, Body, ResponseExt};

/// A client for this computer's own ports: it uses no proxy, and takes any status as an answer.
pub fn agent() -> Agent {
    Agent::config_builder().proxy(None).http_status_as_error(false).build().into()
}

/// A response, after any redirects.
#[derive(Debug, Default)]
pub struct Reply {
    pub status: u16,
    /// Where the redirects ended.
    pub url: String,
    /// The body as text, in which bytes that are no UTF-8 are replaced.
    pub body: String,
    pub bytes: Vec<u8>,
    /// The header `Content-Disposition`, which only a download has.
    pub disposition: String,
}

impl Reply {
    pub fn read(response: Result<Response<Body>, ureq::Error>) -> Self {
        let mut response = response.unwrap();
        let bytes = response.body_mut().read_to_vec().unwrap();
        let disposition = response.headers().get("content-disposition").map(|value| value.to_str().unwrap());
        Self {
            disposition: disposition.unwrap_or_default().to_owned(),
            status: response.status().as_u16(),
            url: response.get_uri().to_string(),
            body: String::from_utf8_lossy(&bytes).into_owned(),
            bytes,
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

    /// Checks that the page's own content shows each of these phrases, whatever tags stand between their words.
    #[track_caller]
    pub fn assert_shows(&self, phrases: &[&str]) {
        let text = self.text();
        for phrase in phrases {
            assert!(text.contains(phrase), "no {phrase:?} in {}:\n{text}", self.url);
        }
    }

    /// The text of the page's own content.
    pub fn text(&self) -> String {
        text_of(self.main())
    }

    /// The page without its header, which has forms of its own.
    pub fn main(&self) -> &str {
        between(&self.body, "<main>", "</main>").unwrap_or(&self.body)
    }

    /// The value of the first field of this name in the page's own content.
    #[track_caller]
    pub fn field(&self, name: &str) -> &str {
        let value = between(self.main(), &format!("name=\"{name}\" value=\""), "\"");
        value.unwrap_or_else(|| panic!("no field {name} in {}", self.text()))
    }

    /// Where the page's last link with this text leads, without its fragment. The last, since the tabs come first.
    pub fn link(&self, text: &str) -> Option<String> {
        self.links(text).pop()
    }

    /// Where each of the page's links with this text leads, without its fragment.
    pub fn links(&self, text: &str) -> Vec<String> {
        let links = self.body.split("<a ").skip(1).map(|rest| format!("<a {}", rest.split("</a>").next().unwrap()));
        let targets = links.filter(|link| text_of(link) == text).filter_map(|link| attribute(&link, "href"));
        targets.map(|target| target.trim_start_matches("./").split('#').next().unwrap().to_owned()).collect()
    }

    /// The text of each option of the drop-down list of this name.
    #[track_caller]
    pub fn options(&self, name: &str) -> Vec<String> {
        let select = between(&self.body, &format!("<select name=\"{name}\""), "</select>");
        let select = select.unwrap_or_else(|| panic!("no list {name} in {}", self.body));
        select.split("<option").skip(1).map(|option| text_of(&format!("<option{option}"))).collect()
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

    /// The page's first form that goes to this route, and is no search box.
    #[track_caller]
    pub fn form(&self, route: &str) -> Form {
        for rest in self.body.split("<form").skip(1) {
            let html = rest.split("</form>").next().unwrap();
            let action = attribute(html, "action").unwrap();
            let action = action.trim_start_matches("./");
            if action.split(['?', '#']).next() == Some(route) && !html.contains("role=\"search\"") {
                let html = format!("{html}{}", self.fields_elsewhere(html));
                return Form { action: action.to_owned(), fields: [inputs(&html), selections(&html)].concat() };
            }
        }
        panic!("no form for {route} in {}", self.body)
    }

    /// The `<input>`s and `<select>`s that stand outside a form and say that they belong to it.
    fn fields_elsewhere(&self, form: &str) -> String {
        let Some(id) = attribute(form.split('>').next().unwrap(), "id") else { return String::new() };
        let mut found = String::new();
        for (start, end) in [("<input", ">"), ("<select", "</select>")] {
            for field in self.body.split(start).skip(1).map(|rest| rest.split(end).next().unwrap()) {
                if attribute(field, "form").as_ref() == Some(&id) {
                    found += &format!("{start}{field}{end}");
                }
            }
        }
        found
    }
}

/// A form, as it is before anything is typed.
pub struct Form {
    pub action: String,
    /// The name and the value of each `<input>` and `<select>` that a browser would send.
    pub fields: Vec<(String, String)>,
}

impl Form {
    /// The fields, with what is typed in place of what they had.
    pub fn with<'a>(&'a self, typed: &[(&'a str, &'a str)]) -> Vec<(&'a str, &'a str)> {
        let mut fields: Vec<_> = self.fields.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        fields.retain(|(name, _)| typed.iter().all(|(typed_name, _)| typed_name != name));
        fields.extend(typed);
        fields
    }
}

/// HTML without its tags, and with single spaces.
fn text_of(html: &str) -> String {
    let text: String = html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text)).collect();
    unescape(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}

fn inputs(html: &str) -> Vec<(String, String)> {
    let tags = html.split("<input").skip(1).map(|rest| rest.split('>').next().unwrap());
    let is_choice = |tag: &str| tag.contains("type=\"checkbox\"") || tag.contains("type=\"radio\"");
    let sent = tags.filter(|tag| !is_choice(tag) || tag.contains(" checked"));
    sent.filter_map(|tag| Some((attribute(tag, "name")?, attribute(tag, "value").unwrap_or_default()))).collect()
}

fn selections(html: &str) -> Vec<(String, String)> {
    let mut fields = Vec::new();
    for select in html.split("<select").skip(1).map(|rest| rest.split("</select>").next().unwrap()) {
        let options: Vec<&str> = select.split("<option").skip(1).collect();
        let chosen = options.iter().find(|option| option.contains(" selected>")).unwrap_or(&options[0]);
        let value = attribute(chosen, "value").unwrap_or_else(|| text_of(&format!("<option{chosen}")));
        fields.push((attribute(select, "name").unwrap(), value));
    }
    fields
}

/// The value of the first attribute of this name, with the templates' escaping undone.
fn attribute(html: &str, name: &str) -> Option<String> {
    between(html, &format!(" {name}=\""), "\"").map(unescape)
}

fn unescape(escaped: &str) -> String {
    let entities = [("&#60;", "<"), ("&#62;", ">"), ("&#34;", "\""), ("&#39;", "'"), ("&#38;", "&")];
    entities.iter().fold(escaped.to_owned(), |text, (entity, character)| text.replace(entity, character))
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(start)?;
    let (found, _) = rest.split_once(end)?;
    Some(found)
}
