//! NumPy's `.npy`: a list of rows, or a matrix, of any type of number and in either byte order.

use std::io::Read;

use crate::files::Source;
use crate::formats::queens::block::{self, Block};
use crate::formats::tokens::as_whole;
use crate::machine::memory;
use crate::queens::LARGEST_N;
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
    fn of(header: &str) -> Option<Self> {
        let between = |start, end| Some(header.split_once(start)?.1.split_once(end)?.0);
        let (order, kind, size) = match *between("'descr':'", "'")?.as_bytes() {
            [order, kind @ (b'b' | b'i' | b'u'), size @ (b'1' | b'2' | b'4' | b'8')]
            | [order, kind @ b'f', size @ (b'4' | b'8')] => (order, kind, size),
            _ => return None,
        };
        let sides = between("'shape':(", ")")?.split_terminator(',').map(|side| side.parse().ok());
        let (height, width) = match sides.collect::<Option<Vec<usize>>>()?[..] {
            [n] | [n, 1] => (1, n),
            [height, width] if width > 0 => (height, width),
            _ => return None,
        };
        Some(Self {
            kind,
            item_bytes: usize::from(size - b'0'),
            is_big_endian: order == b'>',
            is_column_major: header.contains("'fortran_order':True"),
            height,
            width,
        })
    }

    #[inline]
    fn whole_number(&self, item: &[u8]) -> Option<u32> {
        let bits =
            if self.is_big_endian { unsigned(item.iter()) } else { unsigned(item.iter().rev()) };
        let number = match (self.kind, self.item_bytes) {
            (b'f', 4) => as_whole(f32::from_bits(bits as u32).into())?.into(),
            (b'f', _) => as_whole(f64::from_bits(bits))?.into(),
            (b'i', bytes) if bits >> (8 * bytes - 1) == 1 => return None,
            _ => bits,
        };
        (number <= LARGEST_N).then_some(number as u32)
    }
}

/// From the highest byte down.
fn unsigned<'a>(bytes: impl Iterator<Item = &'a u8>) -> u64 {
    bytes.fold(0, |number, &byte| number << 8 | u64::from(byte))
}

pub(super) fn blocks(mut source: Source) -> Result<Vec<Block>> {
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
    let array = Array::of(&header)
        .ok_or_else(|| wrong("expected a NumPy array of numbers, in one dimension or two"))?;

    let (mut items, count) = (Vec::new(), array.height.saturating_mul(array.width));
    while items.len() < count {
        let chunk = read(array.item_bytes * (count - items.len()).min(ITEMS_A_READ))?;
        for item in chunk.chunks_exact(array.item_bytes) {
            let number = array.whole_number(item).ok_or_else(|| {
                wrong(&format!("item {} is too high, or no whole number from 0", items.len()))
            })?;
            memory::push(&mut items, number)?;
        }
    }
    if read(1).is_ok() {
        return Err(wrong("more follows the NumPy array"));
    }

    let Array { height, width, is_column_major, .. } = array;
    if height == 1 {
        return Ok(vec![Block::list(1, items)]);
    }
    let mut blocks = Vec::new();
    for row in 0..height {
        let (first, step) = if is_column_major { (row, height) } else { (row * width, 1) };
        let cells = items[first..].iter().step_by(step).take(width).copied().collect();
        block::append(&mut blocks, Block::list(row as u64 + 1, cells))?;
    }
    Ok(blocks)
}
