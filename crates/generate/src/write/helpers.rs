//! The source of a helper: alone in a file while the search uses it, and inside the class of tests later.

use mendel_java::names::simple_name;
use mendel_java::types::Type;
use mendel_java::writer::Writer;

use super::files::INDENT;
use super::{file_factory, names};
use crate::catalogue::{Helper, Member, Stub};

/// Each entry copies the whole log, which a long loop must not pay for.
const LONGEST_LOG: usize = 200;

/// A stub has only the fields that `is_used` names.
pub(super) fn lines(
    writer: &Writer,
    helper: &Helper,
    is_used: &dyn Fn(&str) -> bool,
) -> Vec<String> {
    let name = simple_name(&helper.name);
    let (parent, body) = match (&helper.stub, &helper.files) {
        (Some(stub), _) => {
            let verb = if stub.is_of_interface { "implements" } else { "extends" };
            let parent = format!(" {verb} {}", writer.type_name(&stub.parent));
            (parent, members(writer, name, stub, is_used))
        }
        (_, Some(files)) => (String::new(), file_factory::members(writer, files, is_used)),
        _ => (String::new(), round_trip(writer)),
    };
    block(format!("class {name}{parent}"), body)
}

fn block(head: String, body: Vec<String>) -> Vec<String> {
    if body.is_empty() {
        return vec![head + " {}"];
    }
    let indented = |line: String| if line.is_empty() { line } else { format!("{INDENT}{line}") };
    [head + " {"].into_iter().chain(body.into_iter().map(indented)).chain(["}".into()]).collect()
}

fn members(
    writer: &Writer,
    name: &str,
    stub: &Stub,
    is_used: &dyn Fn(&str) -> bool,
) -> Vec<String> {
    let field = |method: &Member| {
        let of = if method.result.is_void() { &Type::named("int") } else { &method.result };
        format!("{} {};", writer.type_name(of), method.field)
    };
    let fields = stub.methods.iter().filter(|it| is_used(&it.field)).map(field);
    let logs = stub.methods.iter().filter_map(|it| it.log.as_ref()).filter(|it| is_used(it));
    let logs = logs.map(|it| format!("String {it} = \"\";"));
    let mut blocks = vec![Vec::from_iter(fields.chain(logs))];
    let is_implied =
        matches!(&stub.constructors[..], [only] if only.parameters.is_empty() && !only.throws);
    for constructor in stub.constructors.iter().filter(|_| !is_implied) {
        let (declared, names) = parameters(writer, constructor);
        let names = names.join(", ");
        let throws = if constructor.throws { " throws Exception" } else { "" };
        blocks.push(block(format!("{name}({declared}){throws}"), vec![format!("super({names});")]));
    }
    for method in &stub.methods {
        let statement = match (is_used(&method.field), method.result.name()) {
            (true, "void") => Some(format!("{}++;", method.field)),
            (true, _) => Some(format!("return {};", method.field)),
            (false, "void") => None,
            (false, "boolean") => Some("return false;".into()),
            (false, _) if method.result.is_primitive() => Some("return 0;".into()),
            (false, _) => Some("return null;".into()),
        };
        let (result, (declared, names)) =
            (writer.type_name(&method.result), parameters(writer, method));
        let head = format!("public {result} {}({declared})", method.name);
        let log = method.log.as_ref().filter(|it| is_used(it)).map(|it| noting(it, method, &names));
        let body = Vec::from_iter(log.into_iter().chain(statement));
        blocks.push([vec!["@Override".into()], block(head, body)].concat());
    }
    blocks.retain(|it| !it.is_empty());
    blocks.join(&String::new())
}

/// The statement that adds a call's arguments to the field `log`.
fn noting(log: &str, method: &Member, names: &[String]) -> String {
    let values = Vec::from_iter(method.logged().map(|it| &*names[it])).join(" + \", \" + ");
    format!("if (this.{log}.length() < {LONGEST_LOG}) this.{log} += \"(\" + {values} + \")\";")
}

/// Their declaration, and their names.
fn parameters(writer: &Writer, member: &Member) -> (String, Vec<String>) {
    let (mut declared, mut all) = (Vec::new(), Vec::<String>::new());
    for (given, of) in &member.parameters {
        let is_taken = |name: &str| name == member.field || all.iter().any(|it| it == name);
        let is_usable = !given.is_empty() && !is_taken(given);
        let name = if is_usable { given.clone() } else { names::variable(of, is_taken) };
        declared.push(format!("{} {name}", writer.type_name(of)));
        all.push(name);
    }
    (declared.join(", "), all)
}

fn round_trip(writer: &Writer) -> Vec<String> {
    let [bytes_out, out, bytes_in, input] = [
        "ByteArrayOutputStream",
        "ObjectOutputStream",
        "ByteArrayInputStream",
        "ObjectInputStream",
    ]
    .map(|name| writer.class_named(&format!("java.io.{name}")));
    let body = vec![
        format!("{bytes_out} bytes = new {bytes_out}();"),
        format!("new {out}(bytes).writeObject(value);"),
        format!("return (T) new {input}(new {bytes_in}(bytes.toByteArray())).readObject();"),
    ];
    let method = block("static <T> T roundTrip(T value) throws Exception".into(), body);
    [vec!["@SuppressWarnings(\"unchecked\")".into()], method].concat()
}
