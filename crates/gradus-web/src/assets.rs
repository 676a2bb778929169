//! The styles, the script and the icon, which are built into the binary.

use gradus_report::EssayView;

/// A file that is served as it is.
pub(crate) struct Asset {
    pub name: &'static str,
    pub content_type: &'static str,
    pub text: &'static str,
}

const SCRIPT: &str = include_str!("../assets/page.js");

pub(crate) const ASSETS: [Asset; 4] = [
    Asset { name: "page.css", content_type: "text/css", text: include_str!("../assets/page.css") },
    Asset { name: "essay.css", content_type: "text/css", text: EssayView::STYLE },
    Asset { name: "page.js", content_type: "text/javascript", text: SCRIPT },
    Asset { name: "icon.svg", content_type: "image/svg+xml", text: include_str!("../assets/icon.svg") },
];
