//! Expected values that a call builds. The arguments that show in the difference are changed.

use mendel_java::edit::Edit;
use mendel_java::spelling::exponent_like;
use mendel_java::syntax::Node;
use mendel_java::value::Value;

use super::flow::Nature;
use super::guesses::callee_name;
use super::rewrite::Rewriter;
use crate::proposal::{Proposal, intent};

const STATIC_FINAL: u16 = 0x0018;

impl<'a> Rewriter<'a> {
    /// A constructor, a factory, a builder's chain or a helper of the tests.
    pub fn built(self, call: Node<'a>, old: &Value, new: &Value) -> Vec<Proposal> {
        if !call.is_call() {
            return Vec::new();
        }
        let builds_object = matches!(old, Value::Object(_));
        if self.nature(call) == Nature::FromCode && !(builds_object && self.is_builder(call)) {
            return Vec::new();
        }
        let mut found = self.returned_by(call, old, new);
        found.extend(self.wrapped(call, old, new));
        found.extend(self.by_arguments(call, old, new));
        found.extend(self.text_from_arguments(call, old, new));
        found.extend(self.format_text(call, old, new));
        let callees: Vec<String> = call.chain().filter_map(callee_name).collect();
        for proposal in &mut found {
            proposal.rebuilds.extend(callees.clone());
        }
        found
    }

