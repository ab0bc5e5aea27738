//! Every published figure, each beside a plain baseline in the same run.
//!
//! `cargo bench` runs all groups; `cargo bench -- solve count` runs those named.

mod baselines;
mod batch;
mod count;
mod exact;
mod flow_shop;
mod measure;
mod problems;
mod qap;
mod solve;
mod threads;
mod tiles;

const GROUPS: &[(&str, fn())] = &[
    ("solve", solve::main_job),
    ("billion", solve::billion),
    ("strategies", solve::strategies),
    ("problems", problems::run),
    ("random", solve::random_starts),
    ("huge-random", solve::huge_random_start),
    ("threads", threads::run),
    ("batch", batch::run),
    ("count", count::run),
    ("exact", exact::run),
    ("flow-shop", flow_shop::run),
    ("qap", qap::run),
    ("tiles", tiles::run),
];

fn main() {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if let [flag, name, size] = &arguments[..]
        && flag == measure::BASELINE_FLAG
    {
        return baselines::run(name, size.parse().expect("a whole number"));
    }
    let names: Vec<_> = GROUPS.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = arguments.iter().find(|asked| !names.contains(&asked.as_str())) {
        eprintln!("there is no group {unknown}; the groups are {}", names.join(", "));
        std::process::exit(2);
    }
    for (name, run) in GROUPS {
        if arguments.is_empty() || arguments.iter().any(|asked| asked == name) {
            println!("\n## {name}\n");
            run();
        }
    }
}
