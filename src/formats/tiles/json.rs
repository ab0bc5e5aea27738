//! Puzzles in JSON objects, such as the lines that `--json` prints.

use std::borrow::Cow;

use serde_json::Value;

use crate::formats::fault::Fault;
use crate::formats::tokens::first_json_field;

const BOARD_FIELDS: [&str; 7] = ["board", "start", "initial", "puzzle", "state", "tiles", "grid"];

/// Rewrites objects as labelled boards, a line each. Any other text stays as it is.
pub(super) fn as_text(text: &str) -> Result<Cow<'_, str>, Fault> {
    let opening = text.trim_start().trim_start_matches('[').trim_start();
    if first_json_field(opening.as_bytes()).is_none() {
        return Ok(text.into());
    }
    let mut plain = String::new();
    for (number, value) in (1..).zip(serde_json::Deserializer::from_str(text).into_iter()) {
        let objects = match value.map_err(|cause| Fault::at(cause.line() as u64, cause))? {
            Value::Array(objects) => objects,
            object => vec![object],
        };
        for object in objects {
            let board = BOARD_FIELDS.iter().find_map(|&name| object.get(name));
            let board =
                board.ok_or_else(|| Fault::at(number, "the object has no field \"board\""))?;
            plain += &line(board);
            if let Some(goal) = object.get("goal") {
                plain += &format!("goal\n{}start\n", line(goal));
            }
        }
    }
    Ok(plain.into())
}

fn line(board: &Value) -> String {
    board.as_str().map_or_else(|| board.to_string(), |rows| rows.trim().replace('\n', "/")) + "\n"
}
