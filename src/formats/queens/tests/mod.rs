mod other_programs;
mod property;

use std::io::Cursor;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::files::Source;
use crate::formats::{Notes, Placement, read_boards, read_instance, read_lists, read_squares};
use crate::queens::{Diagonal, Queens, Square};
use crate::{Error, Result};

const SOLUTION: [u32; 8] = [0, 4, 7, 5, 2, 6, 1, 3];

const SPELLINGS: &[&str] = &[
    "0\n4\n7\n5\n2\n6\n1\n3",
    "0;4;7;5;2;6;1;3;",
    "0\t4\t7\t5\t2\t6\t1\t3",
    "0\u{a0}4\u{a0}7\u{a0}5\u{a0}2\u{a0}6\u{a0}1\u{a0}3",
    "# found today\nMy 8 queens\n-----------\n\n0 4 7 5 2 6 1 3 # the first one\n",
    "row\n0\n4\n7\n5\n2\n6\n1\n3\n",
    "8\n0 4 7 5 2 6 1 3",
    "Solution 1: 0 4 7 5 2 6 1 3",
    "0.0e+00\n4.0\n7.000000000000000000e+00\n5\n2\n6\n1\n3",
    "{0, 4, 7, 5, 2, 6, 1, 3}",
    "(0, 4, 7, 5, 2, 6, 1, 3)",
    "array([0, 4, 7, 5,\n       2, 6, 1, 3], dtype=uint32)",
    "[0, 4,\n 7, 5,\n 2, 6,\n 1, 3]",
    "[np.int64(0), np.int64(4), np.int64(7), np.int64(5), np.int64(2), np.int64(6), np.int64(1), np.int64(3)]",
    "int rows[8] = {0, 4, 7, 5, 2, 6, 1, 3};",
    "let rows = vec![\n  0,\n  4,\n  7,\n  5,\n  2,\n  6,\n  1,\n  3,\n];",
    "[\"0\",\"4\",\"7\",\"5\",\"2\",\"6\",\"1\",\"3\"]",
    "[1] 1 5 8 6 3\n[6] 7 2 4",
    "{\"n\": 8, \"board\": [0,4,7,5,2,6,1,3]}",
    "# saved\n{\n  \"board\": [0,4,7,5,2,6,1,3]\n}",
    "column,row,note\n0,0,the first one\n1,4,a b\n2,7,\n3,5,\n4,2,\n5,6,\n6,1,\n7,3,",
    "[[1,1],[7,6],[5,2],[8,3],[6,4],[3,5],[2,7],[4,8]]",
    "(3, 7)\n(0, 0)\n(4, 1)\n(7, 2)\n(5, 3)\n(2, 4)\n(6, 5)\n(1, 6)",
    "0 0\n4 1\n7 2\n5 3\n2 4\n6 5\n1 6\n3 7",
    "col row\n1 1\n2 5\n3 8\n4 6\n5 3\n6 7\n7 2\n8 4",
    "column,row\n1,4\n2,7\n3,5\n4,2\n5,6\n6,1\n7,3\n0,0",
    ",note,ROW,Column\n0,\"a, b\",0,0\n1,,4,1\n2,,7,2\n3,,5,3\n4,,2,4\n5,,6,5\n6,,1,6\n7,,3,7",
    "QA8 Qb4 ♛c1 d3 e6 f2 g7 h5",
    "['Q.......','......Q.','....Q...','.......Q','.Q......','...Q....','.....Q..','..Q.....']",
    "8\n10000000\n00000010\n00001000\n00000001\n01000000\n00010000\n00000100\n00100000",
    "♛,,,,,,,\n,,,,,,♛,\n,,,,♛,,,\n,,,,,,,♛\n,♛,,,,,,\n,,,♛,,,,\n,,,,,♛,,\n,,♛,,,,,\n,,,,,,,\n",
    "[[1 0 0 0 0 0 0 0]\n [0 0 0 0 0 0 1 0]\n [0 0 0 0 1 0 0 0]\n [0 0 0 0 0 0 0 1]\n [0 1 0 0 0 0 0 0]\n \
     [0 0 0 1 0 0 0 0]\n [0 0 0 0 0 1 0 0]\n [0 0 1 0 0 0 0 0]]",
];

fn source(text: impl AsRef<[u8]>) -> Source {
    Source::new("text", Cursor::new(text.as_ref().to_vec())).unwrap()
}

