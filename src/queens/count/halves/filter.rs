//! Filters over lists of keys, several keys a step.

use fearless_simd::{Simd, prelude::*, u64x4};

/// Keys that are loaded before any of them is stored, since a processor may hold a load back until
/// it knows the address of every earlier store.
const BATCH: usize = 16;

/// Copies the keys that lack `bit` to the front of `kept`, and returns how many they are. `kept`
/// must have room for all of `keys`.
#[inline(always)]
pub(super) fn lacking<S: Simd>(simd: S, keys: &[u64], bit: u64, kept: &mut [u64]) -> usize {
    let mut len = 0;
    let (batches, rest) = keys.as_chunks::<BATCH>();
    for batch in batches {
        len += store(pack(simd, batch, bit, 0), &mut kept[len..]);
    }
    for &key in rest {
        kept[len] = key;
        len += usize::from(key & bit == 0);
    }
    len
}

/// Moves the keys that have `bit` to the front, and returns how many they are. `spare` must have
/// room for all of `keys`.
#[inline(always)]
pub(super) fn partition<S: Simd>(simd: S, keys: &mut [u64], bit: u64, spare: &mut [u64]) -> usize {
    let (mut having, mut others) = (0, 0);
    for _ in 0..keys.len() / BATCH {
        let batch = &keys[having + others..][..BATCH];
        let (with, without) = (pack(simd, batch, bit, bit), pack(simd, batch, bit, 0));
        having += store(with, &mut keys[having..]);
        others += store(without, &mut spare[others..]);
    }
    for index in having + others..keys.len() {
        let key = keys[index];
        (keys[having], spare[others]) = (key, key);
        having += usize::from(key & bit != 0);
        others += usize::from(key & bit == 0);
    }
    keys[having..].copy_from_slice(&spare[..others]);
    having
}

/// Vectors whose first lanes are keys, each with the number of those lanes.
type Packed<S> = [(u64x4<S>, usize); BATCH / 4];

/// The keys of a batch with `key & bit == wanted`.
#[inline(always)]
fn pack<S: Simd>(simd: S, batch: &[u64], bit: u64, wanted: u64) -> Packed<S> {
    let mut packed = [(u64x4::splat(simd, 0), 0); _];
    for (index, slot) in packed.iter_mut().enumerate() {
        let keys = u64x4::from_slice(simd, &batch[4 * index..][..4]);
        let keep = (keys & bit).simd_eq(wanted);
        *slot = (keys.compress(keep), keep.to_bitmask().count_ones() as usize);
    }
    packed
}

/// Returns how many keys it stored. It may overwrite a whole batch of `out`.
#[inline(always)]
fn store<S: Simd>(packed: Packed<S>, out: &mut [u64]) -> usize {
    let (out, mut len) = (&mut out[..BATCH], 0);
    for (keys, count) in packed {
        keys.store_slice(&mut out[len..][..4]);
        len += count;
    }
    len
}

/// The first `len` words of a buffer that only ever grows, so that reusing it clears nothing.
#[inline]
pub(super) fn room(buffer: &mut Vec<u64>, len: usize) -> &mut [u64] {
    if buffer.len() < len {
        buffer.resize(len, 0);
    }
    &mut buffer[..len]
}
