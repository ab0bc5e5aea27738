//! Informed backtracking (Minton, Johnston, Philips and Laird).

use qsolve::Stop;
use qsolve::local::{Key, LocalSearch, Move, Problem, Settings, Shape, Walk};
use rustc_hash::FxHashSet;

/// The stack stays below this after a greedy start.
const USUAL_DEPTH: usize = 1 << 16;
/// Three entries of a hash set, which may be half empty while it grows.
const CLAIM_BYTES: u64 = 96;
/// So many conflicted variables are drawn before all the suspects are looked through.
const DRAWS: usize = 8;

pub(crate) struct Repair {
    /// Its variables never conflict with each other.
    stack: Vec<Frame>,
    is_on_stack: Vec<bool>,
    claimed: FxHashSet<u64>,
    sample: usize,
}

/// One repaired variable, and how far its moves have been tried.
struct Frame {
    variable: usize,
    /// Its moves are read in a circle from here, so that ties fall at random.
    offset: usize,
    /// Where, in that circle, the sample under way begins.
    sample_start: usize,
    /// The (delta, place in the circle) of the move last tried from that sample.
    tried: (f64, usize),
    /// What takes that move back; `None` if the variable stayed where it was.
    undo: Option<Move>,
}

const NONE_TRIED: (f64, usize) = (f64::NEG_INFINITY, 0);

impl LocalSearch for Repair {
    const NAME: &str = "repair";
    const SUMMARY: &str =
        "Min-conflicts inside backtracking: repairs go on a stack, and are undone at a dead end";
    const KEYS: &[Key] = &[
        Key::whole("sample", 1..=1_000_000_000, "128", "a variable's moves are ranked this many at a time")
            .or("all")
            .textbook("all"),
        Key::whole("dead-ends", 1..=u64::MAX, "100", "dead ends before a restart; each start allows this many more, and the last has no limit")
            .or("unlimited")
            .textbook("unlimited"),
    ];

    fn requires(_: &Settings, shape: Shape) -> Result<u64, String> {
        if !shape.has_claims {
            return Err(
                "this needs conflicts between pairs, which a cost alone does not give".into()
            );
        }
        let Shape { variables, domain, .. } = shape;
        let depth =
            if shape.starts_greedily { variables.min(USUAL_DEPTH as u64) } else { variables };
        // Values that the problem fixes make claims too.
        Ok(depth * size_of::<Frame>() as u64
            + (depth + domain - variables) * CLAIM_BYTES
            + variables)
    }

    fn search<P: Problem>(settings: &Settings, walk: &mut Walk<P>) -> Result<(), Stop> {
        let variables = walk.values().len();
        let mut repair = Self {
            stack: Vec::with_capacity(variables.min(USUAL_DEPTH)),
            is_on_stack: vec![false; variables],
            claimed: FxHashSet::with_capacity_and_hasher(
                6 * variables.min(1 << 12),
                Default::default(),
            ),
            sample: settings
                .optional_whole("sample")
                .map_or(walk.choices(), |sample| sample as usize),
        };
        let allowance = settings.optional_whole("dead-ends").filter(|_| !walk.is_last_start());
        let mut dead_ends_left =
            allowance.map_or(u64::MAX, |each| each.saturating_mul(walk.restarts() + 1));
        loop {
            let mut frame = repair.next_frame(walk)?;
            while !repair.place(&mut frame, walk)? {
                repair.is_on_stack[frame.variable] = false;
                let Some(earlier) = repair.stack.pop() else {
                    walk.trace(|| "every repair has been tried".to_owned());
                    return Err(Stop::LocalMinimum);
                };
                dead_ends_left -= 1;
                if dead_ends_left == 0 {
                    return Ok(());
                }
                frame = earlier;
                repair.take_back(&frame, walk)?;
            }
            repair.stack.push(frame);
        }
    }
}

impl Repair {
    /// Takes up a conflicted variable. One is off the stack, since those on it do not conflict.
    fn next_frame<P: Problem>(&mut self, walk: &mut Walk<P>) -> Result<Frame, Stop> {
        let is_left = |variable: &usize| !self.is_on_stack[*variable];
        let drawn = (0..DRAWS).map(|_| walk.conflicted_variable()).find(is_left);
        let mut found = drawn.filter(|&variable| walk.error(variable) > 0.0);
        if found.is_none() {
            walk.rescan()?;
            found = walk.suspects().find(is_left);
        }
        let (variable, choices) = (found.ok_or(Stop::LocalMinimum)?, walk.choices());
        self.is_on_stack[variable] = true;
        let offset = walk.generator().below(choices);
        Ok(Frame { variable, offset, sample_start: 0, tried: NONE_TRIED, undo: None })
    }

    /// Makes the variable's next move, in order of delta, that brings no conflict to the stack.
    /// Staying where it is counts among them. Tells whether there was one.
    fn place<P: Problem>(&mut self, frame: &mut Frame, walk: &mut Walk<P>) -> Result<bool, Stop> {
        let (variable, choices) = (frame.variable, walk.choices());
        while frame.sample_start < choices {
            let mut next: Option<((f64, usize), Option<Move>)> = None;
            for place in frame.sample_start..choices.min(frame.sample_start + self.sample) {
                // A remainder would take as long as the evaluation.
                let choice = frame.offset + place;
                let choice = choice.checked_sub(choices).unwrap_or(choice);
                let candidate = walk.nth_move_of(variable, choice);
                let rank = (candidate.map_or(Ok(0.0), |it| walk.delta(it))?, place);
                let is_next = rank > frame.tried && next.is_none_or(|(lowest, _)| rank < lowest);
                if is_next && self.fits_stack(variable, candidate, walk) {
                    next = Some((rank, candidate));
                }
            }
            if let Some((tried, chosen)) = next {
                (frame.tried, frame.undo) = (tried, chosen.map(|it| it.undoing(walk.values())));
                chosen.map_or(Ok(()), |it| walk.apply(it))?;
                self.claimed
                    .extend(walk.claims(variable, walk.values()[variable]).into_iter().flatten());
                return Ok(true);
            }
            (frame.sample_start, frame.tried) = (frame.sample_start + self.sample, NONE_TRIED);
        }
        Ok(false)
    }

    /// A repaired variable claims its value, so none is ever swapped away.
    fn fits_stack<P: Problem>(
        &self,
        variable: usize,
        candidate: Option<Move>,
        walk: &Walk<P>,
    ) -> bool {
        let value = match candidate {
            Some(Move::Assign(_, value)) => value,
            Some(swap) => walk.values()[swap.ends().1],
            None => walk.values()[variable],
        };
        walk.claims(variable, value)
            .is_some_and(|mut all| !all.any(|it| self.claimed.contains(&it)))
    }

    fn take_back<P: Problem>(&mut self, frame: &Frame, walk: &mut Walk<P>) -> Result<(), Stop> {
        for claim in
            walk.claims(frame.variable, walk.values()[frame.variable]).into_iter().flatten()
        {
            self.claimed.remove(&claim);
        }
        frame.undo.map_or(Ok(()), |undo| walk.apply(undo))
    }
}