/// The boards of a text, and the notes on it.
fn read(text: impl AsRef<[u8]>) -> Result<(Vec<Placement>, String)> {
    let mut notes = Notes::default();
    let boards = read_boards(source(text), &mut notes)?;
    Ok((
        boards.into_iter().map(|board| board.placement).collect(),
        notes.into_sentences().join("\n"),
    ))
}

/// The row of each column, of the one board of a text.
fn rows(text: impl AsRef<[u8]>) -> Result<Vec<u32>> {
    match &read(text)?.0[..] {
        [Placement::Rows(rows)] => Ok(rows.clone()),
        other => Err(Error::Malformed(format!("read as {other:?}"))),
    }
}

fn notes(text: &str) -> String {
    read(text).unwrap().1
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, cause: &str) {
    let message = result.expect_err(cause).to_string();
    assert!(message.contains(cause), "{message:?} lacks {cause:?}");
}

#[test]
fn every_spelling_gives_the_same_board() {
    for text in SPELLINGS {
        assert_eq!(rows(text).map_err(|e| e.to_string()), Ok(SOLUTION.to_vec()), "{text}");
    }
}

#[test]
fn tiny_boards_are_not_taken_for_grids_or_pairs() {
    let boards = [
        ("0", &[0][..]),
        ("1", &[0]),
        ("Q", &[0]),
        ("1 0", &[1, 0]),
        ("[0, 1]", &[0, 1]),
        ("1\n0", &[1, 0]),
    ];
    for (text, expected) in
        boards.into_iter().chain([("0,0,0,0,0", &[0; 5][..]), ("column,row\n0,0", &[0])])
    {
        assert_eq!(rows(text).unwrap(), expected, "{text}");
    }
}

#[test]
fn a_matrix_of_floats_is_a_grid() {
    for text in ["[[0. 0. 1.]\n [1. 0. 0.]\n [0. 1. 0.]]", "0.0e+00,0.0,1.0\n1.0e+00,0,0\n0,1,0"] {
        assert_eq!(rows(text).unwrap(), [1, 2, 0], "{text}");
    }
}

#[test]
fn a_title_that_could_be_a_lost_value_is_reported() {
    assert!(notes("\nO\n2\n1").contains("line 2, 'O', is read as a title"));
    assert!(notes("2\n1\nO").contains("line 3, 'O', is read as a remark"));
    assert!(notes("1\n0\n# 2").contains("line 3, '# 2'"));
    assert_refused(read_squares(source("four 1\n3 3"), 8), "line 1");
}

#[test]
fn only_a_list_with_n_and_no_zero_counts_from_one() {
    assert!(notes("2 4 1 3").contains("counting from 1"));
    let from_zero = vec![Placement::Rows(vec![4, 1, 2, 5, 3, 2])];
    assert_eq!(read("4,1,2,5,3,2").unwrap(), (from_zero, String::new()));
}

#[test]
fn a_first_line_that_could_be_a_header_or_a_size_is_named() {
    for (text, other_reading) in [("0\n2\n0\n3\n1\n4", "header"), ("5\n3\n1\n4\n2\n5", "size")] {
        assert_eq!(rows(text).unwrap().len(), 6);
        assert!(notes(text).contains(other_reading), "{text}");
    }
}

#[test]
fn a_column_without_exactly_one_queen_is_read_as_it_stands() {
    let at = |row, column| Square { column, row };
    for (text, n, queens) in [
        ("(0,1) (1,1) (2,0)", 3, vec![at(2, 0), at(0, 1), at(1, 1)]),
        (".Q..\n...Q\n....\n..Q.", 4, vec![at(0, 1), at(3, 2), at(1, 3)]),
    ] {
        assert_eq!(read(text).unwrap().0, [Placement::Squares { n, queens }]);
    }
}

