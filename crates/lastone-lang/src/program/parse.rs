//! Reads a program.
//!
//! Its grammar is in `docs/programs.md`, and that of its problem in `docs/problems.md`.
//! A statement may run over several lines, and may use names that are declared after it.

use std::ops::Range;

use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result, excerpt};
use lastone_base::input::typography;
use lastone_base::limits;
use lastone_base::phrase::nearest;

use super::lets::Lets;
use super::mend::{self, STATEMENTS};
use super::{Assignment, Ending, MoveRule, Operation, Program, Score, Variable, Verdict};
use crate::expr::check::{Checker, Definition, Use};
use crate::expr::cursor::{Cursor, LINE_ENDS};
use crate::expr::syntax::{self, ClauseSyntax, Declared, Syntax, separated};
use crate::expr::{Expr, Name, Role, Sort};
use crate::problem::parse::{DraftText, Drafts, Source, checked_text, masked};
use crate::problem::{self, Alphabet, Cast, Problem, Text};

/// The statements as they were written.
#[derive(Default)]
struct Statements<'a> {
    declarations: Vec<Declaration<'a>>,
    definitions: Vec<Definition<'a>>,
    endings: Vec<(Verdict, Syntax<'a>)>,
    /// Each lead and its condition.
    scores: Vec<[Syntax<'a>; 2]>,
    moves: Vec<DraftMove<'a>>,
    misere: Option<Range<usize>>,
    problem: Drafts<'a>,
}

struct Declaration<'a> {
    keyword: &'a str,
    name: Declared<'a>,
    sort: Sort,
    is_signed: bool,
    alphabet: Option<Alphabet>,
    start: Option<Syntax<'a>>,
}

struct DraftMove<'a> {
    assignments: Vec<DraftAssignment<'a>>,
    gain: Option<Syntax<'a>>,
    again: bool,
    clauses: Vec<ClauseSyntax<'a>>,
    words: Option<DraftText<'a>>,
}

struct DraftAssignment<'a> {
    target: Declared<'a>,
    index: Option<Syntax<'a>>,
    operation: Operation,
    value: Syntax<'a>,
}

/// Whether `text` is meant as a program, and not as one-line rules: some statement of it is a program's alone.
pub fn is_program(text: &str) -> bool {
    let code = masked(text);
    let statements = code.split([';', LINE_ENDS[0], LINE_ENDS[1]]);
    let is_gap = |c: char| c.is_whitespace() || c == '\u{feff}';
    statements
        .filter_map(|statement| statement.trim_start_matches(is_gap).split_once(is_gap))
        // One-line rules may break the line in `first move`.
        .any(|(word, rest)| {
            let is_like_state = || nearest(word, ["state"].into_iter()).is_some_and(|(_, likeness)| likeness > 0.75);
            ["state", "heap", "let"].iter().any(|keyword| word.eq_ignore_ascii_case(keyword))
                || (word == "move" && rest.contains('=') && !code.contains("first"))
                || (rest.starts_with(char::is_alphabetic) && is_like_state())
        })
}

pub fn program(text: &str, budget: &Budget) -> Result<Program> {
    read(text, budget).map(|(program, ..)| program)
}

/// The program, its problem, its `let`s, and sentences about likely slips.
pub fn read(text: &str, budget: &Budget) -> Result<(Program, Problem, Lets, Vec<String>)> {
    if text.len() > limits::RULES_BYTES {
        return Err(Error::limit(format!("the program is longer than the limit of {} bytes", limits::RULES_BYTES)));
    }
    let code = masked(text);
    let folded = typography::fold(&code);
    let mut cursor = Cursor::new(folded.as_str(), budget);
    cursor.is_program = true;
    let source = Source { text, folded: &folded };
    let read = draft(&mut cursor, &source).and_then(|draft| checked(&draft, folded.as_str(), budget));
    read.map(|(program, problem, lets)| (program, problem, lets, cursor.warnings)).map_err(|error| match error.span() {
        Some(span) => error.at(folded.source_span(span)),
        None => error,
    })
}

