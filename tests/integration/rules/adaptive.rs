use super::{Asked, SIZE, assert_solves_queens, price, watch};

/// Replays a run by the rules, with the moves that a reset must make, and counts the resets.
fn resets(freeze: usize, reset_limit: usize, reset: f64, reset_moves: usize) -> usize {
    let keys = format!("freeze={freeze},reset-limit={reset_limit},reset={reset},sideways=0");
    let asked = watch(&format!("adaptive:{keys}"));
    let (mut rest, mut steps, mut resets) = (&asked[..], 0, 0);
    let mut frozen_until = [0; SIZE];
    while rest.len() > 3 * SIZE {
        let tried = rest.split_off(..SIZE - 1).unwrap();
        let (order, variable) = (&tried[0].order, tried[0].change.ends().0);
        assert!(tried.iter().all(|it| !it.is_made && it.change.ends().0 == variable));
        let free = (0..SIZE).filter(|&it| frozen_until[it] <= steps);
        let most_error = free.map(|it| price(it, order[it])).max();
        assert!(frozen_until[variable] <= steps, "{variable} is frozen");
        assert_eq!(Some(price(variable, order[variable])), most_error);

        let lowest = tried.iter().map(|it| it.delta).fold(f64::INFINITY, f64::min);
        if lowest < 0.0 {
            let made = rest.split_off_first().unwrap();
            assert!(made.is_made && made.delta == lowest && made.change.ends().0 == variable);
            steps += 1;
            continue;
        }
        frozen_until[variable] = steps + freeze;
        if frozen_until.iter().filter(|&&until| until > steps).count() == reset_limit.min(SIZE) {
            assert!(rest.split_off(..reset_moves).unwrap().iter().all(|it| it.is_made));
            (frozen_until, steps, resets) = ([0; SIZE], steps + reset_moves, resets + 1);
        }
    }
    resets
}

#[test]
fn moves_the_worst_free_variable_freezes_it_without_a_gain_and_resets_at_the_limit() {
    let [soon, late, all_frozen] =
        [resets(1, 2, 0.5, 3), resets(4, 6, 0.3, 2), resets(2, 100, 0.1, 1)];
    assert!(soon > late && late > 20 && all_frozen > 20, "{soon}, {late}, {all_frozen}");
}

/// The share of best moves that are made, among those that leave the cost as it is.
fn share_of_level_moves_made(sideways: f64) -> f64 {
    let asked = watch(&format!("adaptive:reset=1,sideways={sideways}"));
    let (mut level, mut made) = (0, 0);
    for up_to_a_move in asked.split_inclusive(|it| it.is_made) {
        let (step, tried) = up_to_a_move.split_last().unwrap();
        let turns: Vec<_> = tried.chunks_exact(SIZE - 1).collect();
        let is_level =
            |turn: &&[Asked]| turn.iter().map(|it| it.delta).reduce(f64::min) == Some(0.0);
        level += turns.iter().copied().filter(is_level).count();
        let was_tried = |turn: &&[Asked]| turn.iter().any(|it| it.change == step.change);
        let is_chosen = turns.last().is_some_and(|turn| is_level(turn) && was_tried(turn));
        made += usize::from(is_chosen && step.delta == 0.0);
    }
    assert!(level > 100, "{level}");
    made as f64 / level as f64
}

#[test]
fn makes_level_moves_at_the_rate_of_the_key_sideways() {
    for sideways in [0.0, 0.3, 0.9] {
        let share = share_of_level_moves_made(sideways);
        assert!((share - sideways).abs() < 0.1, "{share} at {sideways}");
    }
}

#[test]
fn solves_queens_of_any_size() {
    assert_solves_queens("adaptive");
}
