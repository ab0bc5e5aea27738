use super::{assert_solves_queens, cost, watch};

/// Holds each try against the rule, and counts the rises that were taken.
fn rises_taken(history: usize) -> usize {
    let asked = watch(&format!("late-acceptance:history={history}"));
    // The cost after each try, behind a history that is filled with the start's.
    let mut costs = vec![f64::from(cost(&asked[0].order)); history];
    let mut rises = 0;
    for [tried, next] in asked.array_windows().filter(|[tried, _]| !tried.is_made) {
        let (now, earlier) = (f64::from(cost(&tried.order)), costs[costs.len() - history]);
        assert_eq!(next.is_made, now + tried.delta <= now.max(earlier), "{tried:?}, {earlier}");
        costs.push(if next.is_made { now + tried.delta } else { now });
        rises += usize::from(next.is_made && tried.delta > 0.0);
    }
    assert!(costs.len() > 79_000);
    rises
}

#[test]
fn takes_exactly_the_moves_that_are_no_worse_than_now_or_than_history_tries_ago() {
    let [descent, short, long] = [1, 20, 300].map(rises_taken);
    assert!(descent == 0 && short > 0 && long > 5 * short, "{descent}, {short}, {long}");
}

#[test]
fn solves_queens_of_any_size() {
    assert_solves_queens("late-acceptance");
}
