//! The formats that other programs read. None holds more than a small piece of text at a time.

use std::io::{self, Write};

/// The version of qsolve's own JSON board.
pub(super) const BOARD_VERSION: u32 = 1;

const ROWS_A_WRITE: usize = 1 << 14;

/// Writes what `spell` makes of each (column, row).
fn each_queen(
    rows: &[u32],
    out: &mut dyn Write,
    spell: impl Fn(usize, u32, &mut Vec<u8>),
) -> io::Result<()> {
    let mut bytes = Vec::new();
    for (index, piece) in rows.chunks(ROWS_A_WRITE).enumerate() {
        bytes.clear();
        for (offset, &row) in piece.iter().enumerate() {
            spell(index * ROWS_A_WRITE + offset, row, &mut bytes);
        }
        out.write_all(&bytes)?;
    }
    Ok(())
}

fn number(value: u32, then: u8, bytes: &mut Vec<u8>) {
    bytes.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
    bytes.push(then);
}

pub(crate) fn txt(rows: &[u32], out: &mut dyn Write) -> io::Result<()> {
    each_queen(rows, out, |_, row, bytes| number(row, b'\n', bytes))
}

pub(crate) fn csv(rows: &[u32], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "column,row")?;
    each_queen(rows, out, |column, row, bytes| {
        number(column as u32, b',', bytes);
        number(row, b'\n', bytes);
    })
}

pub(crate) fn json(rows: &[u32], out: &mut dyn Write) -> io::Result<()> {
    let n = rows.len();
    write!(out, r#"{{"format":"qsolve-board","version":{BOARD_VERSION},"n":{n},"board":["#)?;
    each_queen(rows, out, |column, row, bytes| {
        number(row, if column + 1 < n { b',' } else { b']' }, bytes)
    })?;
    writeln!(out, "}}")
}

pub(crate) fn npy(rows: &[u32], out: &mut dyn Write) -> io::Result<()> {
    // The header is padded so that the data begins at byte 128.
    const HEADER_LENGTH: u16 = 118;
    let header =
        format!("{{'descr': '<u4', 'fortran_order': False, 'shape': ({},), }}", rows.len());
    out.write_all(b"\x93NUMPY\x01\x00")?;
    out.write_all(&HEADER_LENGTH.to_le_bytes())?;
    writeln!(out, "{header:<width$}", width = usize::from(HEADER_LENGTH) - 1)?;
    each_queen(rows, out, |_, row, bytes| bytes.extend_from_slice(&row.to_le_bytes()))
}
