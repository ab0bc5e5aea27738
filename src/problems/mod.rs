//! The standard permutation benchmarks. Each is written on the public API alone, under the name
//! that it has outside, so any of them can be copied out as the start of a problem of your own.
