//! Reads a program.
//!
//! ```text
//! program   = statement ((newline | ";") statement)*
//! statement = "given" var ("," var)*
//!           | ("state" | "heap") var ["=" expr] ("," var ["=" expr])*
//!           | "move" change ("," change)* ["gain" expr] ("for" name "in" expr | "if" expr)*
//!           | ("win" | "lose" | "tie") "if" expr
//!           | "let" name ["(" names ")"] "=" expr
//!           | "misere"
//! var       = name | name "[]" | name "{}"
//! change    = name ["[" expr "]"] ("=" | "+=" | "-=") expr
//! ```
//!
//! A statement may run over several lines, and may use names that are declared after it.

use std::ops::Range;

use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result, excerpt};
use lastone_base::input::typography;
use lastone_base::limits;
use lastone_base::phrase::nearest;

use super::{Assignment, Ending, MoveRule, Operation, Program, Variable, Verdict};
use crate::expr::check::{Checker, Definition};
use crate::expr::cursor::Cursor;
use crate::expr::syntax::{self, ClauseSyntax, Declared, Syntax};
use crate::expr::{Expr, Name, Role, Sort};

const STATEMENTS: [&str; 9] = ["given", "state", "heap", "move", "win", "lose", "tie", "let", "misere"];

/// The statements as they were written.
#[derive(Default)]
struct Statements<'a> {
    /// With the keyword that declares it, and its start value.
    declarations: Vec<(&'a str, Declared<'a>, Sort, Option<Syntax<'a>>)>,
    definitions: Vec<Definition<'a>>,
    endings: Vec<(Verdict, Syntax<'a>)>,
    moves: Vec<DraftMove<'a>>,
    misere: Option<Range<usize>>,
}

struct DraftMove<'a> {
    assignments: Vec<DraftAssignment<'a>>,
    gain: Option<Syntax<'a>>,
    clauses: Vec<ClauseSyntax<'a>>,
}

struct DraftAssignment<'a> {
    target: Declared<'a>,
    index: Option<Syntax<'a>>,
    operation: Operation,
    value: Syntax<'a>,
}

pub const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// Whether `text` is meant as a program, and not as one-line rules: some statement of it is a program's alone.
pub fn is_program(text: &str) -> bool {
    let statements = text.split(LINE_ENDS).flat_map(|line| line.split('#').next().unwrap_or_default().split(';'));
    let is_gap = |c: char| c.is_whitespace() || c == '\u{feff}';
    statements
        .filter_map(|statement| statement.trim_start_matches(is_gap).split_once(is_gap))
        // One-line rules may break the line in `first move`.
        .any(|(word, rest)| {
            ["state", "heap", "let"].iter().any(|keyword| word.eq_ignore_ascii_case(keyword))
                || (word == "move" && rest.contains('=') && !text.contains("first"))
        })
}

/// The text with spaces in the place of its comments, so that spans stay as they are.
pub fn without_comments(text: &str) -> String {
    let blank = |line: &str| {
        let (code, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
        let body = comment.trim_end_matches(LINE_ENDS);
        format!("{code}{}{}", " ".repeat(body.len()), &comment[body.len()..])
    };
    text.split_inclusive(LINE_ENDS).map(blank).collect()
}

pub fn program(text: &str, budget: &Budget) -> Result<Program> {
    program_and_warnings(text, budget).map(|(program, _)| program)
}

pub fn program_and_warnings(text: &str, budget: &Budget) -> Result<(Program, Vec<String>)> {
    if text.len() > limits::RULES_BYTES {
        return Err(Error::limit(format!("the program is longer than the limit of {} bytes", limits::RULES_BYTES)));
    }
    let code = without_comments(text);
    let folded = typography::fold(&code);
    let mut cursor = Cursor::new(folded.as_str(), budget);
    cursor.is_program = true;
    draft(&mut cursor).and_then(|draft| Ok((checked(&draft, budget)?, cursor.warnings))).map_err(|error| {
        match error.span() {
            Some(span) => error.at(folded.source_span(span)),
            None => error,
        }
    })
}

fn draft<'a>(cursor: &mut Cursor<'a>) -> Result<Statements<'a>> {
    let mut draft = Statements::default();
    while !cursor.rest().is_empty() {
        if cursor.eat(";") {
            continue;
        }
        statement(cursor, &mut draft)?;
        if !cursor.rest().is_empty() && !cursor.is_on_a_new_line() && !cursor.is_at(";") {
            let help = match cursor.name() {
                "where" => "in a program a condition starts with `if`",
                "gain" => "`gain` comes before `for` and `if`",
                "to" => "write a range as `1..3`",
                _ => "start each statement on a new line, or after `;`",
            };
            return Err(cursor.expected("the end of the statement").with_help(help));
        }
        if draft.declarations.len() + draft.definitions.len() + draft.endings.len() + draft.moves.len()
            > limits::STATEMENTS
        {
            return Err(Error::limit(format!(
                "the program has more than the limit of {} statements and names",
                limits::STATEMENTS
            )));
        }
    }
    Ok(draft)
}

