//! The few positions that play reaches from a small start, each with its moves and its worth.

use dashu_int::{IBig, UBig};
use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result};
use lastone_lang::expr::{Datum, Var};
use lastone_lang::position::{Group, Move, Part, Position, Winner};
use lastone_lang::program::play::abridged;

/// A learner can follow so many positions, and so many moves among them.
const MOST_POSITIONS: usize = 80;
const MOST_MOVES: usize = 250;

/// What is worked out for a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Worth {
    /// 1, 0 or -1, where the player to move wins, ties or loses.
    Outcome,
    Lead,
    Grundy,
}

/// The numbers that tell positions apart, by name.
type Key = Vec<(String, Datum)>;

pub(super) struct Graph {
    pub worth: Worth,
    /// Each comes after all that its moves leave.
    pub nodes: Vec<Node>,
    pub root: usize,
    /// The positions that are being worked out.
    path: Vec<Key>,
    moves_seen: usize,
}

pub(super) struct Node {
    pub key: Key,
    /// How a sentence speaks of it.
    pub name: String,
    pub shown: Option<String>,
    /// The statement by which the game is over here.
    pub ending: Option<String>,
    pub edges: Vec<Edge>,
    pub worth: IBig,
}

pub(super) struct Edge {
    /// A phrase such as `take 2`.
    pub words: String,
    pub gain: IBig,
    pub again: bool,
    /// The position that it leaves, or for Grundy values each heap.
    pub left: Vec<usize>,
    /// What the move is worth to its player, or the Grundy value that it reaches.
    pub worth: IBig,
}

pub(super) fn too_large() -> Error {
    Error::unsupported("even a small start of this game has too many positions to follow step by step")
}

impl Worth {
    fn of(position: &Position) -> Result<Self> {
        let (splits, adds) = match &position.parts[0] {
            _ if position.has_gain() => return Ok(Self::Lead),
            Part::Program(instance, _) => (instance.program().splits(), instance.program().is_heap),
            Part::Heaps(group) => {
                (group.game.rules().splits(), group.game.rules().splits() && group.game.rules().heaps_add())
            }
        };
        match adds && !position.is_misere() {
            true => Ok(Self::Grundy),
            false if splits => {
                Err(Error::unsupported("this game splits heaps whose values do not add, so no small table holds it"))
            }
            false => Ok(Self::Outcome),
        }
    }

    pub(super) fn text(self, worth: &IBig) -> String {
        match self {
            Self::Outcome if worth.is_zero() => "T".to_owned(),
            Self::Outcome => if worth.is_one() { "W" } else { "L" }.to_owned(),
            _ => abridged(&Datum::Number(worth.clone())),
        }
    }
}

impl Node {
    pub(super) fn label(&self) -> String {
        self.key.iter().map(|(_, value)| abridged(value).replace(", ", " ")).join(",")
    }

    /// Its numbers, unless it has a list or a huge one.
    pub(super) fn numbers(&self) -> Option<Vec<i64>> {
        let number = |value: &Datum| if let Datum::Number(number) = value { number.try_into().ok() } else { None };
        self.key.iter().map(|(_, value)| number(value)).collect()
    }
}

impl Graph {
    pub(super) fn of(start: &Position, budget: &Budget) -> Result<Self> {
        let mut graph = Self { worth: Worth::of(start)?, nodes: Vec::new(), root: 0, path: Vec::new(), moves_seen: 0 };
        graph.root = graph.add(start, budget)?;
        Ok(graph)
    }

    /// The index of `position`, which is worked out if it is new.
    pub(super) fn add(&mut self, position: &Position, budget: &Budget) -> Result<usize> {
        let key = key_of(position);
        if let Some(known) = self.nodes.iter().position(|node| node.key == key) {
            return Ok(known);
        }
        if self.path.contains(&key) {
            return Err(Error::unsupported("play can go in circles in this game, so a recursion would never end"));
        }
        let moves = position.moves(MOST_MOVES + 1, budget)?;
        self.moves_seen += moves.len();
        if self.nodes.len() + self.path.len() >= MOST_POSITIONS || self.moves_seen > MOST_MOVES {
            return Err(too_large());
        }
        self.path.push(key.clone());
        let edges: Result<Vec<Edge>> = moves.iter().map(|chosen| self.edge(chosen, budget)).collect();
        self.path.pop();
        let edges = edges?;
        let shown = position.shown(budget)?.map(|shown| format!("{shown:#}"));
        self.nodes.push(Node {
            name: name_of(position, &key),
            shown: shown.filter(|shown| !matches!(&key[..], [(_, only)] if abridged(only) == *shown)),
            ending: position.ending_in_words(budget)?,
            worth: self.worth_by(&edges, position, budget)?,
            key,
            edges,
        });
        Ok(self.nodes.len() - 1)
    }

