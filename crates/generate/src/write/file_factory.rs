//! The methods by which a class of tests gets files: those that the user gave, and temporary ones.

use mendel_java::value::Value;
use mendel_java::writer::Writer;

use super::phrases;
use crate::catalogue::Files;

/// A method's name, the methods that it calls, and its code. `$` stands before each class of the JDK.
type Template = (&'static str, &'static [&'static str], &'static str);

const FACTORY: [Template; 6] = [
    (
        "folder",
        &[],
        "static $File folder() throws $IOException {
    $File folder = $Files.createTempDirectory(\"test\").toFile();
    folder.deleteOnExit();
    return folder;
}",
    ),
    (
        "missing",
        &["folder"],
        "static $File missing() throws $IOException {
    $File file = new $File(folder(), \"file\");
    file.deleteOnExit();
    return file;
}",
    ),
    (
        "withBytes",
        &["missing", "folder"],
        "static $File withBytes(byte[] content) throws $IOException {
    return $Files.write(missing().toPath(), content).toFile();
}",
    ),
    (
        "withText",
        &["missing", "folder"],
        "static $File withText(String text) throws $IOException {
    return $Files.write(missing().toPath(), text.getBytes($StandardCharsets.UTF_8)).toFile();
}",
    ),
    (
        "named",
        &["folder"],
        "static $File named(String name, String text) throws $IOException {
    $File file = new $File(folder(), name.replaceAll(\"[^\\\\w.-]\", \"_\"));
    file.deleteOnExit();
    return $Files.write(file.toPath(), text.getBytes($StandardCharsets.UTF_8)).toFile();
}",
    ),
    (
        "folderWith",
        &["named", "folder"],
        "static $File folderWith(String name, String text) throws $IOException {
    return named(name, text).getParentFile();
}",
    ),
];

const READERS: [Template; 4] = [
    (
        "bytesOf",
        &[],
        "static byte[] bytesOf($File file) throws $IOException {
    return $Files.readAllBytes(file.toPath());
}",
    ),
    (
        "textOf",
        &["bytesOf"],
        "static String textOf($File file) throws $IOException {
    return new String(bytesOf(file), $StandardCharsets.UTF_8);
}",
    ),
    (
        "streamOf",
        &["bytesOf"],
        "static $InputStream streamOf($File file) throws $IOException {
    return new $ByteArrayInputStream(bytesOf(file));
}",
    ),
    (
        "readerOf",
        &["textOf", "bytesOf"],
        "static $Reader readerOf($File file) throws $IOException {
    return new $StringReader(textOf(file));
}",
    ),
];

/// Only the methods that are used, and those that they call.
pub(super) fn members(
    writer: &Writer,
    files: &Files,
    is_used: &dyn Fn(&str) -> bool,
) -> Vec<String> {
    let mut methods = Vec::new();
    let mut names: Vec<String> = Vec::new();
    for path in &files.given {
        let stem = format!("given{}", phrases::words(path.rsplit('/').next().unwrap_or(path)));
        let stem = stem.replace(|it: char| !it.is_ascii_alphanumeric(), "");
        let mut rivals = [stem.clone()].into_iter().chain((2..).map(|it| format!("{stem}_{it}")));
        let name = rivals.find(|it| !names.contains(it)).unwrap_or_default();
        if is_used(&name) {
            let file = writer.class_named("java.io.File");
            let path = writer.value(&Value::string(path)).unwrap_or_default();
            methods.push(format!("static {file} {name}() {{\n    return new {file}({path});\n}}"));
        }
        names.push(name);
    }
    let factory = FACTORY.iter().filter(|_| files.has_factory);
    let offered = Vec::from_iter(factory.chain(READERS.iter().filter(|_| !files.given.is_empty())));
    let is_needed =
        |name| offered.iter().any(|it| is_used(it.0) && (it.0 == name || it.1.contains(&name)));
    methods
        .extend(offered.iter().filter(|it| is_needed(it.0)).map(|it| with_imports(writer, it.2)));
    methods.join("\n\n").lines().map(String::from).collect()
}

fn with_imports(writer: &Writer, template: &str) -> String {
    let mut parts = template.split('$');
    let mut code = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (class, rest) = part.split_at(part.find(|it: char| !it.is_alphabetic()).unwrap_or(0));
        let package = match class {
            "Files" => "java.nio.file",
            "StandardCharsets" => "java.nio.charset",
            _ => "java.io",
        };
        code += &(writer.class_named(&format!("{package}.{class}")) + rest);
    }
    code
}