fn draft<'a>(cursor: &mut Cursor<'a>, source: &Source) -> Result<Statements<'a>> {
    let mut draft = Statements::default();
    while !cursor.rest().is_empty() {
        if cursor.eat(";") {
            continue;
        }
        let (start, text) = (cursor.at(), source.folded.as_str());
        let read = statement(cursor, source, &mut draft).and_then(|()| require_the_end(cursor));
        read.map_err(|error| mend::explained(error, text, start..cursor.at()))?;
        let endings = draft.endings.len() + draft.scores.len();
        let names = draft.declarations.len() + draft.definitions.len();
        if names + endings + draft.moves.len() + draft.problem.count() > limits::STATEMENTS {
            return Err(Error::limit(format!(
                "the program has more than the limit of {} statements and names",
                limits::STATEMENTS
            )));
        }
    }
    Ok(draft)
}

fn require_the_end(cursor: &Cursor) -> Result<()> {
    if cursor.rest().is_empty() || cursor.is_on_a_new_line() || cursor.is_at(";") {
        return Ok(());
    }
    let help = match cursor.name() {
        "where" | "when" | "while" => "in a program a condition starts with `if`",
        "gain" | "again" | "for" | "if" => {
            "a move has its changes, `gain`, `again`, each `for` and `if`, and then `as`"
        }
        "to" => "write a range as `1..3`",
        _ if cursor.is_at(",") => "a move has all its changes first, and no comma between its `for`s and `if`s",
        _ => "start each statement on a new line, or after `;`",
    };
    Err(cursor.expected("the end of the statement").with_help(help))
}

fn statement<'a>(cursor: &mut Cursor<'a>, source: &Source, draft: &mut Statements<'a>) -> Result<()> {
    let (start, word) = (cursor.at(), cursor.name());
    if problem::parse::STATEMENTS.contains(&word) {
        return draft.problem.read(cursor, source);
    } else if !STATEMENTS.contains(&word) && word != "misère" {
        let all = [&STATEMENTS[..], &problem::parse::STATEMENTS].concat();
        let help = match nearest(&word.to_lowercase(), all.iter().copied()) {
            Some((near, likeness)) if likeness >= 0.6 => format!("did you mean `{near}`?"),
            _ if word == "take" => "in a program, write `move n -= k for k in 1..3`".to_owned(),
            _ => format!("a statement starts with one of: {}", all.join(", ")),
        };
        cursor.go_back(start);
        return Err(cursor.expected("a statement").with_help(help));
    }
    cursor.advance(word.len());
    match word {
        "given" | "state" | "heap" => {
            draft.declarations.extend(separated(cursor, |cursor| declaration(cursor, source, word))?);
        }
        "score" => {
            let lead = syntax::expression(cursor)?;
            cursor.expect("if").map_err(|error| error.with_help("write `score a[0] if len(a) == 1`"))?;
            draft.scores.push([lead, syntax::expression(cursor)?]);
        }
        "move" => {
            let assignments = separated(cursor, assignment)?;
            let gain = cursor.eat("gain").then(|| syntax::expression(cursor)).transpose()?;
            if let Some(gain) = &gain {
                cursor.require_one_value(gain, false)?;
            }
            let again = cursor.eat("again");
            let clauses = syntax::clauses(cursor)?;
            let words = cursor.eat("as").then(|| problem::parse::text(cursor, source)).transpose()?;
            draft.moves.push(DraftMove { assignments, gain, again, clauses, words });
        }
        "let" => {
            let (name, mut parameters) = (syntax::declared(cursor)?, Vec::new());
            if cursor.eat("(") && !cursor.eat(")") {
                parameters = separated(cursor, syntax::declared)?;
                cursor.expect(")")?;
            }
            cursor.expect("=")?;
            draft.definitions.push(Definition { name, parameters, body: syntax::item(cursor)? });
        }
        _ => match Verdict::NAMED.into_iter().find(|(name, _)| *name == word) {
            Some((_, verdict)) => {
                cursor.expect("if").map_err(|error| error.with_help(format!("write `{word} if n == 0`")))?;
                draft.endings.push((verdict, syntax::expression(cursor)?));
            }
            None => draft.misere = Some(cursor.since(start)),
        },
    }
    Ok(())
}

