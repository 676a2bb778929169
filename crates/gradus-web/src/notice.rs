//! The message at the top of a page.

/// Says what an action did, or why it failed.
#[derive(Clone, Debug)]
pub(crate) struct Notice {
    pub text: String,
    pub is_error: bool,
}

impl Notice {
    pub fn success(text: String) -> Self {
        Self { text, is_error: false }
    }

    pub fn error(text: String) -> Self {
        Self { text, is_error: true }
    }
}
