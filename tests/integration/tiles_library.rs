//! Sliding puzzles through the library, which needs no feature for them.

use qsolve::tiles::Board;
use qsolve::{Budget, Status, Stop};

fn hardest() -> Board {
    Board::from_rows([[8, 6, 7], [2, 5, 4], [3, 0, 1]]).unwrap()
}

#[test]
fn the_hardest_8_puzzle_takes_31_moves_that_lead_to_the_goal() {
    let moves = hardest().solve(&Budget::new()).unwrap().moves.unwrap();
    assert_eq!(moves.len(), 31);
    assert_eq!(hardest().after(&moves).unwrap().tiles(), [1, 2, 3, 4, 5, 6, 7, 8, 0]);
}

#[test]
fn a_board_that_cannot_reach_the_usual_goal_reaches_another() {
    let board = Board::from_rows(vec![vec![1, 8, 7], vec![4, 3, 2], vec![6, 5, 0]]).unwrap();
    assert_eq!(board.solve(&Budget::new()).unwrap().status(), Status::Impossible);
    let snail = Board::from_rows([[1, 2, 3], [8, 0, 4], [7, 6, 5]]).unwrap();
    assert_eq!(board.solve_to(&snail, &Budget::new()).unwrap().moves.unwrap().len(), 24);
}

#[test]
fn a_budget_stops_the_search() {
    let outcome = hardest().solve(&Budget::new().max_steps(20)).unwrap();
    assert_eq!((outcome.stop, outcome.moves, outcome.work.expanded), (Stop::StepLimit, None, 20));
}

#[test]
fn wrong_rows_and_goals_are_refused_with_their_cause() {
    let cause = |rows: &[&[u8]]| Board::from_rows(rows).unwrap_err().to_string();
    assert!(cause(&[]).contains("0x0"));
    assert!(cause(&[&[1, 2, 0]]).contains("3x1"));
    assert!(cause(&[&[1, 2], &[0]]).contains("row 2"));
    assert!(cause(&[&[1, 1], &[3, 0]]).contains("lacks 2"));
    assert!(cause(&[&[1, 2], &[3, 4]]).contains("lacks 0"));
    let small = Board::from_rows([[1, 2], [3, 0]]).unwrap();
    assert!(hardest().solve_to(&small, &Budget::new()).unwrap_err().to_string().contains("2x2"));
}
