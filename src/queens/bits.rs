//! Sets of small numbers as slices of 64-bit words.

/// Idle words after a small set that is often written, which keep another thread's sets off its
/// cache line.
pub(super) const PADDING: usize = 8;

/// The set of all numbers below `count`.
pub(super) fn all(count: usize) -> Vec<u64> {
    (0..count).step_by(64).map(|first| u64::MAX >> (64 - (count - first).min(64))).collect()
}

/// Adds a number, and tells whether it is new to the set.
#[inline]
pub(super) fn insert(words: &mut [u64], bit: usize) -> bool {
    let is_new = !contains(words, bit);
    words[bit / 64] |= 1 << (bit % 64);
    is_new
}

#[inline]
pub(super) fn flip(words: &mut [u64], bit: usize) {
    words[bit / 64] ^= 1 << (bit % 64);
}

#[inline]
pub(super) fn clear(words: &mut [u64], bit: usize) {
    words[bit / 64] &= !(1 << (bit % 64));
}

#[inline]
pub(super) fn contains(words: &[u64], bit: usize) -> bool {
    words[bit / 64] >> (bit % 64) & 1 == 1
}

/// The 64 bits from `start` up. The slice needs a spare word after the last bit that matters.
#[inline(always)]
pub(super) fn window(words: &[u64], start: usize) -> u64 {
    let pair = &words[start / 64..start / 64 + 2];
    ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (start % 64)) as u64
}

/// The members that word number `index` of a set holds, rising.
#[inline(always)]
pub(super) fn ones_of_word(index: usize, mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(64 * index + bit as usize)
    })
}

/// The members of a set, rising.
#[inline]
pub(super) fn ones(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(index, &word)| ones_of_word(index, word))
}
