//! Which objects of a repaired graph get a variable, and what each is called.

use mendel_java::api::Api;
use mendel_java::lexer;
use mendel_java::sequence::Term;
use mendel_java::syntax::Node;

use super::inputs::variable_name;
use crate::calls::flow::is_local;
use crate::calls::graph::{Graph, Role, Wiring, taken};

pub(super) struct Local<'a> {
    pub name: String,
    pub value: Term,
    /// The test's variable, if valid code goes on to use it.
    pub remade: Option<Node<'a>>,
}

/// An object has one if it is used twice, or if the test had one in its place. Parts come first.
pub(super) fn of<'a>(graph: &Graph<'a>, wiring: &Wiring, api: &Api) -> Vec<Local<'a>> {
    let mut objects = wiring.objects(graph, api);
    objects.sort_by_key(|it| std::cmp::Reverse(it.parts().count()));
    let mut locals: Vec<Local> = Vec::new();
    for value in objects {
        let remade = wiring.terms.iter().find_map(|(call, term)| {
            let call = &graph.calls[*call];
            call.holder.filter(|_| matches!(call.role, Role::Remakes(_)) && *term == value)
        });
        let users = wiring.all().filter(|it| locals.iter().all(|local| local.value != **it));
        let users = users.chain(locals.iter().map(|it| &it.value));
        let count: usize = users.map(|it| uses(it, &value, &locals)).sum();
        let predecessor = remade.or_else(|| predecessor(graph, wiring, &value));
        if predecessor.is_none() && count < 2 {
            continue;
        }
        let is_free = |name: &String| locals.iter().all(|it| it.name != *name);
        let kept = predecessor.map(|it| it.name().to_string()).filter(is_free);
        let wish = variable_name("", &value.type_in(api));
        let taken = lexer::code(graph.member.text());
        let is_unused = |name: &String| {
            !taken.contains(&name.as_str()) || graph.carriers.iter().any(|it| it.name() == name)
        };
        let names = [wish.clone()].into_iter().chain((2..).map(|it| format!("{wish}{it}")));
        let name = kept.or_else(|| names.filter(is_free).find(is_unused)).unwrap_or(wish);
        locals.push(Local { name, value, remade });
    }
    locals.reverse();
    locals
}

/// How often a term names the object, outside the parts that have a variable already.
fn uses(term: &Term, object: &Term, locals: &[Local]) -> usize {
    let in_operand = |it: &Term| match locals.iter().any(|local| local.value == *it) {
        _ if it == object => 1,
        true => 0,
        false => uses(it, object, locals),
    };
    term.operands().iter().map(in_operand).sum()
}

/// The local that held what the same call was given, made from the same values.
fn predecessor<'a>(graph: &Graph<'a>, wiring: &Wiring, object: &Term) -> Option<Node<'a>> {
    let users = wiring.terms.iter().filter(|(_, term)| term.operands().contains(object));
    let mut sources = users.flat_map(|(call, _)| {
        let call = &graph.calls[*call];
        call.sources().map(move |source| (source, call))
    });
    sources.find_map(|(source, call)| {
        let made_from = graph.given(graph.slice(source));
        let set_up_with = &made_from | &graph.given(call.effects.iter().copied());
        graph.calls[source]
            .holder
            .filter(|it| is_local(*it) && [made_from, set_up_with].contains(&taken([object])))
    })
}