fn statement<'a>(cursor: &mut Cursor<'a>, draft: &mut Statements<'a>) -> Result<()> {
    let (start, word) = (cursor.at(), cursor.name());
    if !STATEMENTS.contains(&word) && word != "misère" {
        let help = match nearest(&word.to_lowercase(), STATEMENTS.into_iter()) {
            Some((near, likeness)) if likeness >= 0.6 => format!("did you mean `{near}`?"),
            _ if word == "take" => "in a program, write `move n -= k for k in 1..3`".to_owned(),
            _ => format!("a statement starts with one of: {}", STATEMENTS.join(", ")),
        };
        cursor.go_back(start);
        return Err(cursor.expected("a statement").with_help(help));
    }
    cursor.advance(word.len());
    match word {
        "given" | "state" | "heap" => {
            for (name, sort, value) in separated(cursor, |cursor| declaration(cursor, word != "given"))? {
                draft.declarations.push((word, name, sort, value));
            }
        }
        "move" => {
            let assignments = separated(cursor, assignment)?;
            let gain = cursor.eat("gain").then(|| syntax::expression(cursor)).transpose()?;
            if let Some(gain) = &gain {
                cursor.require_one_value(gain, false)?;
            }
            draft.moves.push(DraftMove { assignments, gain, clauses: syntax::clauses(cursor)? });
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

/// One or more things with commas between.
pub fn separated<'a, T>(cursor: &mut Cursor<'a>, read: impl Fn(&mut Cursor<'a>) -> Result<T>) -> Result<Vec<T>> {
    let mut all = vec![read(cursor)?];
    while cursor.eat(",") {
        if all.len() >= limits::STATEMENTS {
            return Err(Error::limit(format!("the statement has more than the limit of {} parts", limits::STATEMENTS)));
        }
        all.push(read(cursor)?);
    }
    Ok(all)
}

pub fn declaration<'a>(cursor: &mut Cursor<'a>, may_start: bool) -> Result<(Declared<'a>, Sort, Option<Syntax<'a>>)> {
    let name = syntax::declared(cursor)?;
    let mut sort = Sort::Number;
    if let Some((_, close, found)) =
        [("[", "]", Sort::List), ("{", "}", Sort::Bag)].into_iter().find(|(open, ..)| cursor.eat(open))
    {
        cursor.expect(close).map_err(|error| error.with_help("a list has the length of its value: write `a[]`"))?;
        sort = found;
    }
    if !may_start && cursor.is_at("=") {
        let error = Error::rules("a `given` gets its value with the position").at(cursor.at()..cursor.at() + 1);
        return Err(error.with_help(format!("for a constant, a program has `let {} = …`", excerpt(name.text))));
    }
    let start = cursor.eat("=").then(|| syntax::item(cursor)).transpose()?;
    Ok((name, sort, start))
}

fn assignment<'a>(cursor: &mut Cursor<'a>) -> Result<DraftAssignment<'a>> {
    let target = syntax::declared(cursor)?;
    let index = cursor.eat("[").then(|| syntax::item(cursor).and_then(|index| cursor.expect("]").map(|()| index)));
    let index = index.transpose()?;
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

