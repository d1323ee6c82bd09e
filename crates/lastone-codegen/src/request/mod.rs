//! The code that is asked for, and the approaches by which it can be written.

mod of_program;
mod of_rules;

use lastone_base::advice::Setting;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result};
use lastone_base::method::Method;
use lastone_lang::ruleset::{Convention, Ruleset, Spelling};
use lastone_prove::fact::Status;

use self::of_rules::OfRules;
use crate::facts::Facts;
use crate::judge;
use crate::model::Model;
use crate::options::{CodeOptions, Returns};
use crate::pseudocode::Draft;

/// What the code is to rest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approach {
    Proof,
    /// A proof of a program in which its start values are further inputs.
    ProofOfAllStarts,
    Conjecture,
    /// A table or a search.
    Loops,
}

pub struct Request<'a> {
    game: &'a Ruleset,
    options: &'a CodeOptions,
    returns: Returns,
    signature: Signature<'a>,
}

/// The function takes its position as the rules were written: as heaps, or by a program's names.
enum Signature<'a> {
    Heaps(OfRules<'a>),
    Names(Box<Model>),
}

/// A whole file, and what its comment says of it.
pub struct Source {
    pub code: String,
    pub language: crate::pseudocode::Language,
    pub returns: Returns,
    pub status: Status,
    pub cost: String,
    pub warning: Option<String>,
}

impl<'a> Request<'a> {
    /// Refuses what no approach could write.
    pub fn new(game: &'a Ruleset, options: &'a CodeOptions) -> Result<Self> {
        let returns = options.returns.unwrap_or(if game.has_gain() { Returns::Lead } else { Returns::Winner });
        game.require_a_meaning()?;
        let signature = match game.spelling() {
            Spelling::OneLine(game) => Signature::Heaps(OfRules::new(game, options, returns)?),
            Spelling::Program { written, .. } if options.is_many && !written.is_heap || options.end.is_some() => {
                return Err(Error::unsupported(
                    "a program declares its own position, so it takes no list of heaps or row of coins",
                ));
            }
            Spelling::Program { written, .. } => {
                let mut model = Model::of_program(written)?;
                model.is_many &= options.is_many || !options.is_judged;
                model.follow_limits(options);
                Signature::Names(Box::new(model))
            }
        };
        Ok(Self { game, options, returns, signature })
    }

    /// Whether the options and the game leave room for `approach`.
    pub fn allows(&self, approach: Approach) -> bool {
        match (approach, &self.signature) {
            (Approach::Loops, Signature::Names(_)) => self.options.method != Method::Pattern,
            (Approach::Loops, Signature::Heaps(request)) => request.allows(approach),
            // No prover knows of these.
            _ if self.game.program().is_some_and(|own| !own.is_plain() || own.has_lists_of_lists()) => false,
            _ if !self.options.may_use_proofs() => false,
            (Approach::Conjecture, _) if !self.options.may_conjecture => false,
            (_, Signature::Heaps(request)) => request.allows(approach),
            (_, Signature::Names(_)) => true,
        }
    }

    /// Whether the code need answer only inputs that have limits.
    pub fn has_limits(&self) -> bool {
        self.options.draft().largest_input().is_some()
    }

    /// Whether the caller leaves it to the analysis how far a loop reaches.
    pub fn leaves_the_reach_open(&self) -> bool {
        self.options.may_choose_reach && self.options.to.is_none()
    }

    /// It is undecided where the `facts` do not bear the `approach` out.
    pub fn draft(&self, approach: Approach, facts: &mut dyn Facts, budget: &Budget) -> Result<Draft> {
        let code = self.write(approach, facts, budget)?;
        if code.falls_short {
            return Err(Error::undecided("lastone knows no code that reaches the limits of this problem"));
        }
        Ok(code)
    }

    fn write(&self, approach: Approach, facts: &mut dyn Facts, budget: &Budget) -> Result<Draft> {
        let Self { game, options, returns, .. } = *self;
        let model = match &self.signature {
            Signature::Heaps(request) => return request.write(approach, facts, budget),
            Signature::Names(model) => model,
        };
        match approach {
            Approach::Proof => match of_program::by_proof(game, model, options, returns, facts, budget) {
                Err(error) if error.is_undecided() => {
                    of_program::by_law(game, model, options, returns, false, facts, budget)?.ok_or(error)
                }
                written => written,
            },
            Approach::ProofOfAllStarts => of_program::by_proof_of_all_starts(model, options, returns, facts, budget),
            Approach::Conjecture => match of_program::by_law(game, model, options, returns, true, facts, budget)? {
                Some(code) => Ok(code),
                None => of_program::by_conjecture(game, model, options, returns, facts, budget),
            },
            Approach::Loops if !self.allows(approach) => {
                Err(self
                    .advise_a_loop(Error::undecided("undecided: lastone proves no pattern for this kind of program")))
            }
            Approach::Loops => {
                let (mut code, mut model) = (options.draft(), model.clone());
                model.follow(options);
                model.write(&mut code, options.method, returns)?;
                Ok(code)
            }
        }
    }

    /// Adds how to ask for a loop to the `error` of a request that allows none.
    pub fn advise_a_loop(&self, error: Error) -> Error {
        match (&self.signature, self.options.method) {
            (Signature::Names(_), _) => {
                error.with_remedy("{} writes a loop instead", [Setting::Method(Method::Search)])
            }
            (_, Method::Pattern) => error.with_remedy("{} writes a loop instead", [Setting::Method(Method::Table)]),
            _ => error.with_remedy("with {}, a loop is written that reaches that heap", [Setting::To]),
        }
    }

    /// Adds the comment and any `main`, and prints the file.
    pub fn finish(&self, mut code: Draft) -> Result<Source> {
        let Self { game, options, returns, .. } = *self;
        let (function, meaning) = returns.function();
        let mut opening: Vec<String> = code.conjecture.iter().cloned().chain(self.rules_in_brief()).collect();
        let usual = (!code.has_own_meaning && !options.is_judged).then(|| meaning.to_owned());
        opening.extend(code.meaning.clone().or(usual));
        let mut public = vec![function, if returns == Returns::Winner { "outcome" } else { function }];
        if options.is_judged {
            opening.extend(judge::write(&mut code, game, returns)?);
            public.clear();
        } else if let Some(layout) = options.layout {
            let has_coins = matches!(&self.signature, Signature::Heaps(request) if request.has_coins());
            opening.push(judge::layouts::write(&mut code, game, layout, options.words.as_ref(), returns, has_coins)?);
            public.clear();
        }
        Ok(Source {
            language: options.language,
            returns,
            status: if code.conjecture.is_some() { Status::Observed } else { Status::Proved },
            cost: code.cost.clone(),
            warning: code.warning.clone(),
            code: code.finish(&opening, &public)?,
        })
    }

    fn rules_in_brief(&self) -> Vec<String> {
        let cut = |text: &str| text.chars().take(300).chain(text.chars().nth(300).map(|_| '…')).collect::<String>();
        let (text, ending) =
            (self.game.to_string(), if self.game.convention() == Convention::Misere { "wins" } else { "loses" });
        match self.game.program() {
            Some(_) => ["Rules:".to_owned()]
                .into_iter()
                .chain(text.split(['\n', ';']).take(40).map(|line| format!("| {}", cut(line))))
                .collect(),
            None => vec![format!("Rules: {} (who cannot move {ending}).", cut(&text))],
        }
    }
}
