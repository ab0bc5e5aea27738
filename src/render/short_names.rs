//! Names of strategies without what they share, for the tables of races and reports.

use std::collections::{BTreeMap, HashSet};

use crate::run::SpecParts;

/// Leaves out the `key=value` pairs that all have, or all of one family, and says which those are.
pub(crate) fn shortened(names: &[String]) -> (Vec<String>, String) {
    let all: Vec<SpecParts> = names.iter().map(|name| SpecParts::of(name)).collect();
    let mut families: BTreeMap<&str, Vec<&SpecParts>> = BTreeMap::new();
    all.iter().for_each(|parts| families.entry(parts.name).or_default().push(parts));
    let everywhere = common_pairs(&all.iter().collect::<Vec<_>>());
    let is_one_family = families.len() == 1 && all.len() > 1;

    let mut sentences = Vec::new();
    if is_one_family {
        let shared = SpecParts { name: all[0].name, pairs: everywhere.clone() };
        sentences.push(format!("Every strategy is {shared}."));
    } else if !everywhere.is_empty() {
        sentences.push(format!("Every strategy has {}.", everywhere.join(",")));
    }
    let mut left_out = BTreeMap::new();
    for (family, members) in &families {
        let mut own = common_pairs(members);
        own.retain(|pair| !everywhere.contains(pair));
        if !own.is_empty() {
            sentences.push(format!("Every {family} has {}.", own.join(",")));
        }
        left_out.insert(*family, [own, everywhere.clone()].concat());
    }

    let short = |SpecParts { name: family, pairs }: &SpecParts| {
        let own = pairs.iter().filter(|pair| !left_out[family].contains(pair));
        match own.copied().collect::<Vec<_>>().join(",") {
            own if own.is_empty() => (*family).to_owned(),
            own if is_one_family => own,
            own => format!("{family}:{own}"),
        }
    };
    let short: Vec<String> = all.iter().map(short).collect();
    // Names that differ only in the order of their keys must still differ.
    if short.iter().collect::<HashSet<_>>().len() < names.len() {
        return (names.to_vec(), String::new());
    }
    (short, sentences.join(" "))
}

/// A lone strategy shares nothing.
fn common_pairs<'a>(members: &[&SpecParts<'a>]) -> Vec<&'a str> {
    let [first, _, ..] = members else { return Vec::new() };
    let is_common = |pair: &&str| members.iter().all(|parts| parts.pairs.contains(pair));
    first.pairs.iter().copied().filter(is_common).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn short(names: &[&str]) -> (String, String) {
        let (names, shared) = shortened(&names.iter().map(|&name| name.into()).collect::<Vec<_>>());
        (names.join(" "), shared)
    }

    #[test]
    fn one_family_keeps_only_the_keys_that_differ() {
        let (names, shared) = short(&["a:x=1,y=2", "a:x=1,y=3", "a:x=1"]);
        assert_eq!((&*names, &*shared), ("y=2 y=3 a", "Every strategy is a:x=1."));
    }

    #[test]
    fn several_families_keep_their_names() {
        let (names, shared) = short(&["a:s=r,x=1,y=2", "a:s=r,x=1,y=3", "b:s=r,x=1,z", "c:s=r"]);
        assert_eq!(names, "a:y=2 a:y=3 b:x=1,z c");
        assert_eq!(shared, "Every strategy has s=r. Every a has x=1.");
    }

    #[test]
    fn names_stay_whole_where_short_ones_would_say_too_little() {
        assert_eq!(short(&["a:x=1"]), ("a:x=1".into(), String::new()));
        assert_eq!(short(&["a:x,y", "a:y,x"]), ("a:x,y a:y,x".into(), String::new()));
    }
}
