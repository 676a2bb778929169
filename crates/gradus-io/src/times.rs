//! Dates and times as spreadsheets spell them. One with no zone is taken as UTC, since only order and gaps matter.

use jiff::civil::DateTime;
use jiff::fmt::strtime;
use jiff::tz::Offset;
use jiff::{Timestamp, civil::Time};

const DATES: [&str; 11] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d.%m.%Y",
    "%d %b %Y",
    "%d %B %Y",
    "%d-%b-%Y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%b %d %Y",
    "%B %d %Y",
];
const DAY_FIRST: [&str; 3] = ["%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y"];
const MONTH_FIRST: [&str; 3] = ["%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y"];
const CLOCKS: [&str; 5] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p", "%H.%M.%S"];
/// The months as spreadsheets shorten them, in the larger European languages.
const MONTHS: [&str; 44] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec", "mrz", "mär", "mai", "okt",
    "dez", "janv", "févr", "mars", "avr", "juin", "juil", "août", "sept", "déc", "ene", "abr", "ago", "dic", "gen",
    "mag", "giu", "lug", "set", "ott", "fev", "out", "mrt", "mei", "maj", "des", "march", "april",
];
/// Spreadsheets count days from 1899-12-30.
const DAYS_TO_1970: f64 = 25_569.0;

/// Seconds since 1970 if the day comes before the month, and if the month comes first.
pub(crate) type Readings = [Option<i64>; 2];

pub(crate) fn read(cell: &str) -> Readings {
    let seconds = |time: DateTime| Offset::UTC.to_timestamp(time).ok().map(Timestamp::as_second);
    let iso = || cell.parse().ok().map(Timestamp::as_second).or_else(|| seconds(cell.parse().ok()?));
    let spelled = |dates: &[&str]| {
        let spaced = cell.replace(['\u{202f}', '\u{a0}'], " ").replace("a. m.", "AM").replace("p. m.", "PM");
        let (local, ahead) = without_zone(&spaced)?;
        dates.iter().find_map(|date| Some(seconds(spelled(local, date)?)? - ahead))
    };
    match iso().or_else(|| counted(cell)).or_else(|| spelled(&DATES)) {
        Some(time) => [Some(time); 2],
        None => [spelled(&DAY_FIRST), spelled(&MONTH_FIRST)],
    }
}

/// Whether a cell has the shape of a date or a time in any language: `3/10/2025`, `14:07`, `22-mai` or `May-07`.
pub(crate) fn looks_like_date(cell: &str) -> bool {
    let is_number = |text: &str| (1..=4).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_month = |text: &str| MONTHS.contains(&text.trim_end_matches('.').to_lowercase().as_str());
    let first_word = cell.split([' ', 'T']).next().unwrap_or_default().trim_end_matches([',', '.']);
    let is_all_numbers = |separator: char, least: usize| {
        first_word.split(separator).count() >= least && first_word.split(separator).all(is_number)
    };
    if ['/', '-', '.'].into_iter().any(|separator| is_all_numbers(separator, 3)) || is_all_numbers(':', 2) {
        return true;
    }
    let parts = || cell.split(['-', '/', '.', ' ', ',']).filter(|part| !part.is_empty());
    let is_day_and_month =
        parts().any(is_number) && parts().any(is_month) && parts().all(|part| is_number(part) || is_month(part));
    is_day_and_month || (cell.contains(' ') && read(cell) != [None; 2])
}

/// Takes off `GMT+2`, which gives the seconds ahead of UTC, or a zone's name, which is passed over.
fn without_zone(cell: &str) -> Option<(&str, i64)> {
    let Some((local, zone)) = cell.rsplit_once(' ') else { return Some((cell, 0)) };
    if let Some(offset) = zone.strip_prefix("GMT").filter(|offset| !offset.is_empty()) {
        let (hours, minutes) = offset.split_once(':').unwrap_or((offset, "0"));
        let (hours, minutes) = (i64::from(hours.parse::<i8>().ok()?), i64::from(minutes.parse::<u8>().ok()?));
        return Some((local, 3600 * hours + 60 * minutes * hours.signum()));
    }
    Some((if zone.len() >= 3 && zone.bytes().all(|byte| byte.is_ascii_uppercase()) { local } else { cell }, 0))
}

/// A spreadsheet's days, or seconds or milliseconds since 1970. For the years 1982 to 2064 the ranges are far apart.
fn counted(cell: &str) -> Option<i64> {
    match cell.replace(',', ".").parse::<f64>().ok()? {
        days @ 30_000.0..60_000.0 => Some(((days - DAYS_TO_1970) * 86_400.0).round() as i64),
        milliseconds @ 1e11..1e14 => Some((milliseconds / 1000.0) as i64),
        seconds @ 0.0..1e11 => Some(seconds as i64),
        _ => None,
    }
}

fn spelled(cell: &str, date_format: &str) -> Option<DateTime> {
    let (parsed, used) = strtime::BrokenDownTime::parse_prefix(date_format, cell).ok()?;
    // A year of two digits could as well be the day.
    let date = parsed.to_date().ok().filter(|date| date.year() >= 1900)?;
    let clock = cell.get(used..)?.trim_start_matches([',', ' ', 'T']);
    let time = CLOCKS.iter().find_map(|format| Time::strptime(format, clock).ok());
    Some(date.to_datetime(if clock.is_empty() { Time::midnight() } else { time? }))
}
