//! JSON, and an array of objects as a table.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

use super::Text;
use super::workbook::CsvText;
use crate::Problem;

/// Nothing for text that is not meant as JSON. Several values in a row, as pages or lines, become one array.
pub(super) fn parse(text: &str) -> Option<Result<Value, String>> {
    // Canvas puts this before an answer that a browser asked for.
    let text = text.trim_start().trim_start_matches("while(1);");
    let second = text.strip_prefix(['[', '{'])?.trim_start();
    second.starts_with(['{', '[', '"', ']', '}']).then(|| {
        let values = serde_json::Deserializer::from_str(text).into_iter().collect::<Result<Vec<Value>, _>>();
        let mut values = values.map_err(|error| format!("this is not whole JSON ({error}): save it again"))?;
        let items = |value| match value {
            Value::Array(items) => items,
            other => vec![other],
        };
        Ok(if values.len() == 1 { values.remove(0) } else { values.into_iter().flat_map(items).collect() })
    })
}

/// A value as a cell holds it. Null is empty.
pub(crate) fn scalar(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// An array of objects, bare or as an object's only array. Row n is its nth entry.
pub(crate) fn table_of(path: &Path, value: &Value) -> Result<Text, Problem> {
    let arrays: Vec<_> = value.as_object().map_or(vec![value], |fields| fields.values().collect());
    let arrays: Vec<_> = arrays.into_iter().filter_map(Value::as_array).collect();
    let objects =
        arrays.first().filter(|_| arrays.len() == 1).and_then(|items| items.iter().map(Value::as_object).collect());
    let objects: Vec<_> = objects.ok_or_else(|| {
        Problem::new(path, None, "this JSON is no export that gradus knows: give an array with one object a row")
    })?;
    let (mut places, mut csv) = (HashMap::new(), CsvText::default());
    let refuse = |message| Problem::new(path, None, message);
    for key in objects.iter().flat_map(|object| object.keys()) {
        if !places.contains_key(key) {
            csv.put((0, places.len() as u32), key).map_err(refuse)?;
            places.insert(key, places.len() as u32);
        }
    }
    for (object, row) in objects.iter().zip(1..) {
        let mut cells: Vec<(u32, &Value)> = object.iter().map(|(key, value)| (places[key], value)).collect();
        cells.sort_by_key(|cell| cell.0);
        cells.into_iter().try_for_each(|(column, value)| csv.put((row, column), &scalar(value))).map_err(refuse)?;
    }
    Ok(Text { path: path.to_owned(), text: csv.text, first_row: 0, mark: None })
}
