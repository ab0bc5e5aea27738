//! An external merge sort: lines are sorted a part at a time into a temporary file, and the parts
//! are then read side by side.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use tempfile::SpooledTempFile;

/// The bytes that are sorted in memory at once.
pub(super) const PART_BYTES: usize = 4 << 20;

pub(super) struct Sorter {
    part_bytes: usize,
    waiting: Vec<Vec<u8>>,
    waiting_bytes: usize,
    file: RefCell<SpooledTempFile>,
    parts: Vec<Range<u64>>,
}

impl Sorter {
    /// Once there is more than one part, they are kept in `folder`.
    pub(super) fn new(folder: &Path, part_bytes: usize) -> Self {
        let file = RefCell::new(tempfile::spooled_tempfile_in(part_bytes, folder));
        Self { part_bytes, waiting: Vec::new(), waiting_bytes: 0, file, parts: Vec::new() }
    }

    /// Adds a line with its ending.
    pub(super) fn push(&mut self, line: Vec<u8>) -> io::Result<()> {
        self.waiting_bytes += line.len();
        self.waiting.push(line);
        if self.waiting_bytes < self.part_bytes { Ok(()) } else { self.end_part() }
    }

    /// Hands every line to `take`, in the order of their bytes.
    pub(super) fn each_line(
        &mut self,
        mut take: impl FnMut(&[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        self.end_part()?;
        let part = |range: &Range<u64>| Part { file: &self.file, unread: range.clone() };
        let mut parts: Vec<_> = self.parts.iter().map(part).map(BufReader::new).collect();
        // Each part's next line. An empty one stands before its first.
        let mut heads: BinaryHeap<_> = (0..parts.len()).map(|at| Reverse((vec![], at))).collect();
        while let Some(Reverse((mut line, at))) = heads.pop() {
            if !line.is_empty() {
                take(&line)?;
            }
            line.clear();
            if parts[at].read_until(b'\n', &mut line)? > 0 {
                heads.push(Reverse((line, at)));
            }
        }
        Ok(())
    }

    fn end_part(&mut self) -> io::Result<()> {
        self.waiting.sort_unstable();
        let start = self.file.get_mut().seek(SeekFrom::End(0))?;
        let mut out = BufWriter::with_capacity(1 << 16, self.file.get_mut());
        self.waiting.drain(..).try_for_each(|line| out.write_all(&line))?;
        self.parts.push(start..start + std::mem::take(&mut self.waiting_bytes) as u64);
        out.flush()
    }
}

/// One of several readers of the same file.
struct Part<'a> {
    file: &'a RefCell<SpooledTempFile>,
    unread: Range<u64>,
}

impl Read for Part<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let file = &mut *self.file.borrow_mut();
        file.seek(SeekFrom::Start(self.unread.start))?;
        let length = file.take(self.unread.end - self.unread.start).read(buffer)?;
        self.unread.start += length as u64;
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_come_out_in_order_however_many_parts_they_fill() {
        let mut lines: Vec<_> =
            (0..5000).map(|at| format!("{}\n", at * 7919 % 1000).into_bytes()).collect();
        let unsorted = lines.clone();
        lines.sort();
        for part_bytes in [50, 9000, PART_BYTES] {
            let mut sorter = Sorter::new(&std::env::temp_dir(), part_bytes);
            unsorted.iter().for_each(|line| sorter.push(line.clone()).unwrap());
            for _pass in 0..2 {
                let mut sorted = Vec::new();
                sorter.each_line(|line| sorted.write_all(line)).unwrap();
                assert_eq!(sorted, lines.concat());
            }
        }
    }
}
