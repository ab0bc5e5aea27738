//! Boards in the manner of other solvers, languages and tools.

use super::{Placement, read};

/// Each holds the board 1 3 0 2.
pub(super) const ONE: &[&str] = &[
    // Solvers
    "Solution 0, time = 0.004 s\n_ _ Q _ \nQ _ _ _ \n_ _ _ Q \n_ Q _ _ \n\nStatistics\n  conflicts      : 0\n  branches       : 12\n  wall time      : 0.01 s\n  solutions found: 1",
    "x0 = 1\nx1 = 3\nx2 = 0\nx3 = 2\nStatus: OPTIMAL",
    "x_0=1 x_1=3 x_2=0 x_3=2",
    "q[1] = 2\nq[2] = 4\nq[3] = 1\nq[4] = 3",
    "sat\n[Q_3 = 1,\n Q_1 = 2,\n Q_4 = 3,\n Q_2 = 4]",
    "q = array1d(1..4, [2, 4, 1, 3]);\n----------\n==========\n%%%mzn-stat: nodes=5\nFinished in 120msec.",
    "q = [1: 2, 2: 4, 3: 1, 4: 3];\n----------",
    "{\n  \"q\" : [2, 4, 1, 3]\n}\n----------\n==========",
    "clingo version 5.6.2\nReading from queens.lp\nSolving...\nAnswer: 1\nq(2,1) q(4,2) q(1,3) q(3,4)\nSATISFIABLE\n\nModels       : 1+\nCalls        : 1\nTime         : 0.003s (Solving: 0.00s 1st Model: 0.00s Unsat: 0.00s)\nCPU Time     : 0.002s",
    "queens\n\t{1, 3, 0, 2}\n\nSummary\n\truntime:      0.000 (0.155 ms)\n\tsolutions:    1\n\tpropagations: 1,234,567\n\tnodes:        6",
    "c by a SAT solver\ns SATISFIABLE\nv -1 -2 3 -4 5 -6 -7 -8\nv -9 -10 -11 12 -13 14 -15 -16\nv 0",
    "?- queens(4, Qs).\nQs = [2, 4, 1, 3] .",
    // Languages and libraries
    "#(1 3 0 2)",
    "List(1, 3, 0, 2)",
    "int[] board = new int[] {1, 3, 0, 2};",
    "ans =\n\n     2     4     1     3\n",
    "[0 0 1 0; 1 0 0 0; 0 0 0 1; 0 1 0 0]",
    "4-element Vector{Int64}:\n 2\n 4\n 1\n 3",
    "     [,1] [,2] [,3] [,4]\n[1,]    0    0    1    0\n[2,]    1    0    0    0\n[3,]    0    0    0    1\n[4,]    0    1    0    0",
    "tensor([1, 3, 0, 2])\nTrue",
    "[[1]\n [3]\n [0]\n [2]]",
    "[[False False  True False]\n [ True False False False]\n [False False False  True]\n [False  True False False]]",
    "array([['.', '.', 'Q', '.'],\n       ['Q', '.', '.', '.'],\n       ['.', '.', '.', 'Q'],\n       ['.', 'Q', '.', '.']], dtype='<U1')",
    "   0  1  2  3\n0  0  0  1  0\n1  1  0  0  0\n2  0  0  0  1\n3  0  1  0  0\n\n[4 rows x 4 columns]",
    ",0,1,2,3\n0,,,Q,\n1,Q,,,\n2,,,,Q\n3,,Q,,",
    ",0\n0,1\n1,3\n2,0\n3,2",
    ",0,1,2,3\n0,1,3,0,2",
    "   col  row\n0    0    1\n1    1    3\n2    2    0\n3    3    2",
    ",,1,\n1,,,\n,,,1\n,1,,",
    ";;;;;\n;;;Q;;\n;Q;;;;\n;;;;Q;\n;;Q;;;\n;;;;;",
    "{\"0\": 1, \"1\": 3, \"2\": 0, \"3\": 2}",
    "{\"n\": \"4\", \"board\": [\"1\", \"3\", \"0\", \"2\"]}",
    "{\"n\": 4.0, \"board\": [1.0, 3.0, 0.0, 2.0]}",
    "{\"n\": 4, \"times\": [0.1, 0.2], \"solution\": [[1,0],[3,1],[0,2],[2,3]]}",
    "{\"board\": [\"..Q.\", \"Q...\", \"...Q\", \".Q..\"]}",
    "[{\"row\": 1, \"col\": 0}, {\"row\": 3, \"col\": 1}, {\"row\": 0, \"col\": 2}, {\"row\": 2, \"col\": 3}]",
    "```json\n{\"queens\": [1, 3, 0, 2]}\n```",
    // Programs that people write
    "Found a solution [1, 3, 0, 2] after 12 steps (0.01 s)",
    "Solution #1: 1 3 0 2 (3 ms)",
    "Queen 1: (1, 0)\nQueen 2: (3, 1)\nQueen 3: (0, 2)\nQueen 4: (2, 3)",
    "Queen at row 1, column 0\nQueen at row 3, column 1\nQueen at row 0, column 2\nQueen at row 2, column 3",
    "0 -> 1\n1 -> 3\n2 -> 0\n3 -> 2",
    "Enter N: 4\n 0  0  1  0 \n 1  0  0  0 \n 0  0  0  1 \n 0  1  0  0 \nTime taken: 0.0001 seconds",
    "No. 1\n-----\n| | |Q| |\n|Q| | | |\n| | | |Q|\n| |Q| | |",
    "|_|#|Q|#|\n|Q|_|#|_|\n|_|#|_|Q|\n|#|Q|#|_|",
    "[ ][ ][Q][ ]\n[Q][ ][ ][ ]\n[ ][ ][ ][Q]\n[ ][Q][ ][ ]",
    ". . X .\nX . . .\n. . . X\n. X . .",
    "----\n--Q-\nQ---\n---Q\n-Q--\n----",
    "Row 0: . . Q .\nRow 1: Q . . .\nRow 2: . . . Q\nRow 3: . Q . .",
    "A . . Q .\nB Q . . .\nC . . . Q\nD . Q . .\n  1 2 3 4",
    ". . \x1b[1;31mQ\x1b[0m .\nQ . . .\n. . . (Q)\n. q . .",
    "⬜⬛👑⬛\n👑⬜⬛⬜\n⬜⬛⬜👑\n⬛👑⬛⬜",
    "2Q1/Q3/3Q/1Q2 w - - 0 1",
    "..Q.Q......Q.Q..",
    "4 . . Q!.\n3 G!. . .\n2 . . . Q!\n1 . Q! . .\n  a b c d",
    "{\"format\":\"qsolve-solution\",\"version\":1,\"n\":4,\"solution\":[1,3,0,2]}",
    "| | a | b | c | d |\n|---|:-:|---|---|---|\n| 4 | | | ♕ | |\n| 3 | ♕ | | | |\n| 2 | | | | ♕ |\n| 1 | | ♕ | | |",
    "| Row | Column |\n|-----|--------|\n| 1 | 0 |\n| 3 | 1 |\n| 0 | 2 |\n| 2 | 3 |\n\nThat is all.",
    "    0   1   2   3\n  ┌───┬───┬───┬───┐\n0 │   │   │ ♛ │   │ 0\n  ├───┼───┼───┼───┤\n1 │ ♛ │   │   │   │ 1\n  ├───┼───┼───┼───┤\n2 │   │   │   │ ♛ │ 2\n  ├───┼───┼───┼───┤\n3 │   │ ♛ │   │   │ 3\n  └───┴───┴───┴───┘\n    0   1   2   3",
];