#[test]
fn what_is_doubtful_is_refused_with_its_line() {
    for (text, cause) in [
        ("", "holds no board"),
        ("[]", "holds no board"),
        ("1\n3\nO\n2", "line 3: expected a row"),
        ("1 3 x 0 2", "'x'"),
        ("-1\n3\n0\n2", "line 1"),
        ("1 3 0 2.5", "'2.5'"),
        ("1\n4\n0\n2", "line 2: 4 is off a board of 4"),
        ("1 3 0 99999999999", "'99999999999'"),
        ("1,3,,0,2", "missing"),
        ("[1, 3, 0, 2", "never closed"),
        ("[1, 3, 0, ..., 5, 2]", "shortened"),
        ("[1, 3, 0, 2]\n[2, 0, x, 1]", "line 2"),
        ("1 3 0 2\n2 0 l 1", "line 2"),
        ("Solution 1: 1 3 0 2\n\nSolution 2: 2 0 9 1", "line 3"),
        ("0 4 7 5\n2 6 1 3", "7 is off a board of 4"),
        ("2 0 1\n3", "line 2: this is neither"),
        ("[1, 3, 0] 2", "outside the list"),
        ("(0,1) (1,3) (2,0) (x,2)", "'x'"),
        ("0,1,0,0\n0,0,0,1\n1,0,0,0\n0,0,2,0", "line 4: '2' is no square"),
        ("{0: 1, 1: 3, 3: 0, 4: 2}", "expected the index 2"),
        ("nan,0,1,0\n1,0,0,0\n0,0,0,1\n0,1,0,0", "line 1: expected a whole number"),
        ("v -1 2 -3 -4 -5 0", "DIMACS"),
        ("Models : 0\nCalls : 1", "holds no board"),
        ("{\"a\": [0], \"b\": [0]}", "could be \"a\" or \"b\""),
        ("<!doctype html><html>", "HTML page"),
        ("PK\x03\x04", "save it as CSV"),
        ("1\n3\n0 2", "line 3: this is neither"),
        ("5\n1 3 0 2", "line 1: this gives the size as 5"),
        ("column,row\n0,1\n1,\n2,0", "line 3: a square needs both"),
        ("column;row\n0;1,5\n1;0", "line 2"),
        ("column,row\nn/a,0\n1,1", "line 2: expected one whole number"),
        ("#N/A\n3\n1\n2", "line 1: expected a whole number from 0, but found '#N/A'"),
        ("1\n#REF!\n0\n2", "line 2"),
        ("a1 b9", "b9 is off"),
        (".Q..\n...Q\nQ..\n..Q.", "line 3: this row has 3 squares"),
        (".Q..\n...Q\nQ.?.\n..Q.", "line 3: '?'"),
        ("{\"version\": 2, \"board\": [0]}", "newer"),
        ("{\"n\": 5, \"board\": [1,3,0,2]}", "n is 5"),
        (r#"{"n": 5, "solution": [1,3,0,2]}"#, "n is 5, but the board has N = 4"),
        (r#"{"n": 5, "board": [[1,0],[3,1],[0,2],[2,3]]}"#, "n is 5"),
        (r#"{"n": 5, "board": [".Q..","...Q","Q...","..Q."]}"#, "n is 5"),
        (r#"{"n": 4, "solutions": [[1,3,0,2], [0,2,4,1,3]]}"#, "n is 4, but the board has N = 5"),
        ("{\"n\": 4, \"q\": [1,3,0,2]}\n{\"n\": 5, \"q\": [1,3,0,2]}", "line 2: n is 5"),
        ("{\"board\": [1,3,0,2.5]}", "but found 2.5"),
        ("{\"board\": [1,3,0,4294967298]}", "but found 4294967298"),
        ("{\"board\": []}", "the list is empty"),
        (".Q.. fine\n...Q fine\nQ... fine\n..Q. fine", "line 1: 'fine' is no square"),
    ] {
        assert_refused(read(text), cause);
    }
}

#[test]
fn titles_with_dots_or_empty_cells_are_no_rows_of_a_grid() {
    for title in
        ["Solving ....", "time 0.01 s", "Solving . . . .", "Matrix X,,,,", "size 8 x 8,,,,,"]
    {
        assert_eq!(notes(&format!("{title}\n1 3 0 2")), "", "{title}");
    }
}

#[test]
fn the_table_of_a_race_is_prose_and_what_follows_it_is_not() {
    let race = "entrant  ending  start  best  steps  evaluations  time\n\
                beam     solved      2     0      1            3  1.5 ms\n";
    assert_eq!(notes(&format!("{race}\n.Q..\n...Q\nQ...\n..Q.")), "");
    assert_refused(read(format!("{race}\n1 3 0 2\n2 0 l 1")), "line 5");
}

#[test]
fn what_is_said_of_another_problems_list_never_speaks_of_queens() {
    let others =
        ["", "1 3 0 9", "1\n3\nO\n2", "2 0 1\n3", "5\n1 3 0 2", "0", "4\n1\n3\n0\n2", "<svg"];
    for text in [SPELLINGS, other_programs::ONE, other_programs::BOTH, &others].concat() {
        let mut notes = Notes::default();
        let error = read_lists(source(text), None, &mut notes).err().map(|error| error.to_string());
        for said in notes.into_sentences().into_iter().chain(error) {
            let own_words: String = said.split('\'').step_by(2).collect();
            assert!(!own_words.contains("queen") && !own_words.contains("board"), "{said}");
        }
    }
    assert_refused(
        read_lists(source("1 3 0 9"), None, &mut Notes::default()),
        "a list of 4 numbers",
    );
}

#[test]
fn a_board_may_be_longer_than_a_piece_of_text() {
    let board: Vec<u32> = (0..60_000).rev().collect();
    let list = format!("{board:?}");
    let bare = list.trim_matches(['[', ']']);
    let pairs: Vec<_> = board.iter().zip(0..).collect();
    let table: String = pairs.iter().map(|(row, column)| format!("{column},{row}\n")).collect();
    for text in [
        format!("rows = {list}\ndone"),
        bare.replace(',', ""),
        bare.replace(", ", "\n"),
        format!("{pairs:?}"),
        format!("column,row\n{table}"),
        format!("{{\"board\": {list}}}"),
    ] {
        assert!(rows(&text).unwrap() == board, "{}", &text[..40]);
    }
}

#[test]
fn an_error_far_into_a_large_board_is_named_with_its_line() {
    let list = format!("title\n{:?}", Vec::from_iter(0..60_000));
    for (slip, cause) in [
        ("", "line 2: a value is missing"),
        ("5O000", "line 2: expected a whole number from 0, but found '5O000'"),
        ("99999999999", "line 2: expected a whole number from 0, but found '99999999999'"),
    ] {
        assert_refused(read(list.replace("50000", slip)), cause);
    }
    let column = list.replace(['[', ']'], "").replace(", ", "\n");
    assert_refused(read(column.replace("50000", "70000")), "line 50002: 70000 is off");
    let object = format!("{{\"board\": {}}}\n1 3 x 2", list[6..].replace(' ', "\n"));
    assert_refused(read(object), "line 60001: expected a whole number");
}

#[test]
fn squares_are_chess_squares_or_pairs() {
    let nauck = [Square { column: 1, row: 4 }, Square { column: 3, row: 3 }];
    for text in [
        "b4 d5",
        "B4,D5",
        "b4() d5",
        "(4,1) (3,3)",
        "[[4, 1], [3, 3]]",
        "4,1 3,3",
        "4 1\n3 3",
        "given: b4 d5",
        "(row 4, column 1) (row 3, column 3)",
        "column;row\n1;4\n3;3",
    ] {
        assert_eq!(read_squares(source(text), 8).unwrap().squares, nauck, "{text}");
    }
    for (text, cause) in [
        ("b9", "off a board"),
        ("a1:a8", "line 1"),
        ("(4,1) 3,3", "outside the list"),
        ("b4 (3,3)", "outside the list"),
        ("(3,3) and row 4", "expected squares"),
        ("file,rank\n2,4", "'file,rank'"),
        ("(8,0)", "from 0 to 7"),
        ("4,1 3", "both"),
        ("b4 five", "five"),
    ] {
        assert_refused(read_squares(source(text), 8), cause);
    }
}

const INSTANCES: &[&str] = &[
    "language ESSENCE' 1.0\n$ a comment\nletting n = 4\nletting init = [[0,1],]\nletting blocks=[ [2, 3] ,\n[4,1]]",
    "LETTING blocks be [[2,3],[4,1]; int(1..2)] letting init be [[0,1]] letting n be 4",
    "A small one\n.Q..\n..x.\n....\nX...",
    "  a b c d\n4 . Q . .\n3 . . x .\n2 . . . .\n1 x . . .\nQ is given",
    "Language of the board\n.Q..\n..x.\n....\nX...",
    "Letting one queen stand\n.Q..\n..x.\n....\nX...",
    "Blocks = 2\n.Q..\n..x.\n....\nX...",
    "-Q--\n--x-\n----\nx---",
    "n = 4;\ninit = [[0,1]];\nblocks = [[2,3],[4,1]];",
    ";Q;;\n;;x;\n;;;\nx;;;",
];

#[test]
fn instances_count_from_the_base_of_their_format() {
    let at = |row, column| Square { column, row };
    let expected =
        Queens::new(4).unwrap().fix([at(0, 1)]).unwrap().block([at(1, 2), at(3, 0)]).unwrap();
    for text in INSTANCES {
        assert_eq!(read_instance(source(text)).unwrap(), expected, "{text}");
    }
}

#[test]
fn only_the_first_numdiags_diagonals_are_excluded() {
    let text = "n =  10\nnumdiags =  2\ndiags =  [[4, 1], [5, 0],\n [2, 1]]";
    let queens = read_instance(source(text)).unwrap();
    assert_eq!(queens.excluded(), [Diagonal::Sum(4), Diagonal::Difference(5)]);
    let is_blocked = |row, column| queens.is_blocked(Square { column, row });
    assert!(is_blocked(1, 3) && is_blocked(0, 4) && is_blocked(5, 9));
    assert!(!is_blocked(9, 5) && !is_blocked(1, 1));
}

#[test]
fn a_spreadsheet_instance_may_begin_with_a_free_row() {
    let expected = Queens::new(4).unwrap().fix([Square { column: 1, row: 1 }]).unwrap();
    assert_eq!(read_instance(source(",,,\n,Q,,\n,,,\n,,,")).unwrap(), expected);
    assert_refused(read_instance(source(",,,\n,Q,,\n,,,\n,,,\n,,,")), "5 rows");
    assert_refused(read_instance(source(",Q,,\n,,,\n,,,")), "3 rows");
}

#[test]
fn a_wrong_instance_is_refused_with_its_line_and_base() {
    for (text, cause) in [
        (
            "letting n = 4\nletting blocks = [[1,1],\n[0,2]]",
            "line 3: [0,2] is off the board: 'blocks' counts from 1 to 4",
        ),
        (
            "letting n = 4\nletting init = [[4,1]]",
            "line 2: [4,1] is off the board: 'init' counts from 0 to 3",
        ),
        (
            "letting n = 4\nletting blocks = [[1,1],\n[2,",
            "line 2: the list that opens here is never closed",
        ),
        ("letting n = 4\nletting blocks = [[1,1,1]]", "counted from 1"),
        ("letting n = 4\n", "without a whole list"),
        ("letting blocks = [[1,1]]", "line 1: the file ends without 'letting n"),
        ("Q.o.\n....\n....\n....", "line 1: 'o'"),
        ("..\n■.", "line 2"),
        ("Q#..\n....\n....\n....", "line 1: '#' could mean blocked or free"),
        ("Q.\n..\nor\n.Q\n..", "line 4: a second grid"),
        ("Q.\n..\n\n.Q\n..", "line 4: a second grid"),
        ("Q,.,.,.,note\n.,.,x,.,note\n.,.,.,.,note\n.,.,.,.,note", "line 1: 'note' is no square"),
        ("Title,,,,\n,,,,free\n,Q,,,given\n,,,,free\n,,,,free", "line 3: 'given' is no square"),
        ("top Q...\nnext ..x.\nthird ....\nlast ....", "line 1: 'top' is no square"),
        ("Q...\n.... all free\n..x.\n....", "line 2: 'all' is no square"),
        ("n = 4\nnumdiags = 2\ndiags = [[1,1]]", "'diags' holds 1"),
        ("n = 4\nnumdiags = 1\ndiags = [[7,1]]", "line 3: [7,1] is no diagonal"),
        ("letting n = 0", "n from 1"),
        ("letting n = 4\nletting block = []", "did you mean 'blocks'"),
        ("....\n....\n....", "the grid has 3 rows"),
    ] {
        assert_refused(read_instance(source(text)), cause);
    }
}

fn is_whole(board: &Placement) -> bool {
    match board {
        Placement::Rows(rows) => Queens::new(rows.len()).unwrap().check_shape(rows).is_ok(),
        Placement::Squares { n, queens } => {
            queens.iter().all(|it| (it.row.max(it.column) as usize) < *n)
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn mangled_text_gives_a_whole_board_or_a_message_that_names_the_file(
        text in prop::sample::select([SPELLINGS, INSTANCES, other_programs::ONE, other_programs::BOTH].concat()),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0_usize..12, prop::sample::select(b"019,; \n\"[](){}=:|/Qx.-#\0\xff".to_vec())), 1..4),
    ) {
        let mut bytes = text.as_bytes().to_vec();
        for (place, removed, inserted) in edits {
            let at = place.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + removed / 3), [inserted]);
        }
        let names_the_file = |error: Error| error.to_string().starts_with("text");
        prop_assert!(read(&bytes).map_or_else(names_the_file, |(boards, _)| boards.iter().all(is_whole)));
        prop_assert!(read_instance(source(&bytes)).err().is_none_or(names_the_file));
        prop_assert!(read_squares(source(&bytes), 8).err().is_none_or(names_the_file));
    }
}
