//! A set of indices that is cheap to add to and to draw from. Members that have ceased to belong
//! are only dropped when they are met.
//!
//! A sparse set lists its members, and draws them at random. A dense one keeps only bits, and draws
//! in order: a long list would take much memory, and each random draw would wait for it.

use crate::Result;
use crate::machine::memory;
use crate::run::seeds::Random;

/// A set with more members than this is dense, until half as many are left.
const MOST_LISTED: usize = 1 << 12;

#[derive(Debug, Default)]
pub(crate) struct LazySet {
    bound: usize,
    len: usize,
    bits: Vec<u64>,
    is_dense: bool,
    /// Every member, unless the set is dense.
    listed: Vec<u32>,
    /// Where a dense set looks for its next member.
    cursor: usize,
}

impl LazySet {
    /// An empty set, for indices below `bound`.
    pub(crate) fn new(bound: usize) -> Result<Self> {
        let words = bound.div_ceil(64);
        // Small pages, since a large set is mostly left untouched.
        let bits =
            bytemuck::try_zeroed_vec(words).map_err(|()| memory::refused(8 * words as u64))?;
        let listed = Vec::with_capacity(bound.min(MOST_LISTED));
        Ok(Self { bound, bits, listed, ..Self::default() })
    }

    pub(crate) fn bytes(bound: u64) -> u64 {
        bound / 8 + 4 * bound.min(MOST_LISTED as u64)
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn is_dense(&self) -> bool {
        self.is_dense
    }

    #[inline]
    pub(crate) fn contains(&self, index: usize) -> bool {
        self.bits[index / 64] >> (index % 64) & 1 == 1
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = usize> {
        let mut next = 0;
        (0..self.len).map(move |place| {
            if !self.is_dense {
                return self.listed[place] as usize;
            }
            let member = self.first_from(next);
            next = member + 1;
            member
        })
    }

    #[inline]
    pub(crate) fn insert(&mut self, index: usize) {
        if self.contains(index) {
            return;
        }
        self.flip(index);
        self.len += 1;
        self.is_dense |= self.len > MOST_LISTED;
        if !self.is_dense {
            self.listed.push(index as u32);
        }
    }

    /// Makes every index a member.
    pub(crate) fn fill(&mut self) {
        self.bits.fill(u64::MAX);
        if let Some(partial) = self.bits.get_mut(self.bound / 64) {
            *partial = (1 << (self.bound % 64)) - 1;
        }
        (self.len, self.is_dense) = (self.bound, self.bound > MOST_LISTED);
        self.listed.clear();
        if !self.is_dense {
            self.listed.extend(0..self.bound as u32);
        }
    }

    pub(crate) fn clear(&mut self) {
        if self.is_dense {
            self.bits.fill(0);
        } else {
            self.listed.iter().for_each(|&index| self.bits[index as usize / 64] = 0);
        }
        self.listed.clear();
        (self.len, self.is_dense) = (0, false);
    }

    /// A member that still belongs: a random one, or from a dense set the next in order.
    #[inline]
    pub(crate) fn draw(
        &mut self,
        random: &mut Random,
        belongs: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        while self.is_dense {
            let index = self.next_in_order();
            if belongs(index) {
                return Some(index);
            }
            self.remove_dense(index);
            self.list_if_few();
        }
        while self.len > 0 {
            let place = random.below(self.len);
            let index = self.listed[place] as usize;
            if belongs(index) {
                return Some(index);
            }
            self.listed.swap_remove(place);
            self.flip(index);
            self.len -= 1;
        }
        None
    }

    /// The next member of a dense set. All come once before any comes again.
    #[inline]
    pub(crate) fn next_in_order(&mut self) -> usize {
        let index = self.first_from(self.cursor);
        self.cursor = index + 1;
        index
    }

    /// Makes a dense set go on from this index.
    pub(crate) fn seek(&mut self, index: usize) {
        self.cursor = index;
    }

    /// Call [`list_if_few`](Self::list_if_few) before the next draw.
    #[inline]
    pub(crate) fn remove_dense(&mut self, member: usize) {
        assert!(self.is_dense && self.contains(member));
        self.flip(member);
        self.len -= 1;
    }

    #[inline]
    pub(crate) fn list_if_few(&mut self) {
        if self.is_dense && self.len <= MOST_LISTED / 2 {
            let mut listed = std::mem::take(&mut self.listed);
            listed.clear();
            listed.extend(self.iter().map(|member| member as u32));
            (self.listed, self.is_dense) = (listed, false);
        }
    }

    /// The first member from an index on, round the end. There must be one.
    #[inline]
    fn first_from(&self, index: usize) -> usize {
        let rest = self.bits.get(index / 64).map_or(0, |word| word >> (index % 64));
        if rest != 0 {
            return index + rest.trailing_zeros() as usize;
        }
        let mut words = (index / 64 + 1..self.bits.len()).chain(0..self.bits.len());
        let word = words.find(|&word| self.bits[word] != 0).expect("a dense set has members");
        64 * word + self.bits[word].trailing_zeros() as usize
    }

    #[inline]
    fn flip(&mut self, index: usize) {
        self.bits[index / 64] ^= 1 << (index % 64);
    }
}

/// A clone keeps the room that was set aside, and touches only the pages that hold members.
impl Clone for LazySet {
    fn clone(&self) -> Self {
        let (bits, listed) = (vec![0; self.bits.len()], Vec::with_capacity(self.listed.capacity()));
        let mut clone = Self { bound: self.bound, bits, listed, ..Self::default() };
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, other: &Self) {
        self.clear();
        if other.is_dense {
            self.bits.copy_from_slice(&other.bits);
            (self.len, self.is_dense) = (other.len, true);
        } else {
            other.iter().for_each(|member| self.insert(member));
        }
        self.cursor = other.cursor;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::run::seeds;

    #[test]
    fn it_holds_what_a_plain_set_does_as_it_becomes_dense_and_sparse_again() {
        let (bound, random) = (3 * MOST_LISTED + 5, &mut seeds::generator(1));
        let (mut set, mut plain) = (LazySet::new(bound).unwrap(), BTreeSet::new());
        for count in [100, 2 * MOST_LISTED] {
            for index in (0..count).map(|_| random.below(bound)) {
                set.insert(index);
                plain.insert(index);
            }
            assert_eq!(set.is_dense(), count > 100);
            assert_eq!(set.clone().iter().collect::<BTreeSet<_>>(), plain);
        }
        plain.retain(|index| index % 100 == 0);
        let drawn = (0..5000).filter_map(|_| set.draw(random, |index| index % 100 == 0));
        assert_eq!(drawn.collect::<BTreeSet<_>>(), plain);
        assert_eq!((set.is_dense(), set.len()), (false, plain.len()));
        set.fill();
        assert!(set.iter().eq(0..bound));
    }
}