    fn edge(&mut self, chosen: &Move, budget: &Budget) -> Result<Edge> {
        let after = chosen.after();
        let mut left = Vec::new();
        for part in if self.worth == Worth::Grundy { heaps_of(&after) } else { vec![after] } {
            left.push(self.add(&part, budget)?);
        }
        let gain = chosen.gain.clone().unwrap_or_default().0;
        let together = left.iter().fold(IBig::ZERO, |together, part| together ^ &self.nodes[*part].worth);
        let worth = if self.worth == Worth::Grundy || chosen.again { &gain + together } else { &gain - together };
        let words = match (&chosen.words, &chosen.text) {
            (Some(words), _) => words.clone(),
            (_, Some(text)) => format!("play `{text}`"),
            _ if self.worth == Worth::Grundy => chosen.words(),
            _ => chosen.words().split(", leaving").next().unwrap_or_default().to_owned(),
        };
        Ok(Edge { words, gain, again: chosen.again, left, worth })
    }

    fn worth_by(&self, edges: &[Edge], position: &Position, budget: &Budget) -> Result<IBig> {
        let worths = edges.iter().map(|edge| edge.worth.clone()).collect_vec();
        Ok(match (self.worth, worths.iter().max()) {
            (Worth::Grundy, _) => {
                (0..=worths.len()).map(IBig::from).find(|value| !worths.contains(value)).unwrap_or_default()
            }
            (_, Some(best)) => best.clone(),
            (Worth::Lead, None) => position.final_score(budget)?.unwrap_or_default().0,
            (Worth::Outcome, None) => match position.ending(budget)? {
                Some(Winner::First) => IBig::ONE,
                Some(Winner::Second) => IBig::NEG_ONE,
                _ => IBig::ZERO,
            },
        })
    }

    /// The moves that a recursion tries: where only the winner counts, it stops at the first that wins.
    pub(super) fn tried<'a>(&self, node: &'a Node) -> &'a [Edge] {
        let winning = node.edges.iter().position(|edge| self.worth == Worth::Outcome && edge.worth.is_one());
        winning.map_or(&node.edges, |winning| &node.edges[..=winning])
    }

    /// How many calls a recursion without a memo makes.
    pub(super) fn plain_calls(&self) -> UBig {
        let mut calls: Vec<UBig> = Vec::new();
        for node in &self.nodes {
            let inner: UBig = self.tried(node).iter().flat_map(|edge| &edge.left).map(|left| &calls[*left]).sum();
            calls.push(inner + 1u8);
        }
        calls.swap_remove(self.root)
    }
}

/// Each heap as a position. Of a heap with many copies, pairs cancel.
fn heaps_of(position: &Position) -> Vec<Position> {
    let parts = match &position.parts[0] {
        Part::Heaps(group) => {
            group.heaps.iter().map(|heap| Part::Heaps(Group::new(&group.game, vec![heap.clone()]))).collect_vec()
        }
        Part::Program(instance, rows) => {
            let odd = rows.iter().filter(|(_, copies)| copies % 2u8 == 1);
            odd.map(|(row, _)| Part::Program(instance.clone(), vec![(row.clone(), UBig::ONE)])).collect()
        }
    };
    parts.into_iter().map(|part| Position { parts: [part].into(), ..position.clone() }).collect()
}

fn key_of(position: &Position) -> Key {
    let turn = &position.turn;
    let named = |name: &str, number: &UBig| (name.to_owned(), Datum::Number(number.clone().into()));
    let player = named("player", &(1 + u8::from(turn.is_second_player)).into());
    let mut key = Key::new();
    match &position.parts[0] {
        Part::Program(instance, rows) => {
            let names = instance.program().variables.iter().map(|variable| variable.name.text.to_string());
            key.extend(names.zip(rows[0].0.iter().cloned()));
            key.extend(instance.program().uses_player().then_some(player));
        }
        Part::Heaps(group) => {
            let rules = group.game.rules();
            for (number, heap) in (1..).zip(group.heaps.iter()) {
                key.push(named(
                    &if group.heaps.len() == 1 { "heap".to_owned() } else { format!("heap {number}") },
                    heap,
                ));
            }
            key.extend(rules.uses(Var::Last).then(|| named("last", &turn.last)));
            key.extend(rules.uses(Var::Most).then(|| named("most", &turn.most)));
            key.extend(rules.second.is_some().then_some(player));
            // With a memory, the opening is the position in which that is still 0.
            let tells_the_opening = rules.opening.is_some() && (rules.is_coupled() || !rules.has_memory());
            key.extend(tells_the_opening.then(|| named("opening", &u8::from(turn.is_opening).into())));
        }
    }
    key
}

fn name_of(position: &Position, key: &Key) -> String {
    let is_bare = !position.has_state() && position.heaps().len() == key.len();
    let mut values =
        key.iter().map(|(name, value)| if is_bare { abridged(value) } else { format!("{name} = {}", abridged(value)) });
    if key.len() == 1 { values.join("") } else { format!("({})", values.join(", ")) }
}
