//! The token, the limits, and answers that cannot be used.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use gradus_connect::{ConnectError, Platform, Token, moodle_login};
use gradus_mock::{ESSAY, Fault, LOGIN, PEER_REVIEWED, TOKEN};

use crate::support::{KINDS, PLATFORMS, Teacher};

fn requests_of_a_pull(teacher: &Teacher) -> usize {
    teacher.mock.reset();
    teacher.try_pull().unwrap();
    teacher.mock.requests().len()
}

#[test]
fn the_token_goes_to_the_site_alone_and_never_into_an_address() {
    for platform in PLATFORMS {
        let teacher = Teacher::new(platform, ESSAY, 4);
        let mut reached_elsewhere = 0;
        for number in 0..requests_of_a_pull(&teacher) {
            for fault in [Fault::RedirectElsewhere(302), Fault::RedirectElsewhere(307), Fault::LinkElsewhere] {
                teacher.mock.set_faults(move |other, _| (other == number).then(|| fault.clone()));
                let outcome = teacher.try_pull().map(|pulled| String::from_utf8(pulled.answers).unwrap());
                assert!(!format!("{outcome:?}").contains(&TOKEN[2..]));
                for request in teacher.mock.requests() {
                    let exposed = if request.is_elsewhere { format!("{request:?}") } else { request.target.clone() };
                    assert!(!exposed.contains(&TOKEN[2..]), "{request:?}");
                    assert!(!request.is_elsewhere || request.target.contains("file"), "{request:?}");
                    reached_elsewhere += usize::from(request.is_elsewhere);
                }
            }
        }
        assert!(reached_elsewhere > 0);
    }
}

#[test]
fn a_wrong_token_an_expired_one_and_a_missing_right_each_have_their_own_error() {
    for (platform, task) in KINDS {
        let teacher = Teacher::new(platform, task, 4);
        let wrong = teacher.session_with("another-token").courses().unwrap_err();
        assert!(
            matches!(&wrong, ConnectError::Token(message) if message.contains("wrong") && !message.contains("another"))
        );

        teacher.mock.site().lacks_rights = true;
        assert!(
            matches!(teacher.try_pull(), Err(ConnectError::Forbidden(message)) if message.contains("right")),
            "{platform}"
        );
        teacher.mock.site().is_token_expired = true;
        assert!(matches!(teacher.try_pull(), Err(ConnectError::Token(message)) if message.contains("has expired")));
    }
}

#[test]
fn a_site_that_repeats_the_token_does_not_get_it_into_an_error() {
    for (platform, status) in [(Platform::Canvas, 400), (Platform::Moodle, 200)] {
        for token in [TOKEN, "short"] {
            let teacher = Teacher::new(platform, ESSAY, 4);
            let body = format!(r#"{{"errorcode":"odd","message":"no good: {token}"}}"#);
            teacher.mock.set_faults(move |_, _| Some(Fault::Answer(status, body.clone())));
            let message = teacher.session_with(token).courses().unwrap_err().to_string();
            assert!(message.contains("no good: [token]"), "{message}");
        }
    }
}

#[test]
fn a_password_gives_a_token_and_is_sent_once() {
    let teacher = Teacher::new(Platform::Moodle, ESSAY, 4);
    let log_in = |password: &str| moodle_login(&teacher.site(), LOGIN.0, password, teacher.settings.clone());
    assert_eq!(log_in(LOGIN.1), Token::new(TOKEN));
    assert!(log_in("wrong").unwrap_err().to_string().contains("name and password"));
    for fault in [Fault::RedirectElsewhere(307), Fault::DropAfter] {
        teacher.mock.set_faults(move |_, _| Some(fault.clone()));
        assert!(log_in(LOGIN.1).is_err());
        assert_eq!(teacher.mock.requests().len(), 1);
    }
}

#[test]
fn a_throttle_is_waited_out_even_for_a_comment_and_not_for_ever() {
    for status in [403, 429] {
        let mut teacher = Teacher::new(Platform::Canvas, PEER_REVIEWED, 5);
        let waits = Arc::new(Mutex::new(0));
        let counter = Arc::clone(&waits);
        teacher.settings.watcher =
            Some(Arc::new(move |progress| *counter.lock().unwrap() += usize::from(progress.is_waiting)));
        teacher.mock.set_faults(move |number, _| (number % 3 != 2).then_some(Fault::Throttle(status)));
        teacher.push(&teacher.grades("Good"));
        teacher.assert_pushed("Good", "throttled");
        assert_eq!(*waits.lock().unwrap(), teacher.mock.requests().len() / 3 * 2);

        teacher.mock.set_faults(move |_, _| Some(Fault::Throttle(status)));
        assert!(matches!(teacher.try_pull(), Err(ConnectError::Throttled { .. })));
        assert_eq!(teacher.mock.requests().len(), 9);
    }
}

#[test]
fn a_pull_outlasts_one_fault_at_any_request() {
    for (platform, task) in [(Platform::Canvas, ESSAY)].into_iter().chain(KINDS) {
        let teacher = Teacher::new(platform, task, 4);
        let clean = teacher.try_pull().unwrap().records;
        for number in 0..requests_of_a_pull(&teacher) {
            for fault in [Fault::DropBefore, Fault::CutOff, Fault::Answer(502, "<html>".to_owned())] {
                teacher.mock.set_faults(move |other, _| (other == number).then(|| fault.clone()));
                assert_eq!(teacher.try_pull().unwrap().records, clean);
            }
        }
    }
}

#[test]
fn an_answer_of_another_shape_at_any_request_is_an_error() {
    let bodies = [
        ("<html>Log in</html>", "web page"),
        ("[{\"id\":", "cut off"),
        ("", "empty"),
        ("{}", "shape"),
        ("[7]", "shape"),
        ("null", "shape"),
    ];
    for (platform, task) in [(Platform::Canvas, ESSAY)].into_iter().chain(KINDS) {
        let teacher = Teacher::new(platform, task, 4);
        for number in 0..requests_of_a_pull(&teacher) {
            for (body, words) in bodies {
                teacher.mock.set_faults(move |other, _| (other == number).then(|| Fault::Answer(200, body.to_owned())));
                let outcome = teacher.try_pull().map(drop);
                let is_clear = matches!(&outcome, Err(ConnectError::Answer(message)) if message.contains(words) || message.contains("bytes came"));
                assert!(is_clear, "{body:?} for {:?}: {outcome:?}", teacher.mock.requests()[number]);
            }
        }
    }
}

#[test]
fn time_size_and_pages_are_bounded() {
    let mut teacher = Teacher::new(Platform::Canvas, PEER_REVIEWED, 4);
    let error_of = |teacher: &Teacher| teacher.try_pull().unwrap_err().to_string();
    teacher.mock.set_faults(|_, _| Some(Fault::LinkToItself));
    assert!(error_of(&teacher).contains("do not end"));

    teacher.mock.reset();
    teacher.settings.max_answer_bytes = 100;
    assert!(error_of(&teacher).contains("over the limit"));

    teacher.mock.set_faults(|_, _| Some(Fault::Stall));
    teacher.settings.timeout = Duration::from_millis(50);
    assert!(error_of(&teacher).contains("does not answer in time"));
}