fn checked<'a>(draft: &'a Statements<'a>, budget: &'a Budget) -> Result<Program> {
    let mut program = declared_in(draft)?;
    let names = draft.declarations.iter().zip(&program.declared);
    let mut globals: Vec<_> =
        names.map(|((_, name, ..), role)| (name.text, Expr::Name(program.name_of(*role).clone()))).collect();
    globals.push(("player", Expr::Name(Name::new("player", Role::Player, Sort::Number))));
    let checker = &mut Checker::new(globals, budget);
    checker.definitions = draft.definitions.iter().map(|definition| (definition.name.text, definition)).collect();
    // A slip shows even in a `let` that nothing uses, where its types do not wait for arguments.
    for definition in draft.definitions.iter().filter(|definition| definition.parameters.is_empty()) {
        checker.check(&definition.body)?;
    }
    let starts: Vec<_> =
        draft.declarations.iter().filter(|(word, ..)| *word != "given").map(|(.., start)| start).collect();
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
    for draft in &draft.moves {
        let rule = move_rule(draft, &program, checker)?;
        program.moves.push(rule);
    }
    check_the_mix(draft, &program)?;
    Ok(program)
}

/// The program with its names, and nothing else yet.
fn declared_in(draft: &Statements) -> Result<Program> {
    let names: Vec<&Declared> = draft
        .declarations
        .iter()
        .map(|(_, name, ..)| name)
        .chain(draft.definitions.iter().map(|to| &to.name))
        .collect();
    for (index, name) in names.iter().enumerate() {
        if name.text == "player" {
            return refusal("`player` is built in", &name.span, "it is 1 or 2, and changes with every move by itself");
        } else if names[..index].iter().any(|earlier| earlier.text == name.text) {
            return refusal(format!("`{}` is declared twice", excerpt(name.text)), &name.span, "rename one of the two");
        }
    }
    let is_heap = draft.declarations.iter().any(|(word, ..)| *word == "heap");
    let mut program = Program { is_heap, misere: draft.misere.is_some(), ..Program::default() };
    for (word, name, sort, _) in &draft.declarations {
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
            _ => program.variables.push(Variable { name: Name::new(name.text, role, *sort), start: None }),
        }
    }
    if program.variables.is_empty() {
        return Err(Error::rules("the program has no `state`").with_help("declare what moves change, as in `state n`"));
    } else if draft.moves.is_empty() {
        return Err(Error::rules("the program has no `move`").with_help("add one, such as `move n -= k for k in 1..3`"));
    }
    Ok(program)
}

fn move_rule<'a>(draft: &DraftMove<'a>, program: &Program, checker: &mut Checker<'a>) -> Result<MoveRule> {
    let (clauses, (assignments, gain)) = checker.within(&draft.clauses, |checker| {
        let assignments = draft.assignments.iter().map(|draft| checked_assignment(draft, program, checker));
        let assignments = assignments.collect::<Result<Vec<_>>>()?;
        Ok((assignments, draft.gain.as_ref().map(|gain| checker.number(gain)).transpose()?))
    })?;
    let rule = MoveRule { assignments, gain, clauses };
    let mut of_the_first = rule.assignments.iter().zip(&draft.assignments).filter(|(to, _)| to.variable == 0);
    if let Some((_, again)) = of_the_first.nth(1).filter(|_| program.split_of(&rule).is_some()) {
        return refusal(
            "a move that splits the heap sets its size once",
            &again.target.span,
            "list every part: `n = [a, b]`",
        );
    }
    Ok(rule)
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
    let gain = draft.moves.iter().find_map(|rule| Some(&rule.gain.as_ref()?.span));
    let ending = draft.endings.first().map(|(_, condition)| &condition.span);
    if program.is_heap {
        let help = "independent heaps add only when the last move decides; use `state a[]` for all heaps together";
        if let Some(span) = gain.or(ending) {
            return refusal("a `heap` program has no endings and no `gain`", span, help);
        }
        let is_player = |name: &Name| name.role == Role::Player;
        let mut rules = program.moves.iter().zip(&draft.moves);
        if let Some((_, draft)) = rules.find(|(rule, _)| rule.exprs().any(|expr| expr.names(&is_player))) {
            return refusal("a move of a `heap` program cannot use `player`", &draft.assignments[0].target.span, help);
        }
    }
    match ending.or(draft.misere.as_ref()) {
        Some(span) if gain.is_some() => {
            let help = "with `gain` the larger score wins, and play ends when no move is left";
            refusal("`gain` does not mix with endings or `misere`", span, help)
        }
        _ => Ok(()),
    }
}
