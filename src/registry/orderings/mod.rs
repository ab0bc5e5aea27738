//! Any model as the registry holds it.

mod answers;
mod presenter;

use std::sync::Arc;

use self::answers::OrderingVerifier;
use self::presenter::{Shown, StatedModel};
use super::opener::{ASK_FOR_SIZE, Verifier, only};
use super::{Opened, Opener, ProblemInfo, Statement};
use crate::files::Source;
use crate::formats::Notes;
use crate::local::{Identity, Subject};
use crate::model::{Kind, Model, Supply};
use crate::run::{Code, hash_text, seeds};
use crate::{Error, Instance, Result};

/// Forgets a model's type, with or without the built-in strategies compiled for it.
pub(super) type Hold<M> = fn(Identity, Arc<M>) -> Instance;

/// Makes the instance of a statement, whose size an answer may have implied.
type Make = dyn Fn(&Statement, Option<usize>) -> Result<StatedModel> + Send + Sync;

pub(super) struct Orderings {
    info: ProblemInfo,
    has_own_format: bool,
    make: Box<Make>,
}

impl Orderings {
    pub(super) fn new<M: Model + Send + 'static>(kind: Kind<M>, code: Code, hold: Hold<M>) -> Self {
        let Kind { name, summary, supply, show, format, .. } = kind;
        let info = ProblemInfo {
            name,
            summary,
            takes_size: matches!(supply, Supply::Size(_)),
            takes_file: matches!(supply, Supply::File(_)),
            strategy: M::STRATEGY,
        };
        let make = move |statement: &Statement, implied_n| {
            let (model, identity, fingerprint) = supplied(name, &supply, statement, implied_n)?;
            let instance = hold(Identity { code, ..identity }, Arc::clone(&model));
            let notation = Box::new(Shown { model, show, format });
            Ok(StatedModel { instance, notation, fingerprint })
        };
        Self { info, has_own_format: format.is_some(), make: Box::new(make) }
    }

    fn stated(&self, statement: &Statement, implied_n: Option<usize>) -> Result<StatedModel> {
        let stated = (self.make)(statement, implied_n)?;
        statement.check_size(stated.instance.n(), implied_n)?;
        if statement.has_rules() {
            return Err(Error::setting("only queens can be fixed, blocked or toroidal"));
        }
        Ok(stated)
    }

    /// `None` if the statement leaves it to an answer to give the size by its length. An answer in
    /// a problem's own format cannot, since it takes the instance to read it.
    fn unless_implied(&self, statement: &Statement) -> Result<Option<StatedModel>> {
        let is_unstated = statement.n.is_none() && statement.file.is_none();
        if is_unstated && self.info.takes_size && !self.has_own_format {
            return Ok(None);
        }
        self.stated(statement, None).map(Some)
    }

    /// The instance whose size is the length of an answer, on a problem where the two are equal.
    fn of_length(&self, statement: &Statement, length: usize) -> Result<StatedModel> {
        let stated = self.stated(statement, Some(length))?;
        let is_right = stated.instance.facts().variables == length;
        if is_right { Ok(stated) } else { Err(Error::setting(ASK_FOR_SIZE)) }
    }
}

/// The model, how runs name it, and a hash of its contents.
fn supplied<M: Model>(
    name: &str,
    supply: &Supply<M>,
    statement: &Statement,
    implied_n: Option<usize>,
) -> Result<(Arc<M>, Identity, u64)> {
    let named = |n| Identity::of_size(name, n, Code::Program);
    let refusal = |cause: &str| Err(Error::Setting(format!("{name} {cause}")));
    match (supply, statement.source()?, statement.n.or(implied_n)) {
        (Supply::Size(make), None, Some(n)) => {
            let model = make(n).map_err(|cause| Error::Setting(format!("{name}: {cause}")))?;
            Ok((Arc::new(model), named(n), n as u64))
        }
        (Supply::File(read), Some(mut source), _) => {
            let text = source.read_all()?;
            let model = read(&text).map_err(|cause| Error::in_file(source.name(), cause))?;
            // Spacing and line endings do not make another instance.
            let hash = text.split_whitespace().fold(0, seeds::derive_from_text);
            let (instance, instance_hash) = (statement.file_name(), Some(hash_text('i', hash)));
            let identity = Identity { instance, instance_hash, ..named(model.size()) };
            Ok((Arc::new(model), identity, hash))
        }
        (Supply::Only(model), None, _) => {
            let identity = Identity { problem: name.to_owned(), ..model.identity()? };
            Ok((Arc::clone(model), identity, model.size() as u64))
        }
        (Supply::Size(_), None, None) => Err(Error::setting(ASK_FOR_SIZE)),
        (Supply::File(_), None, _) => refusal("takes an instance file: --instance FILE"),
        (Supply::Size(_), Some(_), _) => refusal("takes a size, not an instance file"),
        (Supply::Only(_), Some(_), _) => refusal("has one instance, and takes no file"),
    }
}

impl Opener for Orderings {
    fn info(&self) -> ProblemInfo {
        self.info
    }

    fn open(&self, statement: &Statement) -> Result<Opened> {
        self.stated(statement, None).map(StatedModel::opened)
    }

    fn open_with_start(
        &self,
        statement: &Statement,
        start: Source,
        notes: &mut Notes,
    ) -> Result<(Opened, Vec<u32>)> {
        let stated = self.unless_implied(statement)?;
        let answer = only(answers::read(start, stated.as_ref(), notes)?, "ordering")?;
        let reading = &answer.reading;
        let stated = stated.map_or_else(|| self.of_length(statement, reading.order.len()), Ok)?;
        answer.check_orientation(&stated.instance)?;
        // The reader says why this is no ordering in the numbering of its format.
        if let Some(fault) = reading.faults.first()
            && stated.instance.check_start(&reading.order).is_err()
        {
            return Err(Error::Malformed(format!("the start is no ordering: {fault}")));
        }
        reading.faults.iter().for_each(|fault| notes.add(fault));
        Ok((stated.opened(), answer.reading.order))
    }

    fn verifier<'a>(
        &'a self,
        statement: &'a Statement,
        target: Option<f64>,
        _: bool,
    ) -> Result<Box<dyn Verifier + 'a>> {
        let stated = self.unless_implied(statement)?;
        Ok(Box::new(OrderingVerifier { problem: self, statement, target, stated }))
    }
}
