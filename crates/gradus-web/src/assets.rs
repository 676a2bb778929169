//! The styles, the script and the icon, which are built into the binary.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use gradus_report::EssayView;

/// A file that is served as it is.
pub(crate) struct Asset {
    pub name: &'static str,
    pub content_type: &'static str,
    pub text: &'static str,
}

/// Every page works without the script. Its files are joined into one that the browser runs before it shows a form:
/// modules would run later, and miss the first keys. Each file uses only those above it.
const SCRIPT: &str = concat!(
    "'use strict';\n",
    include_str!("../assets/script/notices.js"),
    include_str!("../assets/script/grade-box.js"),
    include_str!("../assets/script/held-keys.js"),
    include_str!("../assets/script/steps.js"),
    include_str!("../assets/script/navigation.js"),
    include_str!("../assets/script/forms.js"),
    include_str!("../assets/script/uploads.js"),
    include_str!("../assets/script/refit.js"),
    include_str!("../assets/script/job.js"),
);

pub(crate) const ASSETS: [Asset; 4] = [
    Asset { name: "page.css", content_type: "text/css; charset=utf-8", text: include_str!("../assets/page.css") },
    Asset { name: "essay.css", content_type: "text/css; charset=utf-8", text: EssayView::STYLE },
    Asset { name: "page.js", content_type: "text/javascript; charset=utf-8", text: SCRIPT },
    Asset { name: "icon.svg", content_type: "image/svg+xml", text: include_str!("../assets/icon.svg") },
];

/// Adds a route for each asset, under the access token.
pub(crate) fn with_assets(mut router: Router) -> Router {
    for Asset { name, content_type, text } in ASSETS {
        let send = move || async move { ([(CONTENT_TYPE, content_type)], text) };
        router = router.route(&format!("/{{token}}/{name}"), get(send));
    }
    router
}