fn declaration<'a>(cursor: &mut Cursor<'a>, source: &Source, keyword: &'a str) -> Result<Declaration<'a>> {
    let mut name = syntax::declared(cursor)?;
    let is_signed = name.text == "signed" && !cursor.is_on_a_new_line() && !cursor.name().is_empty();
    if is_signed {
        name = syntax::declared(cursor)?;
    }
    let sort = sort(cursor)?;
    let is_of_runs = keyword == "heap" && sort == Sort::Number;
    let alphabet = cursor.eat("of").then(|| problem::parse::alphabet(cursor, source, is_of_runs)).transpose()?;
    if alphabet.is_some() && sort == Sort::Number && !is_of_runs {
        return refusal("a string is a list", &name.span, format!("declare it as `{}[]`", excerpt(name.text)));
    } else if keyword == "given" {
        require_no_value(cursor, &name)?;
    } else if sort == Sort::Lists {
        return refusal("only a `given` is a list of lists", &name.span, "keep what moves change in one list");
    }
    let start = cursor.eat("=").then(|| syntax::item(cursor)).transpose()?;
    Ok(Declaration { keyword, name, sort, is_signed, alphabet, start })
}

/// Reads the brackets after a declared name.
pub(crate) fn sort(cursor: &mut Cursor) -> Result<Sort> {
    let mut sort = Sort::Number;
    for (before, open, close, after) in
        [(Sort::Number, "{", "}", Sort::Bag), (Sort::Number, "[", "]", Sort::List), (Sort::List, "[", "]", Sort::Lists)]
    {
        if sort == before && cursor.eat(open) {
            cursor.expect(close).map_err(|error| error.with_help("a list has the length of its value: write `a[]`"))?;
            sort = after;
        }
    }
    Ok(sort)
}

pub(crate) fn require_no_value(cursor: &Cursor, given: &Declared) -> Result<()> {
    if cursor.is_at("=") {
        let error = Error::rules("a `given` gets its value with the position").at(cursor.at()..cursor.at() + 1);
        return Err(error.with_help(format!("for a constant, a program has `let {} = …`", excerpt(given.text))));
    }
    Ok(())
}

fn assignment<'a>(cursor: &mut Cursor<'a>) -> Result<DraftAssignment<'a>> {
    let target = syntax::declared(cursor)?;
    let index = cursor.eat("[").then(|| syntax::item(cursor).and_then(|index| cursor.expect("]").map(|()| index)));
    let index = index.transpose()?;
    cursor.require_a_sound_change()?;
    let found = Operation::NAMED.into_iter().find(|(symbol, _)| !cursor.is_at("==") && cursor.eat(symbol));
    let help = || format!("write the new value out, as in `{0} = {0} / 2`", excerpt(target.text));
    let (_, operation) = found.ok_or_else(|| cursor.expected("`=`, `+=` or `-=`").with_help(help()))?;
    let value = syntax::expression(cursor)?;
    cursor.require_one_value(&value, operation == Operation::Set)?;
    Ok(DraftAssignment { target, index, operation, value })
}

fn refusal<T>(cause: impl Into<String>, span: &Range<usize>, help: impl Into<String>) -> Result<T> {
    Err(Error::rules(cause).at(span.clone()).with_help(help))
}