/// Each holds the boards 1 3 0 2 and 2 0 3 1.
pub(super) const BOTH: &[&str] = &[
    "[[\"..Q.\",\"Q...\",\"...Q\",\".Q..\"],[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"]]",
    "[2 4 1 3 ] [3 1 4 2 ] ",
    "[[1, 3, 0, 2], [2, 0, 3, 1]]\nTotal solutions: 2",
    "2\n1 3 0 2\n2 0 3 1",
    "2\n4\n1 3 0 2\n4\n2 0 3 1",
    "1 3 0 2\n2 0 3 1\n2",
    "1) 1 3 0 2\n2) 2 0 3 1",
    "1. 1 3 0 2\n2. 2 0 3 1",
    "1: 1 3 0 2\n2: 2 0 3 1",
    "1 1 3 0 2\n2 2 0 3 1",
    "Case #1: 2 4 1 3\nCase #2: 3 1 4 2",
    "1\n3\n0\n2\n\n2\n0\n3\n1",
    "Solution 1\n1\n3\n0\n2\nSolution 2\n2\n0\n3\n1",
    "[(1, 0), (3, 1), (0, 2), (2, 3)]\n[(2, 0), (0, 1), (3, 2), (1, 3)]",
    "Answer: 1\nq(2,1) q(4,2) q(1,3) q(3,4)\nAnswer: 2\nq(3,1) q(1,2) q(4,3) q(2,4)",
    "a3 b1 c4 d2\na2 b4 c1 d3",
    "{0: 1, 1: 3, 2: 0, 3: 2}\n{0: 2, 1: 0, 2: 3, 3: 1}",
    "q = [2, 4, 1, 3];\n----------\nq = [3, 1, 4, 2];\n----------\n==========",
    "..Q.\nQ...\n...Q\n.Q..\n----------\n.Q..\n...Q\nQ...\n..Q.\n----------",
    "..Q.\nQ...\n...Q\n.Q..\n.Q..\n...Q\nQ...\n..Q.",
    "0010\n1000\n0001\n0100\n\n0100\n0001\n1000\n0010",
    "{\"n\":4,\"board\":[1,3,0,2]}\n{\"n\":4,\"board\":[2,0,3,1]}",
    "[{\"board\":[1,3,0,2]},\n {\"board\":[2,0,3,1]}]",
];

#[test]
fn what_other_programs_print_is_read() {
    let both = [vec![1, 3, 0, 2], vec![2, 0, 3, 1]].map(Placement::Rows);
    let mut wrong = Vec::new();
    for (texts, expected) in [(ONE, &both[..1]), (BOTH, &both[..])] {
        for text in texts {
            match read(text) {
                Ok((boards, _)) if boards == expected => {}
                other => wrong.push(format!("{text}\n{other:?}")),
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}
