//! The names of the built-in local searches, for tests that go through all of them.

pub(crate) const LOCAL_SEARCHES: [&str; 11] = [
    "min-conflicts",
    "gradient",
    "repair",
    "hill-climb",
    "annealing",
    "beam",
    "genetic",
    "tabu",
    "adaptive",
    "late-acceptance",
    "iterated",
];
