//! The text of HTML.

use scraper::{Html, Node};

use crate::cells::one_line;

/// Chosen by hand: several times the depth of a real page.
const MAX_DEPTH: usize = 256;
/// Elements that need no end tag, and so may never be closed.
const NEED_NO_END: [&str; 15] =
    ["img", "br", "input", "hr", "td", "th", "tr", "p", "li", "option", "wbr", "col", "path", "meta", "link"];
/// Elements that begin a paragraph.
const BLOCKS: [&str; 8] = ["p", "div", "li", "br", "td", "h1", "h2", "h3"];
/// More of them, which a platform's editor writes.
const EDITOR_BLOCKS: [&str; 7] = ["h4", "h5", "h6", "th", "pre", "blockquote", "hr"];
const PARAGRAPH_BREAK: &str = "\n\n";

/// Whether elements are nested past [`MAX_DEPTH`]. The parser takes time with the square of the depth, so ask first.
pub(crate) fn is_too_deep(html: &str) -> bool {
    let mut open: Vec<&str> = Vec::new();
    for tag in html.split('<').skip(1) {
        let name = tag.trim_start_matches('/').split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
        if tag.starts_with('/') {
            open.pop_if(|last| *last == name);
        } else if !name.is_empty() && !NEED_NO_END.contains(&name) {
            open.push(name);
        }
        if open.len() > MAX_DEPTH {
            return true;
        }
    }
    false
}

/// The text of a whole page, with an empty line before each paragraph. Nothing if it is nested too deep.
pub(crate) fn page_text(page: &str) -> Option<String> {
    if is_too_deep(page) {
        return None;
    }
    let mut text = String::new();
    for node in Html::parse_document(page).tree.root().descendants() {
        match node.value() {
            Node::Text(words) if is_shown(node.parent().map(|parent| parent.value())) => text.push_str(words),
            Node::Element(element) if BLOCKS.contains(&element.name()) => text.push_str(PARAGRAPH_BREAK),
            _ => {}
        }
    }
    Some(text)
}

/// A piece of HTML as plain text with an empty line between paragraphs.
pub fn html_text(html: &str) -> String {
    if is_too_deep(html) {
        return without_tags(html);
    }
    let is_block = |node: &Node| {
        node.as_element().is_some_and(|element| BLOCKS.iter().chain(&EDITOR_BLOCKS).any(|name| *name == element.name()))
    };
    let mut paragraphs = vec![String::new()];
    for node in Html::parse_fragment(html).tree.root().descendants() {
        let follows_block = node.prev_sibling().is_some_and(|sibling| is_block(sibling.value()));
        if follows_block || is_block(node.value()) {
            paragraphs.push(String::new());
        }
        if let (Node::Text(words), Some(paragraph)) = (node.value(), paragraphs.last_mut())
            && is_shown(node.parent().map(|parent| parent.value()))
        {
            paragraph.push_str(words);
        }
    }
    let paragraphs = paragraphs.iter().map(|paragraph| one_line(paragraph));
    paragraphs.filter(|paragraph| !paragraph.is_empty()).collect::<Vec<_>>().join(PARAGRAPH_BREAK)
}

/// What someone wrote in a platform's editor, which may or may not be HTML, as plain text.
///
/// Only an end tag or a line break marks it as HTML, so `x<y` stays.
pub fn editor_text(text: &str) -> String {
    if text.contains("</") || text.contains("<br") { html_text(text) } else { text.trim().replace("\r\n", "\n") }
}

/// Plain text as HTML that shows the same lines, and in which nothing is markup.
pub fn text_as_html(text: &str) -> String {
    let escaped = text.trim().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    escaped.lines().collect::<Vec<_>>().join("<br>")
}

/// Whether a browser shows the text that stands directly in this node.
fn is_shown(parent: Option<&Node>) -> bool {
    let name = parent.and_then(Node::as_element).map(|element| element.name());
    !matches!(name, Some("script" | "style" | "title"))
}

/// The words between the tags, for HTML that cannot be parsed in time.
fn without_tags(html: &str) -> String {
    let pieces = html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, words)| words));
    one_line(&pieces.collect::<Vec<_>>().join(" "))
}
