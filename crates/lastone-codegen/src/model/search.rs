//! Writes a memoised search. It keeps a stack of its own, so that a long game cannot overflow the language's.

use itertools::Itertools;
use lastone_lang::expr::{Expr, Name};

use super::answer::Store;
use super::translate::{Translator, declared, written};
use super::weigh::worth_at;
use super::{EntryKind, Model};
use crate::pseudocode::Draft;

impl Model {
    fn is_one_number(&self) -> bool {
        matches!(&self.state()[..], [only] if !only.is_list())
    }

    pub(super) fn key_type(&self) -> &'static str {
        if self.is_one_number() { "int" } else { "[int]" }
    }

    /// A position as one value: its numbers, the lengths of all its lists but the last, and then the lists.
    pub(super) fn key(&self, position: &[String]) -> String {
        if self.is_one_number() {
            return format!("({})", position[0]);
        }
        let (lists, numbers): (Vec<_>, Vec<_>) =
            self.state().into_iter().zip(position).partition(|(name, _)| name.is_list());
        let lengths = lists.iter().dropping_back(1).map(|(_, list)| format!("len({list})"));
        let numbers = numbers.iter().map(|(_, number)| (*number).clone()).chain(lengths).join(", ");
        let pieces = (!numbers.is_empty())
            .then(|| format!("[{numbers}]"))
            .into_iter()
            .chain(lists.iter().map(|(_, list)| (*list).clone()));
        pieces.reduce(|front, back| format!("joined({front}, {back})")).unwrap_or_default()
    }

    /// Declares the variables of the [key](Self::key) `state`.
    fn unpack(&self, code: &mut Draft) {
        let state = self.state();
        if let [only] = &state[..] {
            return code.lines(format!("alias {} = state", written(only)));
        }
        let (lists, numbers): (Vec<&Name>, Vec<&Name>) = state.iter().partition(|name| name.is_list());
        for (place, number) in numbers.iter().enumerate() {
            code.lines(format!("let {} = state[{place}]", written(number)));
        }
        let mut start = (numbers.len() + lists.len()).saturating_sub(1).to_string();
        for (index, list) in lists.iter().enumerate() {
            let end = if index + 1 == lists.len() {
                "len(state)".to_owned()
            } else {
                format!("{start} + state[{}]", numbers.len() + index)
            };
            code.lines(format!("let {} = slice(state, {start}, {end})", written(list)));
            start = end;
        }
    }

    /// The givens that moves and endings read, and the sums of lists, as arguments and as parameters.
    pub(super) fn context(&self) -> (String, String) {
        let is_used = |given: &&Name| self.mentions(&|part| matches!(part, Expr::Name(name) if name == *given));
        let used = self.program.givens.iter().filter(is_used).map(|given| (written(given), declared(given)));
        let sums = self.summed().into_iter().map(|(_, name)| (name.clone(), name + ": [int]"));
        used.chain(sums).map(|(argument, parameter)| (argument + ", ", parameter + ", ")).unzip()
    }

    /// Writes the function `moves`, and returns a call of it.
    fn write_moves(&self, own: &mut Translator) -> String {
        let ((arguments, parameters), kind) = (self.context(), self.key_type());
        let known = own.known.clone();
        own.code.aside(|code| {
            let own = &mut self.translator(code, known);
            self.program.endings.iter().for_each(|ending| own.known.assume(&ending.condition, false));
            own.code.remark("The positions that one move leads to.");
            own.code.open(format!("fn moves({parameters}state: {kind}) -> stack<{kind}>"));
            self.unpack(own.code);
            own.code.lines(format!("let found: stack<{kind}>"));
            for rule in &self.program.moves {
                own.each_move(&self.program, rule, &mut |own, arrival| {
                    own.code.lines(format!("push(found, {})", self.key(&arrival.after)))
                });
            }
            own.code.lines("return found");
        });
        format!("moves({arguments}state)")
    }

    /// A call of `search` from `start`, which for many heaps is a stack of them.
    pub(super) fn search_from(&self, start: &str) -> String {
        format!("search({}{start})", self.context().0)
    }

    /// Writes the function `search`, which gives its memo, or where there may be ties the outcome of its start.
    pub(super) fn write_search(&self, own: &mut Translator, worth: EntryKind, may_repeat: bool) {
        let kind = self.key_type();
        let (result, value) = match worth {
            EntryKind::Outcome => ("int".to_owned(), "outcomes[0]"),
            _ => (format!("map<{kind}, {}>", if worth == EntryKind::Wins { "bool" } else { "int" }), self.table_name()),
        };
        let (start, each) = if self.is_many {
            (format!("starts: stack<{kind}>"), "for start in starts\n  ")
        } else {
            (format!("start: {kind}"), "")
        };
        if !self.is_one_number() && self.state().len() > 1 {
            let (lists, numbers): (Vec<Name>, Vec<Name>) = self.state().into_iter().partition(Name::is_list);
            let lengths = lists.iter().dropping_back(1).map(|list| format!("len({})", list.text));
            let items = numbers
                .iter()
                .map(|number| number.text.to_string())
                .chain(lengths)
                .chain(lists.iter().map(|list| format!("{}...", list.text)));
            own.code.remark(&format!("A state is the list [{}].", items.format(", ")));
        }
        let outer = own.code.open(format!("fn search({}{start}) -> {result}", self.context().1));
        own.code.lines(format!("let pending: stack<{kind}>\n{each}push(pending, start)"));
        own.scoped(|own| match worth {
            EntryKind::Wins => self.search_wins(own),
            EntryKind::Outcome => self.search_with_ties(own),
            EntryKind::Lead | EntryKind::Grundy => self.search_values(own, worth, may_repeat),
        });
        own.code.lines(format!("return {value}"));
        own.code.close(outer);
    }

    fn search_values(&self, own: &mut Translator, worth: EntryKind, may_repeat: bool) {
        let memo = self.table_name();
        own.code.lines(format!("let {memo}: map<{0}, int>\nlet has_waited: map<{0}, bool>", self.key_type()));
        own.code.open("while len(pending) > 0");
        own.code.lines(format!(
            "
            let waiting = len(pending)
            let state = pending[waiting - 1]
            if has({memo}, state)
                pop(pending)
                continue"
        ));
        self.unpack(own.code);
        let value = self.weigh_moves(own, &Store::Search(worth), false);
        own.code.lines(format!(
            "
            # If a move led somewhere new, this position comes up again after that one.
            if len(pending) == waiting
                {memo}[state] = {value}"
        ));
        if may_repeat {
            let lacking = if worth == EntryKind::Lead { "lead" } else { "Grundy value" };
            own.code.lines(format!(
                "
                else
                    # A position that waits twice is waiting for itself.
                    if has(has_waited, state)
                        fail \"the moves form a cycle, so there is no {lacking}\"
                    has_waited[state] = true"
            ));
        }
    }

    fn search_wins(&self, own: &mut Translator) {
        let moves = self.write_moves(own);
        own.code.lines(format!("let wins: map<{}, bool>", self.key_type()));
        own.code.open("while len(pending) > 0");
        own.code.lines("let waiting = len(pending)\nlet state = pending[waiting - 1]");
        self.unpack(own.code);
        self.each_ending(own, EntryKind::Wins, &|wins| format!("wins[state] = {wins}\npop(pending)\ncontinue"));
        let is_stuck = if self.program.misere { "len(options) == 0" } else { "false" };
        own.code.lines(format!(
            "
            let options = {moves}
            let win = {is_stuck}
            for after in options
                if !has(wins, after)
                    # This position comes up again once that one is known.
                    push(pending, after)
                    break
                if !wins[after]
                    win = true
                    break
            if len(pending) == waiting
                wins[state] = win
                pop(pending)"
        ));
    }

    /// Follows the moves in order, and passes each result back to the positions that wait for it.
    fn search_with_ties(&self, own: &mut Translator) {
        let (moves, kind) = (self.write_moves(own), self.key_type());
        own.code.lines(format!(
            "
            # Positions are numbered as they are met. Each has an outcome, which is 0 until it is
            # decided, a count of the moves that may not lose, and the positions that wait for it.
            let numbers: map<{kind}, int>
            let outcomes: stack<int>
            let hopes: stack<int>
            let waiting: stack<stack<int>>
            let sources: stack<int>
            push(sources, -1)"
        ));
        own.code.open("while len(pending) > 0");
        own.code.lines(
            "
            let state = pending[len(pending) - 1]
            let source = sources[len(sources) - 1]
            pop(pending)
            pop(sources)
            if source >= 0 && (outcomes[source] != 0 || outcomes[0] != 0)
                continue",
        );
        own.scoped(|own| {
            own.code.open("if !has(numbers, state)");
            own.code.lines("numbers[state] = len(outcomes)\npush(hopes, 0)\npush(waiting, [])");
            self.unpack(own.code);
            for ending in &self.program.endings {
                let outcome = worth_at(ending, EntryKind::Outcome);
                let condition = own.condition(&ending.condition);
                own.code.lines(format!("if {condition}\n  push(outcomes, {outcome})"));
                own.code.open("else");
                own.known.assume(&ending.condition, false);
            }
            let stuck = if self.program.misere { 1 } else { -1 };
            own.code.lines(format!(
                "
                let options = {moves}
                for place in len(options) - 1 down to 0
                    push(pending, options[place])
                    push(sources, len(outcomes))
                hopes[len(outcomes)] = len(options)
                push(outcomes, len(options) == 0 ? {stuck} : 0)"
            ));
        });
        own.code.lines(
            "
            let number = numbers[state]
            if source >= 0
                push(waiting[number], source)
            let decided: stack<int>
            if outcomes[number] != 0
                push(decided, number)
            while len(decided) > 0
                let child = decided[len(decided) - 1]
                pop(decided)
                for parent in waiting[child]
                    if outcomes[parent] == 0
                        hopes[parent] -= 1
                        if outcomes[child] < 0 || hopes[parent] == 0
                            outcomes[parent] = -outcomes[child]
                            push(decided, parent)
                waiting[child] = []",
        );
    }
}
