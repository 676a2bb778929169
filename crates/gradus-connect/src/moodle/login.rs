//! The two ways in which a teacher gets a token. Moodle shows them none to copy.

use std::hash::{BuildHasher, RandomState};

use super::client::no_service;
use crate::error::{ConnectError, Result, short};
use crate::http::{Credential, Http, Request};
use crate::json::{scalar_text, unexpected};
use crate::settings::Settings;
use crate::site::Site;
use crate::token::Token;

const SERVICE: &str = "moodle_mobile_app";

/// Gets a token for a name and a password that Moodle itself checks. The password is sent once, and not kept.
///
/// It is the token that the teacher's Moodle app has too. It lasts twelve weeks on most sites.
///
/// # Errors
/// The login is wrong, or the site does not allow its mobile app.
pub fn moodle_login(site: &Site, username: &str, password: &str, settings: Settings) -> Result<Token> {
    const SUBJECT: &str = "the login";
    let fields = [("username", username.trim()), ("password", password), ("service", SERVICE)];
    let fields = fields.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
    let request = Request::post(site.url("login/token.php"), fields, Credential::None).once();
    let answer = Http::new(site, None, settings).send(request)?;
    if !answer.is_success() {
        return Err(no_service(answer.status));
    }
    let answer = answer.json(SUBJECT)?;
    if let Some(token) = answer["token"].as_str() {
        return Token::new(token);
    }
    Err(match scalar_text(&answer["errorcode"]).as_str() {
        "" => unexpected(SUBJECT, "it has no token"),
        "invalidlogin" => ConnectError::Forbidden(
            "Moodle does not accept this name and password: check them, or use your school's single sign-on".to_owned(),
        ),
        "enablewsdescription" | "servicenotavailable" => ConnectError::Forbidden(
            "this site does not allow its mobile app: ask its administrator for a token, or work with files".to_owned(),
        ),
        code => ConnectError::Forbidden(format!("Moodle gives you no token ({}): ask its administrator", short(code))),
    })
}

/// Where a teacher with a single sign-on logs in. That page then has a link, which [`Token::new`] reads.
pub fn moodle_sign_on_address(site: &Site) -> String {
    // Moodle wants a number that is new each time. It guards nothing here, since the teacher copies the link by hand.
    let passport = RandomState::new().hash_one(site.to_string()) as u32;
    let mut url = site.url("admin/tool/mobile/launch.php");
    url.set_query(Some(&format!("service={SERVICE}&passport={passport}&confirmed=1")));
    url.into()
}
