//! Runs a method of `tests/java` under all probes. A comment `watch NAME` or `log NAME`
//! selects the sites on its line for the scenario of that name.

use mendel_bytecode::{Probes, instrument};
use mendel_java::recording::{Event, Recording};
use mendel_java::value::Value;

use crate::support::{ALL, Classes, JDKS, Jdk, crate_path};

/// One recording for each JDK.
pub fn record(class: &str, scenario: &str) -> Vec<Recording> {
    JDKS.iter().map(|jdk| record_on(jdk, ALL, class, scenario, 0)).collect()
}

pub fn record_on(
    jdk: &Jdk,
    probes: Probes,
    class: &str,
    scenario: &str,
    clock_shift: i64,
) -> Recording {
    let (mut classes, mut sites) = (Classes::new(), Vec::new());
    for (name, bytes) in jdk.programs.iter().filter(|(name, _)| name.starts_with(class)) {
        let probed = instrument(bytes, probes).unwrap();
        classes.insert(name.clone(), probed.bytes);
        sites.extend(probed.sites);
    }
    let selected = |verb: &str| {
        let lines = marked_lines(class, &format!("{verb} {scenario}"));
        let marked = sites.iter().filter(|site| lines.contains(&site.line.unwrap()));
        marked.map(|site| site.id.as_str()).collect::<Vec<_>>().join(",")
    };
    let arguments =
        ["Drive", class, scenario, &selected("watch"), &selected("log"), &clock_shift.to_string()];
    serde_json::from_str(&jdk.java(&classes, &[], &arguments)).unwrap()
}

pub fn marked_lines(class: &str, marker: &str) -> Vec<u32> {
    let source = std::fs::read_to_string(crate_path(&format!("tests/java/{class}.java"))).unwrap();
    let is_marked = |line: &str| {
        line.split_once("// ").is_some_and(|(_, comment)| comment.split(", ").any(|m| m == marker))
    };
    (1..)
        .zip(source.lines())
        .filter(|(_, line)| is_marked(line))
        .map(|(number, _)| number)
        .collect()
}

/// Spells events as `receiver.(arguments) -> result`, with `!` for one that did not return.
pub fn show_events(events: &[Event]) -> Vec<String> {
    let show_event = |event: &Event| {
        let receiver = event.receiver.as_ref().map(|value| show(value) + ".").unwrap_or_default();
        let result = event.result.as_ref().map(|value| format!(" -> {}", show(value)));
        let end = if event.returned { result.unwrap_or_default() } else { "!".into() };
        format!("{receiver}({}){end}", show_all(&event.arguments))
    };
    events.iter().map(show_event).collect()
}

pub fn show(value: &Value) -> String {
    match value {
        Value::Null => "null".into(),
        Value::Boolean { value } => value.to_string(),
        Value::Char { value } => format!("'{}'", char::from_u32((*value).into()).unwrap()),
        Value::Byte { value } => format!("{value}b"),
        Value::Short { value } => format!("{value}s"),
        Value::Int { value } => value.to_string(),
        Value::Long { value } => format!("{value}L"),
        Value::Float { text } => format!("{text}f"),
        Value::Double { text } => text.clone(),
        Value::String { text } => format!("`{text}`"),
        Value::Enum { class, name } => format!("{}.{name}", class.binary),
        Value::Class { class } => format!("{}.class", class.source.as_ref().unwrap()),
        Value::Array { items, .. } => format!("[{}]", show_all(items)),
        Value::List { items, .. } => format!("list[{}]", show_all(items)),
        Value::Set { items, .. } => format!("set[{}]", show_all(items)),
        Value::Map { entries, .. } => {
            let entries =
                entries.iter().map(|(key, value)| format!("{}: {}", show(key), show(value)));
            format!("map[{}]", entries.collect::<Vec<_>>().join(", "))
        }
        Value::Optional { value } => {
            format!("optional[{}]", value.as_deref().map(show).unwrap_or_default())
        }
        Value::Object(object) => {
            let mut parts = vec![object.class.binary.rsplit('.').next().unwrap().to_owned()];
            parts.extend(object.text.iter().map(|text| format!("`{text}`")));
            for accessor in &object.accessors {
                let call = if accessor.is_field { "" } else { "()" };
                parts.push(format!("{}{call}={}", accessor.name, show(&accessor.value)));
            }
            format!("<{}>", parts.join(" "))
        }
        Value::Cut => "...".into(),
    }
}

fn show_all(values: &[Value]) -> String {
    values.iter().map(show).collect::<Vec<_>>().join(", ")
}