    /// Whether the call ends a chain such as `Cup.builder().size(3).build()`.
    fn is_builder(self, call: Node<'a>) -> bool {
        let written = |call: Node<'a>| {
            call.arguments().into_iter().all(|part| self.nature(part) == Nature::Written)
        };
        call.name() == "build" && call.chain().all(written)
    }

    /// A helper without parameters is a constant by another name.
    fn returned_by(self, call: Node<'a>, old: &Value, new: &Value) -> Vec<Proposal> {
        let helper = self
            .scene
            .version
            .declaration(call)
            .filter(|helper| helper.child("parameters").is_none());
        let (Some(helper), Some(next)) =
            (helper.filter(|helper| !self.feeds_code(*helper)), self.hop(self.depth))
        else {
            return Vec::new();
        };
        let returns =
            helper.descendants().filter(|node| node.is("RETURN") && self.scene.has_run(*node));
        returns
            .filter_map(|statement| next.part(statement.child("expression")?, old, new))
            .collect()
    }

    /// `Optional.of(x)`, `Long.valueOf(x)`, `new BigDecimal("x")`, `new HashSet<>(x)`, `"x".getBytes()`.
    fn wrapped(self, call: Node<'a>, old: &Value, new: &Value) -> Option<Proposal> {
        let as_text = |value: &Value| Some(Value::String { text: value.to_text()? });
        if matches!(call.name(), "getBytes" | "toCharArray") {
            return self.part(call.receiver()?, &ascii_text(old)?, &ascii_text(new)?);
        }
        let [argument] = *call.arguments().as_slice() else { return None };
        match (old, new, self.constant(argument)) {
            (Value::Optional { value: Some(old) }, Value::Optional { value: Some(new) }, _) => {
                self.part(argument, old, new)
            }
            (.., Some(given)) if given.same_as(old) => self.part(argument, &given, new),
            (.., Some(given)) if given.to_text() == old.to_text() && old.class() == new.class() => {
                let now =
                    Value::parse(argument.type_name(), &new.to_text()?).or_else(|| as_text(new))?;
                self.part(argument, &given, &now)
            }
            (.., Some(given))
                if old.class().is_some_and(|it| it.binary == "java.math.BigDecimal") =>
            {
                let model = given.as_string()?.to_string();
                self.part(
                    argument,
                    &given,
                    &Value::string(&exponent_like(&model, &new.to_text()?.to_string())),
                )
            }
            _ if old.size().is_some()
                && old.as_string().is_none()
                && call.listed_items().is_none() =>
            {
                let nodes = self.sources(argument).first()?.1.listed_items()?;
                self.listed(
                    &nodes,
                    old.items().unwrap_or_default(),
                    new,
                    matches!(old, Value::List { .. } | Value::Array { .. }),
                )
            }
            _ => None,
        }
    }

    /// For each accessor whose value changed, changes the argument that had its old value.
    /// Accessors that no argument shows are taken to follow from the others; the run decides.
    fn by_arguments(self, call: Node<'a>, old: &Value, new: &Value) -> Option<Proposal> {
        let (Value::Object(was), Value::Object(now)) = (old, new) else { return None };
        let mut arguments: Vec<Node> = call.chain().flat_map(Node::arguments).collect();
        let by_position =
            was.is_record && call.is("NEW_CLASS") && arguments.len() == was.accessors.len();
        let mut parts = Vec::new();
        for (position, part) in was.accessors.iter().enumerate().filter(|_| was.class == now.class)
        {
            let Some(value) = new.part(&part.name).filter(|value| !value.same_as(&part.value))
            else {
                continue;
            };
            let holds_it = |argument: &Node<'a>| {
                self.spells(*argument, &part.value)
                    || self.sources(*argument).iter().any(|(r, s)| r.spells(*s, &part.value))
            };
            let candidates: Vec<Node> = arguments.iter().copied().filter(holds_it).collect();
            let is_named = |argument: &Node| {
                part.name.to_lowercase().ends_with(&self.name_given_to(*argument))
            };
            let chosen = match candidates.as_slice() {
                _ if by_position => Some(arguments[position]),
                [only] => Some(*only),
                several => several.iter().copied().find(is_named).or(several.first().copied()),
            };
            if let Some(argument) = chosen {
                parts.push(self.part(argument, &part.value, value)?);
                arguments.retain(|other| by_position || *other != argument);
            }
        }
        Proposal::all_of(parts)
    }

    /// The name, in lower case, of the field or setter that an argument is for.
    fn name_given_to(self, argument: Node<'a>) -> String {
        let Some(call) = argument.parent() else { return String::new() };
        let position =
            call.arguments().iter().position(|other| *other == argument).unwrap_or_default();
        let class =
            call.symbol().and_then(|symbol| self.scene.version.lab.api().class(&symbol.class));
        // Constructors mostly take their parameters in the order of the fields.
        let field = class.and_then(|class| {
            class.fields.iter().filter(|field| field.access & 0x0008 == 0).nth(position)
        });
        let setter = call.name().trim_start_matches("set").trim_start_matches("with");
        field
            .filter(|_| call.is("NEW_CLASS") || call.arguments().len() > 1)
            .map_or(setter, |field| &field.name)
            .to_lowercase()
    }

    /// Another constant of the same class of main code, such as `Status.GONE` for `Status.OK`.
    pub fn sibling_constants(self, name: Node<'a>, new: &Value) -> Vec<Proposal> {
        let symbol =
            name.symbol().filter(|symbol| symbol.kind == "FIELD" && symbol.has_modifier("static"));
        let Some(class) =
            symbol.and_then(|symbol| self.scene.version.lab.api().class(&symbol.class))
        else {
            return Vec::new();
        };
        let Some(old) = class.fields.iter().find(|field| field.name == name.name()) else {
            return Vec::new();
        };
        let text = new.to_text().map(|text| text.to_string()).unwrap_or_default();
        let shows_value = |field: &&mendel_bytecode::FieldInfo| match &field.constant {
            Some(constant) => constant.trim_matches('"').trim_end_matches('L') == text,
            None => text.to_lowercase().contains(&field.name.to_lowercase()),
        };
        let siblings = class.fields.iter().filter(|field| {
            field.access & STATIC_FINAL == STATIC_FINAL && field.descriptor == old.descriptor
        });
        let fitting: Vec<_> =
            siblings.filter(|field| field.name != old.name).filter(shows_value).collect();
        let renamed = |field: &&mendel_bytecode::FieldInfo| {
            let writer = self.scene.writer(name);
            if name.is("IDENTIFIER") {
                writer.import_beside(name.name(), &field.name);
            }
            let proposal = Proposal::new(
                writer.patch([Edit::replace(name.name_span(), &field.name)])?,
                intent::WHOLE,
            );
            Some(if fitting.len() > 1 {
                proposal.needing_choice("several constants have the new value")
            } else {
                proposal
            })
        };
        fitting.iter().filter_map(renamed).collect()
    }
}

/// An array of bytes or characters as the string that it spells.
fn ascii_text(array: &Value) -> Option<Value> {
    let unit = |item: &Value| match item {
        Value::Char { value } => char::from_u32((*value).into()),
        _ => u8::try_from(item.as_integer()?).ok().map(char::from),
    };
    Some(Value::string(&array.items()?.iter().map(unit).collect::<Option<String>>()?))
}
