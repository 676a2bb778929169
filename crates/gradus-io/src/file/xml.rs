//! Looks through XML as it streams by.

use std::io::BufRead;

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

/// The value of an element's attribute, whatever its prefix.
pub(crate) fn attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    let mut attributes = element.attributes();
    let found =
        attributes.with_checks(false).map_while(Result::ok).find(|found| found.key.local_name().as_ref() == name);
    Some(found?.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

/// Hands `visit` every event but the last. An empty element comes as its start and its end.
pub(super) fn for_each_event<E: From<quick_xml::Error>>(
    xml: impl BufRead,
    mut visit: impl FnMut(Event<'_>) -> Result<(), E>,
) -> Result<(), E> {
    let mut reader = quick_xml::Reader::from_reader(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer)? {
            Event::Eof => return Ok(()),
            event => visit(event)?,
        }
        buffer.clear();
    }
}

/// Hands `visit` the start of every element.
pub(crate) fn for_each_element(xml: impl BufRead, mut visit: impl FnMut(&BytesStart<'_>)) -> quick_xml::Result<()> {
    for_each_event(xml, |event| {
        if let Event::Start(element) = event {
            visit(&element);
        }
        Ok(())
    })
}
