//! The formats that other programs read. None holds more than a small piece of text at a time.

use std::io::{self, Write};

use crate::machine::each_in_parallel;

/// The version of qsolve's own JSON board.
pub(super) const BOARD_VERSION: u32 = 1;

/// The queens that one thread spells at a time.
const PIECE: usize = 1 << 14;
const MOST_PIECES: usize = 64;

/// Writes what `spell` makes of each (column, row). The pool spells the next pieces while this
/// thread writes the last.
fn each_queen(
    rows: &[u32],
    out: &mut dyn Write,
    spell: impl Fn(usize, u32, &mut Vec<u8>) + Sync,
) -> io::Result<()> {
    let count =
        if rows.len() > PIECE { MOST_PIECES.min(4 * rayon::current_num_threads()) } else { 1 };
    let spell_from = |first: usize, pieces: &mut [Vec<u8>]| {
        each_in_parallel(pieces, &|index, piece| {
            // Its own list, since those of the pieces share a line of cache.
            let (mut bytes, start) = (std::mem::take(piece), rows.len().min(first + index * PIECE));
            bytes.clear();
            (start..)
                .zip(rows[start..].iter().take(PIECE))
                .for_each(|(column, &row)| spell(column, row, &mut bytes));
            *piece = bytes;
        });
    };
    let (mut spelt, mut next) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    spell_from(0, &mut spelt);
    for first in (count * PIECE..rows.len()).step_by(count * PIECE) {
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| spell_from(first, &mut next));
            spelt.iter().try_for_each(|piece| out.write_all(piece))
        })?;
        std::mem::swap(&mut spelt, &mut next);
    }
    spelt.iter().try_for_each(|piece| out.write_all(piece))
}

/// The last eight digits are worked out side by side in one word.
#[inline(always)]
fn number(value: u32, then: u8, bytes: &mut Vec<u8>) {
    let (high, low) = (value / 100_000_000, u64::from(value % 100_000_000));
    let fours = (low / 10_000) | (low % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x7f_0000_007f;
    let pairs = hundreds | (fours - 100 * hundreds) << 16;
    let tens = ((pairs * 103) >> 10) & 0x000f_000f_000f_000f;
    let digits = tens | (pairs - 10 * tens) << 8;
    let mut zeros = digits.trailing_zeros().min(56) / 8;
    if high > 0 {
        bytes.extend((high > 9).then_some(b'0' + (high / 10) as u8));
        bytes.push(b'0' + (high % 10) as u8);
        zeros = 0;
    }
    let length = bytes.len() + 8 - zeros as usize;
    bytes.extend_from_slice(&((digits | 0x3030_3030_3030_3030) >> (8 * zeros)).to_le_bytes());
    bytes.truncate(length);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::seeds;

    #[test]
    fn numbers_of_any_length_are_written_in_order_as_the_standard_library_spells_them() {
        let mut random = seeds::generator(1);
        let rows =
            Vec::from_iter((0..300_001).map(|_| (random.next_u64() as u32) >> random.below(32)));
        let (mut written, plain) =
            (Vec::new(), String::from_iter(rows.iter().map(|row| format!("{row}\n"))));
        txt(&rows, &mut written).unwrap();
        assert!(written == plain.as_bytes());
    }
}