fn checked<'a>(draft: &'a Statements<'a>, text: &str, budget: &'a Budget) -> Result<(Program, Problem, Lets)> {
    let mut program = declared_in(draft)?;
    let names = draft.declarations.iter().zip(&program.declared);
    let mut globals: Vec<_> =
        names.map(|(Declaration { name, .. }, role)| (name.text, Expr::Name(program.name_of(*role).clone()))).collect();
    globals.push(("player", Expr::Name(Name::new("player", Role::Player, Sort::Number))));
    let checker = &mut Checker::new(globals, budget);
    checker.definitions = draft.definitions.iter().map(|definition| (definition.name.text, definition)).collect();
    // A slip shows even in a `let` that nothing uses, where its types do not wait for arguments.
    for definition in draft.definitions.iter().filter(|definition| definition.parameters.is_empty()) {
        let meaning = checker.check(&definition.body)?;
        checker.uses.push(Use { name: definition.name.text.to_owned(), arguments: Vec::new(), meaning });
    }
    let starts: Vec<_> = draft.declarations.iter().filter(|it| it.keyword != "given").map(|it| &it.start).collect();
    for (index, start) in starts.iter().enumerate().filter_map(|(index, start)| Some((index, start.as_ref()?))) {
        let value =
            if program.variables[index].name.is_list() { checker.list(start)? } else { checker.number(start)? };
        let is_unset = |name: &Name| match name.role {
            Role::State(other) => other >= index && starts[other].is_some(),
            role => role == Role::Player,
        };
        if value.names(&is_unset) {
            let help = "a start value may use the `given`s, and variables that are declared before it";
            return refusal("this start value uses a name that has no value yet", &start.span, help);
        }
        program.variables[index].start = Some(value);
    }
    for (verdict, condition) in &draft.endings {
        program.endings.push(Ending { verdict: *verdict, condition: checker.number(condition)? });
    }
    for [lead, condition] in &draft.scores {
        program.scores.push(Score { lead: checker.number(lead)?, condition: checker.number(condition)? });
    }
    let mut words = Vec::new();
    for draft in &draft.moves {
        let (rule, text) = move_rule(draft, &program, checker)?;
        program.moves.push(rule);
        words.push(text);
    }
    check_the_mix(draft, &program)?;
    let alphabets = draft.declarations.iter().filter_map(|it| Some((it.name.text.into(), it.alphabet.clone()?)));
    let mut problem = Problem { words, alphabets: alphabets.collect(), ..Problem::of(Cast::of_program(&program)) };
    program.requirements = draft.problem.check(&mut problem, &draft.definitions, budget)?;
    Ok((program, problem, Lets::new(&draft.definitions, std::mem::take(&mut checker.uses), text)))
}

/// The program with its names, and nothing else yet.
fn declared_in(draft: &Statements) -> Result<Program> {
    let names: Vec<&Declared> =
        draft.declarations.iter().map(|it| &it.name).chain(draft.definitions.iter().map(|to| &to.name)).collect();
    for (index, name) in names.iter().enumerate() {
        if name.text == "player" {
            return refusal("`player` is built in", &name.span, "it is 1 or 2, and changes with every move by itself");
        } else if names[..index].iter().any(|earlier| earlier.text == name.text) {
            return refusal(format!("`{}` is declared twice", excerpt(name.text)), &name.span, "rename one of the two");
        }
    }
    let is_heap = draft.declarations.iter().any(|it| it.keyword == "heap");
    let mut program = Program { is_heap, misere: draft.misere.is_some(), ..Program::default() };
    for Declaration { keyword: word, name, sort, is_signed, alphabet, .. } in &draft.declarations {
        let role =
            if *word == "given" { Role::Given(program.givens.len()) } else { Role::State(program.variables.len()) };
        program.declared.push(role);
        match *word {
            "given" => program.givens.push(Name::new(name.text, role, *sort)),
            "state" if is_heap => {
                return refusal(
                    "a program has `state` or `heap`, not both",
                    &name.span,
                    "heaps share nothing but `given`s",
                );
            }
            "heap" if *sort != Sort::Number && program.variables.is_empty() => {
                let help = "`heap n` describes one heap, and a position gives any number of them";
                return refusal("the first variable of a heap is its size, not a list", &name.span, help);
            }
            "heap" if *is_signed && program.variables.is_empty() => {
                return refusal("the size of a heap is never negative", &name.span, "use `state signed` for that");
            }
            "heap" if alphabet.is_some() && *sort == Sort::Number && !program.variables.is_empty() => {
                return refusal("a string gives only the sizes of heaps", &name.span, "write `heap n of \"-+\"`");
            }
            _ => {
                let name = Name::new(name.text, role, *sort);
                program.variables.push(Variable { name, start: None, is_signed: *is_signed });
            }
        }
    }
    if program.variables.is_empty() {
        return Err(Error::rules("the program has no `state`").with_help("declare what moves change, as in `state n`"));
    } else if draft.moves.is_empty() {
        return Err(Error::rules("the program has no `move`").with_help("add one, such as `move n -= k for k in 1..3`"));
    }
    Ok(program)
}

