//! Generic signatures and descriptors, as class files have them.

use mendel_bytecode::descriptor;

use super::model::Type;

/// Deeper nesting is a damaged file.
const MOST_NESTED: usize = 32;

/// The generic form of a class, method or field.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    /// Each type parameter with its first bound.
    pub variables: Vec<(String, Type)>,
    pub parameters: Vec<Type>,
    /// A method's result, a field's type, or a class's supertypes.
    pub types: Vec<Type>,
}

impl Signature {
    /// Reads a descriptor too. A malformed text yields what precedes the fault.
    pub fn read(mut text: &str) -> Self {
        let mut signature = Self::default();
        if eat(&mut text, '<') {
            signature.variables = std::iter::from_fn(|| variable(&mut text)).collect();
        }
        if eat(&mut text, '(') {
            signature.parameters = types(&mut text, 0);
            eat(&mut text, ')');
        }
        signature.types = types(&mut text, 0);
        signature
    }
}

fn eat(text: &mut &str, mark: char) -> bool {
    text.strip_prefix(mark).map(|rest| *text = rest).is_some()
}

fn name<'t>(text: &mut &'t str) -> Option<&'t str> {
    let (name, rest) = text.split_at(text.find([':', ';', '<', '.'])?);
    *text = rest;
    Some(name)
}

fn variable(text: &mut &str) -> Option<(String, Type)> {
    if eat(text, '>') {
        return None;
    }
    let name = name(text)?;
    let mut bounds = Vec::new();
    while eat(text, ':') {
        bounds.extend(one_type(text, 0));
    }
    Some((name.into(), bounds.into_iter().next()?))
}

fn types(text: &mut &str, depth: usize) -> Vec<Type> {
    std::iter::from_fn(|| one_type(text, depth)).collect()
}

fn one_type(text: &mut &str, depth: usize) -> Option<Type> {
    let first = text.chars().next().filter(|first| "ZBCSIJFDVLT[*+-".contains(*first))?;
    (depth < MOST_NESTED).then(|| eat(text, first))?;
    Some(match first {
        '[' => one_type(text, depth + 1)?.array(),
        '*' => Type::ANY,
        '+' | '-' => Type::Wildcard {
            bound: Some(Box::new(one_type(text, depth + 1)?)),
            is_lower: first == '-',
        },
        'T' => Type::Variable(name(text).filter(|_| eat(text, ';'))?.into()),
        'L' => {
            let binary = name(text)?.replace('/', ".");
            class(text, binary, depth)?
        }
        primitive => Type::named(&descriptor::result(&primitive.to_string())),
    })
}

fn class(text: &mut &str, mut binary: String, depth: usize) -> Option<Type> {
    loop {
        let mut arguments = Vec::new();
        if eat(text, '<') {
            arguments = types(text, depth + 1);
            eat(text, '>');
        }
        if !eat(text, '.') {
            return eat(text, ';').then(|| Type::generic(&binary, arguments));
        }
        binary = format!("{binary}${}", name(text)?);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_generic_method_is_read_with_its_variables_and_wildcards() {
        let read =
            Signature::read("<T::Lp/Rank<-TT;>;>(I[TT;Lp/Outer<TT;>.In<*>;)Lp/Box<+TT;>;^Lp/Oops;");
        let spelled = |types: &[Type]| Vec::from_iter(types.iter().map(Type::to_string));
        assert_eq!(read.variables[0].1.to_string(), "Rank<? super T>");
        assert_eq!(spelled(&read.parameters), ["int", "T[]", "In<?>"]);
        assert_eq!(read.parameters[2].name(), "p.Outer$In");
        assert_eq!(spelled(&read.types), ["Box<? extends T>"]);
    }

    #[test]
    fn a_malformed_signature_yields_what_precedes_the_fault() {
        assert_eq!(Signature::read("(ILp/Box<").parameters, [Type::named("int")]);
    }
}
