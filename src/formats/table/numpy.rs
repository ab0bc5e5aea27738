//! NumPy's `.npy`: a list of rows, or a matrix, of any type of number and in either byte order.

use std::io::Read;

use super::cell::{self, Cell};
use super::{Form, Table};
use crate::files::Source;
use crate::machine::memory;
use crate::notation::Quoted;
use crate::{Error, Result};

const ITEMS_A_READ: usize = 1 << 14;

#[derive(Clone, Copy)]
struct Array {
    /// NumPy's letter for the type: `b`, `i`, `u` or `f`.
    kind: u8,
    item_bytes: usize,
    is_big_endian: bool,
    is_column_major: bool,
    height: usize,
    width: usize,
}

impl Array {
    /// From a header without its spaces.
    fn of(header: &str) -> Result<Self, String> {
        let between = |start, end| Some(header.split_once(start)?.1.split_once(end)?.0);
        let descr = between("'descr':'", "'").unwrap_or("record");
        let (order, kind, size) = match *descr.as_bytes() {
            [order, kind @ (b'b' | b'i' | b'u'), size @ (b'1' | b'2' | b'4' | b'8')]
            | [order, kind @ b'f', size @ (b'4' | b'8')] => (order, kind, size),
            [_, b'f', b'2'] => return Err("float16 is not read; save the array as int".to_owned()),
            _ => {
                return Err(format!(
                    "the type {} is not read; save the array as int",
                    Quoted(descr)
                ));
            }
        };
        let shape = between("'shape':(", ")").unwrap_or_default();
        let sides: Option<Vec<usize>> =
            shape.split_terminator(',').map(|it| it.parse().ok()).collect();
        let (height, width) = match sides.unwrap_or_default()[..] {
            [n] | [n, 1] if n > 0 => (1, n),
            [height, width] if height.min(width) > 0 => (height, width),
            _ => {
                return Err(format!(
                    "expected a list or a matrix, not the shape {}",
                    Quoted(shape)
                ));
            }
        };
        Ok(Self {
            kind,
            item_bytes: usize::from(size - b'0'),
            is_big_endian: order == b'>',
            is_column_major: header.contains("'fortran_order':True"),
            height,
            width,
        })
    }

    /// An item that is no whole number gives a cell that is none.
    fn cells(&self, bytes: &[u8]) -> Vec<Cell> {
        match (self.kind, self.item_bytes, self.is_big_endian) {
            (b'u', 4, false) => {
                bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
            }
            _ => bytes
                .chunks(self.item_bytes)
                .map(|item| self.whole_number(item).unwrap_or(Cell::MAX))
                .collect(),
        }
    }

    #[inline]
    fn whole_number(&self, item: &[u8]) -> Option<u32> {
        let bits =
            if self.is_big_endian { unsigned(item.iter()) } else { unsigned(item.iter().rev()) };
        let number = match (self.kind, self.item_bytes) {
            (b'f', 4) => cell::of_real(f32::from_bits(bits as u32).into())?.into(),
            (b'f', _) => cell::of_real(f64::from_bits(bits))?.into(),
            (b'i', bytes) if bits >> (8 * bytes - 1) == 1 => return None,
            _ => bits,
        };
        Cell::try_from(number).ok()
    }
}

/// From the highest byte down.
fn unsigned<'a>(bytes: impl Iterator<Item = &'a u8>) -> u64 {
    bytes.fold(0, |number, &byte| number << 8 | u64::from(byte))
}

pub(super) fn table(mut source: Source) -> Result<Table> {
    let file = source.name().to_owned();
    let wrong = |cause: &str| Error::in_file(&file, cause);
    let bytes = source.bytes();
    let mut read = |length: usize| {
        let mut buffer = vec![0; length];
        let filled = bytes.read_exact(&mut buffer);
        filled.map(|()| buffer).map_err(|_| wrong("the NumPy file is cut short"))
    };

    let major_version = read(8)?[6];
    let header_length = unsigned(read(if major_version == 1 { 2 } else { 4 })?.iter().rev());
    let header =
        String::from_utf8_lossy(&read(header_length.min(1 << 16) as usize)?).replace(' ', "");
    let array = Array::of(&header).map_err(|cause| wrong(&cause))?;

    let (mut items, count) = (Vec::new(), array.height.saturating_mul(array.width));
    while items.len() < count {
        let chunk = read(array.item_bytes * (count - items.len()).min(ITEMS_A_READ))?;
        let numbers = array.cells(&chunk);
        if let Some(wrong_at) = numbers.iter().position(|&cell| !cell::is_whole(cell)) {
            let item = items.len() + wrong_at;
            return Err(wrong(&format!("item {item} is too high, or no whole number from 0")));
        }
        memory::extend(&mut items, &numbers)?;
    }
    if read(1).is_ok() {
        return Err(wrong("more follows the NumPy array"));
    }

    let Array { height, width, is_column_major, .. } = array;
    if is_column_major && height > 1 {
        items = (0..count).map(|index| items[index % width * height + index / width]).collect();
    }
    let mut table = Table::new(Form::Enclosed, 1, width, items);
    table.runs[0].lines_a_row = 1;
    Ok(table)
}
