//! XML, an element at a time.

use std::io::BufRead;

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::error::damaged;
use crate::{Error, Result};

/// The most that elements, or collections of shapes, may nest.
pub(crate) const DEEPEST: usize = 64;

pub(crate) struct Element {
    tag: BytesStart<'static>,
    text: String,
}

impl Element {
    /// Without its namespace.
    pub fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    pub fn attribute(&self, name: &str) -> Option<String> {
        let attribute = self.tag.try_get_attribute(name).ok()??;
        Some(
            attribute
                .normalized_value(XmlVersion::Implicit1_0)
                .map_or(attribute.value.to_string(), String::from),
        )
    }

    /// The text directly inside it, trimmed.
    pub fn text(&self) -> &str {
        self.text.trim()
    }
}

/// Calls `close` at the end of each element, with the elements around it, outermost first. Only those
/// are held, and entities that a document defines are not expanded.
pub(crate) fn walk(
    input: impl BufRead,
    format: &'static str,
    mut close: impl FnMut(&Element, &[Element]) -> Result<()>,
) -> Result<()> {
    let mut reader = Reader::from_reader(input);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let mut buffer = Vec::new();
    let mut open = Vec::<Element>::new();
    loop {
        buffer.clear();
        match (reader.read_event_into(&mut buffer).map_err(damaged(format))?, open.last_mut()) {
            (Event::Start(tag), _) => {
                if open.len() == DEEPEST {
                    return Err(Error::TooDeep { most: DEEPEST });
                }
                open.push(Element { tag: tag.into_owned(), text: String::new() });
            }
            (Event::End(_), _) => {
                if let Some(element) = open.pop() {
                    close(&element, &open)?;
                }
            }
            // The indents between millions of children would add up.
            (Event::Text(text), Some(element)) if element.text.is_empty() => {
                element.text += text.trim_start()
            }
            (Event::Text(text), Some(element)) => element.text += &text,
            (Event::CData(text), Some(element)) => element.text += &text,
            (Event::GeneralRef(name), Some(element)) => match name.resolve_char_ref() {
                Ok(Some(character)) => element.text.push(character),
                _ => {
                    element.text +=
                        resolve_predefined_entity(&name).unwrap_or(&format!("&{};", &*name))
                }
            },
            (Event::Eof, Some(_)) => return Err(damaged(format)("it ends inside an element")),
            (Event::Eof, None) => return Ok(()),
            _ => {}
        }
    }
}

/// The name of the outermost element, given the start of a document.
pub(crate) fn root(start: &str) -> Option<String> {
    let mut reader = Reader::from_str(start);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => {
                return Some(tag.local_name().into_inner().into());
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}
