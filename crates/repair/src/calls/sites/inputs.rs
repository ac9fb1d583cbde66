//! The code that one site has for the inputs of a recipe.

use mendel_java::lexer;
use mendel_java::names::simple_name;
use mendel_java::rewrite::Code;
use mendel_java::sequence::{Kind, Operation, Slot, Term};
use mendel_java::syntax::Node;
use mendel_java::types::Type;
use mendel_java::value::Value;
use mendel_java::writer::Position;

use super::draft::Pen;
use super::fields::shared_name;
use crate::calls::flow::{is_local, is_simple};
use crate::calls::problem::argument_at;
use crate::calls::uses::qualifier;
use crate::calls::values::{spelling, zero};

const MATCHERS: &str = "org.mockito.ArgumentMatchers";
/// Variables and helpers that pass a value round in a circle must not be followed for ever.
const MOST_HOPS: usize = 6;

/// One use of an old member.
pub(super) struct Use<'p, 'a> {
    pub pen: &'p Pen<'a>,
    pub site: Node<'a>,
    pub old: &'p Operation,
    /// The class that has taken the place of the member's.
    pub home: String,
}

impl<'a> Use<'_, 'a> {
    /// The arguments of the new call.
    pub fn arguments(&self, call: &Term) -> Option<Vec<Code>> {
        let (writer, new) = (self.pen.writer(self.site), call.operation()?);
        let has_matchers = self.site.arguments().into_iter().any(is_matcher);
        let mut arguments = Vec::new();
        for (index, (term, parameter)) in call.arguments().iter().zip(&new.parameters).enumerate() {
            let is_spread = new.is_varargs() && index + 1 == new.parameters.len();
            let term = &self.as_one_text(term).or_else(|| self.with_constant(term))?;
            let is_kept = matches!(term.slot(), Some(Slot::Argument(_)));
            let inputs = |slot: &Slot, of: &_, position| self.input(slot, of, position);
            let code = match self
                .only_argument(term)
                .filter(|it| !is_kept && it.bare().is("NULL_LITERAL"))
            {
                // A test that passes null means null, and not a wrapper around it.
                Some(null) if null.is("NULL_LITERAL") => null.into(),
                Some(_) => {
                    format!("({}) null", writer.type_name(&Type::named(&parameter.erased))).into()
                }
                None if has_matchers && !is_kept => self.matcher(term, &parameter.declared)?,
                None => self.wrap_at_definition(term).or_else(|| {
                    let position = if is_spread { Position::Spread } else { Position::Value };
                    writer.term(term, position, &inputs)
                })?,
            };
            arguments.extend(Some(code).filter(|code| !code.is_empty()));
        }
        Some(arguments)
    }

    /// The text that a call of `String.join` gives, if the site lists literals for it.
    fn as_one_text(&self, term: &Term) -> Option<Term> {
        let [Term::Literal(separator), Term::Input(Slot::Argument(index), _)] = term.operands()
        else {
            return None;
        };
        term.operation().filter(|it| (&*it.owner, &*it.name) == ("java.lang.String", "join"))?;
        let text = |value: &Value| Some(value.as_string()?.to_string());
        let items = self.site.arguments().into_iter().skip(*index);
        let texts: Vec<String> = items.map(|it| text(it.literal()?)).collect::<Option<_>>()?;
        Some(Term::Literal(Value::string(&texts.join(&text(separator)?))))
    }

    /// `None` for a text that names no constant: the lookup would throw in main code's place,
    /// and so could pass for the exception that a test expects.
    fn with_constant(&self, term: &Term) -> Option<Term> {
        let (world, api) = (self.pen.world, self.pen.world.diff.new);
        let lookup = term.operation().filter(|it| api.is_enum_lookup(it));
        let text = self.only_argument(term).and_then(|it| world.origin(it).literal());
        match lookup.zip(text.filter(|it| it.as_string().is_some())) {
            Some((lookup, text)) => Some(Term::apply(&api.constant_for(&lookup.owner, text)?, [])),
            None => Some(term.clone()),
        }
    }

    fn only_argument(&self, term: &Term) -> Option<Node<'a>> {
        let is_whole = !matches!(term, Term::Array { .. })
            && term.parts().all(|it| !matches!(it, Term::Operator(..)));
        match term.consumed().as_slice() {
            [Slot::Argument(index)] if is_whole => argument_at(self.site, *index),
            _ => None,
        }
    }

    /// Beside Mockito's matchers, every argument has to be one.
    fn matcher(&self, term: &Term, of: &Type) -> Option<Code> {
        let writer = self.pen.writer(self.site);
        let compared = self
            .only_argument(term)
            .filter(|it| it.name() == "eq")
            .and_then(|it| it.arguments().pop());
        if let Some(value) = compared {
            let wrapped = writer.term(term, Position::Value, &|_, _, _| Some(value.into()))?;
            return Some(Code::from(writer.static_method(MATCHERS, "eq")) + "(" + wrapped + ")");
        }
        let says_nothing = self.only_argument(term).is_none_or(|it| it.name().starts_with("any"));
        let kind = if of.is_primitive() { capitalized(of.name()) } else { String::new() };
        says_nothing
            .then(|| format!("{}()", writer.static_method(MATCHERS, &format!("any{kind}"))).into())
    }

    pub fn input(&self, slot: &Slot, of: &Type, position: Position) -> Option<Code> {
        match slot {
            Slot::Receiver => Some(qualifier(self.site).map_or("this".into(), Code::from)),
            Slot::Argument(index) if self.is_spread(*index) => {
                let items = Code::joined(
                    self.site.arguments().into_iter().skip(*index).map(Code::from),
                    ", ",
                );
                let array = || {
                    Code::from(format!(
                        "new {} {{",
                        self.pen.writer(self.site).type_name(&Type::named(&of.erased()))
                    ))
                };
                Some(if position == Position::Spread { items } else { array() + items + "}" })
            }
            Slot::Argument(index) => Some(placed(argument_at(self.site, *index)?, position)),
            Slot::PartOf { argument, position: part } => {
                self.part(argument_at(self.site, *argument)?, *part, of, position)
            }
            Slot::InScope { name, rank } => self.in_scope(of, name, *rank),
            Slot::Shared => Some(shared_name(self.site.unit, of).into()),
            Slot::Result => Some(self.prepared_name(of).into()),
        }
    }

    /// The variable for the object that is prepared before this site; each in a method has its own.
    pub fn prepared_name(&self, of: &Type) -> String {
        let name = self.free_name("", of);
        let neighbours = self.pen.sites.iter().filter(|it| it.member() == self.site.member());
        match neighbours.take_while(|it| **it != self.site).count() {
            0 => name,
            earlier => format!("{name}{}", earlier + 1),
        }
    }

    /// Whether the site lists variable arguments one by one from this position on.
    fn is_spread(&self, index: usize) -> bool {
        let Some(last) = self.old.parameters.last().filter(|_| self.old.is_varargs()) else {
            return false;
        };
        let is_array =
            |it: Node| self.pen.world.diff.old.fits(&it.static_type(), &Type::named(&last.erased));
        index + 1 == self.old.parameters.len()
            && !matches!(self.site.arguments().get(index..), Some([only]) if is_array(*only))
    }

    /// A site with no such value takes a constant that another site in its file has, or else zero.
    fn in_scope(&self, of: &Type, name: &str, rank: usize) -> Option<Code> {
        let pick = |site: Node<'a>| {
            let values = self.pen.world.values_in_scope(site, of, name);
            values.get(rank).or(values.last()).map(|(value, _)| *value)
        };
        let mut neighbours =
            self.pen.sites.iter().filter(|it| it.unit.path == self.site.unit.path && it.is_call());
        let value = pick(self.site).or_else(|| {
            neighbours.find_map(|it| pick(*it).filter(|value| value.class_literal().is_some()))
        });
        match value {
            Some(value) if value.is("VARIABLE") => Some(spelling(value).into()),
            Some(value) => Some(value.into()),
            None => {
                let value = self.stand_in(of);
                self.pen.writer(self.site).term(&value, Position::Value, &|_, _, _| None)
            }
        }
    }

    /// Zero or something empty, or else the only constant of the class, or null.
    fn stand_in(&self, of: &Type) -> Term {
        let (api, zero) = (self.pen.world.diff.new, zero(of));
        if zero != Term::Literal(Value::Null) {
            return zero;
        }
        self.pen.draft.borrow_mut().lacks_value = true;
        let mut constants =
            api.class(of.name()).map(|it| api.members(&it.name)).unwrap_or_default();
        constants.retain(|it| {
            it.kind == Kind::Read
                && it.is_static()
                && it.result.name() == of.name()
                && api.can_use(it, &self.site.unit.header.package)
        });
        if let [only] = &constants[..] { Term::apply(only, []) } else { zero }
    }

    /// What a wrapper was made from. If that is not at hand, the variables and helpers that carry
    /// the wrapper carry the part instead.
    fn part(&self, wrapper: Node<'a>, part: usize, of: &Type, position: Position) -> Option<Code> {
        let origin = self.pen.world.origin(wrapper);
        let inner = *origin.arguments().get(part)?;
        let is_at_hand =
            is_local(wrapper) && origin.member() == wrapper.member() && is_simple(inner);
        if origin == wrapper.bare() || is_at_hand {
            return Some(placed(inner, position));
        }
        self.unwrap(wrapper, part, of, MOST_HOPS).map(|()| wrapper.into())
    }

    fn unwrap(&self, value: Node<'a>, part: usize, of: &Type, hops: usize) -> Option<()> {
        let Some(carrier) = self.pen.world.declaration(value).filter(|_| !value.is("NEW_CLASS"))
        else {
            return self.pen.replace(value, *value.arguments().get(part)?);
        };
        self.pen.retype(carrier, of);
        let hops = hops.checked_sub(1)?;
        self.pen
            .world
            .definitions(carrier)
            .into_iter()
            .try_for_each(|it| self.unwrap(it.bare(), part, of, hops))
    }

    /// A name for a new variable that hides nothing in the site's member.
    pub fn free_name(&self, wish: &str, of: &Type) -> String {
        let name = variable_name(wish, of);
        let scope = if self.site.is("METHOD") { Some(self.site) } else { self.site.member() };
        let is_free = |name: &String| {
            !scope.is_some_and(|it| {
                lexer::code(it.text()).windows(2).any(|pair| pair[0] != "." && pair[1] == name)
            })
        };
        let others =
            ["given", "new", "other"].map(|start| format!("{start}{}", capitalized(&name)));
        [name.clone()].into_iter().chain(others).find(is_free).unwrap_or(name)
    }
}

/// A kept expression, in parentheses where it would otherwise bind too loosely.
pub(super) fn placed(node: Node, position: Position) -> Code {
    let is_loose = position == Position::Operand && node.text_as_receiver() != node.text();
    if is_loose { Code::from("(") + node + ")" } else { node.into() }
}

fn is_matcher(argument: Node) -> bool {
    let is_mockito = |class: &str| {
        class.starts_with("org.mockito.")
            && (class.ends_with("Matchers") || class.ends_with("Captor"))
    };
    argument.is_call() && argument.symbol().is_some_and(|it| is_mockito(&it.class))
}

pub(super) fn capitalized(name: &str) -> String {
    name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect()
}

/// The name that the API gives a variable, or else one that its type suggests.
pub(super) fn variable_name(wish: &str, of: &Type) -> String {
    let class = simple_name(of.name());
    match wish {
        "" if of.is_plain() || matches!(class, "" | "Class" | "Enum" | "Package") => "value".into(),
        "" => class
            .chars()
            .take(1)
            .flat_map(char::to_lowercase)
            .chain(class.chars().skip(1))
            .collect(),
        _ => wish.into(),
    }
}