fn move_rule<'a>(
    draft: &DraftMove<'a>,
    program: &Program,
    checker: &mut Checker<'a>,
) -> Result<(MoveRule, Option<Text>)> {
    let (clauses, (assignments, gain, words)) = checker.within(&draft.clauses, |checker| {
        let assignments = draft.assignments.iter().map(|draft| checked_assignment(draft, program, checker));
        let assignments = assignments.collect::<Result<Vec<_>>>()?;
        let gain = draft.gain.as_ref().map(|gain| checker.number(gain)).transpose()?;
        Ok((assignments, gain, draft.words.as_ref().map(|words| checked_text(words, checker)).transpose()?))
    })?;
    let rule = MoveRule { assignments, gain, again: draft.again, clauses };
    let mut of_the_first = rule.assignments.iter().zip(&draft.assignments).filter(|(to, _)| to.variable == 0);
    if let Some((_, again)) = of_the_first.nth(1).filter(|_| program.split_of(&rule).is_some()) {
        return refusal(
            "a move that splits the heap sets its size once",
            &again.target.span,
            "list every part: `n = [a, b]`",
        );
    }
    Ok((rule, words))
}

fn checked_assignment<'a>(
    draft: &DraftAssignment<'a>,
    program: &Program,
    checker: &mut Checker<'a>,
) -> Result<Assignment> {
    let Declared { text, span } = &draft.target;
    let quoted = excerpt(text);
    let (variable, is_list) = match checker.meaning(text) {
        Some(Expr::Name(name @ Name { role: Role::State(variable), .. })) => (*variable, name.is_list()),
        Some(Expr::Name(Name { role: Role::Given(_), .. })) => {
            return refusal(
                format!("`{quoted}` is a `given`, which no move can change"),
                span,
                "declare it with `state`",
            );
        }
        None if !checker.definitions.contains_key(text) => return Err(checker.unknown(text, span.start)),
        _ => {
            return refusal(
                format!("`{quoted}` is not a variable of the state here"),
                span,
                "a move changes only the state",
            );
        }
    };
    if draft.index.is_some() && !is_list {
        return refusal(
            format!("`{quoted}` is a number, not a list"),
            span,
            format!("a list is declared as `{quoted}[]`"),
        );
    }
    let index = draft.index.as_ref().map(|index| checker.number(index)).transpose()?;
    let value = match is_list && index.is_none() {
        true => checker.list(&draft.value)?,
        false if program.is_heap && variable == 0 && draft.operation == Operation::Set => {
            checker.check(&draft.value)?
        }
        false => checker.number(&draft.value)?,
    };
    Ok(Assignment { variable, index, operation: draft.operation, value })
}

/// Refuses what has no meaning together.
fn check_the_mix(draft: &Statements, program: &Program) -> Result<()> {
    let score = draft.scores.first().map(|[lead, _]| &lead.span);
    let gain = draft.moves.iter().find_map(|rule| Some(&rule.gain.as_ref()?.span)).or(score);
    let ending = draft.endings.first().map(|(_, condition)| &condition.span);
    if program.is_heap {
        let help = "independent heaps add only when the last move decides; use `state a[]` for all heaps together";
        if let Some(span) = gain.or(ending) {
            return refusal("a `heap` program has no endings and no `gain`", span, help);
        }
        if let Some(rule) = draft.moves.iter().find(|rule| rule.again) {
            return refusal("a move of a `heap` program cannot have `again`", &rule.assignments[0].target.span, help);
        }
        let is_player = |name: &Name| name.role == Role::Player;
        let mut rules = program.moves.iter().zip(&draft.moves);
        if let Some((_, draft)) = rules.find(|(rule, _)| rule.exprs().any(|expr| expr.names(&is_player))) {
            return refusal("a move of a `heap` program cannot use `player`", &draft.assignments[0].target.span, help);
        }
    }
    match ending.or(draft.misere.as_ref()) {
        Some(span) if score.is_some() => {
            refusal("`score` does not mix with other endings or `misere`", span, "write a win as `score 1 if …`")
        }
        Some(span) if gain.is_some() => {
            let help = "with `gain` the larger score wins, and play ends when no move is left";
            refusal("`gain` does not mix with endings or `misere`", span, help)
        }
        _ => Ok(()),
    }
}
