//! JSON, and an array of objects as a table.

use std::collections::HashMap;
use std::path::Path;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::Kind;
use serde_json::{Map, Value};

use super::grid::Grid;
use super::table::RawTable;
use crate::findings::in_file;

/// Canvas puts this before an answer that a browser asked for.
const CANVAS_PREFIX: &str = "while(1);";
/// Each takes up to 200 bytes once it is parsed. They are counted by their commas and brackets.
const MAX_VALUES: usize = 8_000_000;

/// Nothing for text that is not meant as JSON. Several values in a row, as pages or lines, become one array.
pub(super) fn parse(text: &str) -> Option<Result<Value, Diagnostic>> {
    let text = text.trim_start().trim_start_matches(CANVAS_PREFIX);
    let after_bracket = text.strip_prefix(['[', '{'])?.trim_start();
    after_bracket.starts_with(['{', '[', '"', ']', '}']).then(|| parse_values(text))
}

fn parse_values(text: &str) -> Result<Value, Diagnostic> {
    if text.bytes().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count() > MAX_VALUES {
        let error = Diagnostic::error(Kind::TooLarge, "it has more than the limit of 8 million values");
        return Err(error.with_advice("give the table as CSV"));
    }
    let values: Result<Vec<Value>, _> = serde_json::Deserializer::from_str(text).into_iter().collect();
    let mut values = values.map_err(|error| {
        Diagnostic::error(Kind::UnreadableFile, format!("this is not whole JSON ({error})"))
            .with_advice("save it again")
    })?;
    let items = |value: Value| match value {
        Value::Array(items) => items,
        other => vec![other],
    };
    Ok(if values.len() == 1 { values.remove(0) } else { values.into_iter().flat_map(items).collect() })
}

/// A value as a cell holds it. Null is empty.
pub(crate) fn scalar(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// The items of an array. Any other value has none.
pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// An array of objects, bare or as an object's only array. Row n is its nth entry.
pub(crate) fn table_of(path: &Path, value: &Value) -> Result<RawTable, Diagnostic> {
    let unknown = || {
        let error = Diagnostic::error(Kind::UnreadableFile, "this JSON is no export that gradus knows");
        error.with_advice("give an array with one object a row")
    };
    let grid = objects_of(value).ok_or_else(unknown).and_then(|objects| grid_of(&objects));
    Ok(RawTable::of_grid(path, grid.map_err(|error| error.at(in_file(path)))?))
}

fn objects_of(value: &Value) -> Option<Vec<&Map<String, Value>>> {
    let candidates: Vec<&Value> = value.as_object().map_or(vec![value], |fields| fields.values().collect());
    let arrays: Vec<&Vec<Value>> = candidates.into_iter().filter_map(Value::as_array).collect();
    let [items] = arrays[..] else { return None };
    items.iter().map(Value::as_object).collect()
}

fn grid_of(objects: &[&Map<String, Value>]) -> Result<Grid, Diagnostic> {
    let mut grid = Grid::default();
    let mut columns: HashMap<&String, u32> = HashMap::new();
    for key in objects.iter().flat_map(|object| object.keys()) {
        if !columns.contains_key(key) {
            let column = columns.len() as u32;
            grid.put(0, column, key)?;
            columns.insert(key, column);
        }
    }
    for (object, row) in objects.iter().zip(1..) {
        let mut cells: Vec<(u32, &Value)> = object.iter().map(|(key, value)| (columns[key], value)).collect();
        cells.sort_by_key(|&(column, _)| column);
        for (column, value) in cells {
            grid.put(row, column, &scalar(value))?;
        }
    }
    Ok(grid)
}
