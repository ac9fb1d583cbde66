//! Sources and settings in the forms in which people save them. A repair changes its own bytes alone.

use std::fs;

use crate::sandbox::{MAIN, Run, Sandbox, TEST};

fn latin_1(text: &str) -> Vec<u8> {
    text.chars().map(|it| it as u8).collect()
}

#[test]
fn every_form_of_a_test_is_repaired_in_place() {
    type Form = fn(&str) -> Vec<u8>;
    let forms: [(&str, Form); 6] = [
        ("Crlf", |it| it.replace('\n', "\r\n").into()),
        ("Mixed", |it| it.replacen('\n', "\r\n", 3).replace("  ", "\t").trim_end().into()),
        ("Bom", |it| format!("\u{feff}{it}").into()),
        ("Latin", |it| latin_1(&it.replace("assertEquals(2", "/* é */ assertEquals(2"))),
        ("Astral", |it| it.replace("assertEquals(2", "/* 😀 */ assertEquals(2").into()),
        ("Escaped", |it| it.replace("void adds", "void \\u0061dds").into()),
    ];
    let sandbox = Sandbox::shop();
    let text = sandbox.read(TEST);
    let form = |(name, form): (&str, Form), total| {
        form(&text.replace("CartTest", &format!("{name}Test")).replace("21", total))
    };
    let path = |name: &str| TEST.replace("Cart", name);
    forms.into_iter().for_each(|it| sandbox.write(path(it.0), form(it, "21")));
    sandbox.write("mendel.toml", latin_1("# é\r\napply = 'all'"));
    let sandbox = sandbox.committed();
    sandbox.edit(MAIN, "21", "22");
    sandbox.run("repair").exits(0);
    for it in forms {
        assert_eq!(fs::read(sandbox.root().join(path(it.0))).unwrap(), form(it, "22"), "{}", it.0);
    }
}

#[test]
fn a_worktree_with_autocrlf_and_an_accented_path_is_repaired() {
    let (sandbox, elsewhere) = (Sandbox::shop().committed(), Sandbox::empty());
    sandbox.git(&["config", "core.autocrlf", "true"]);
    let tree = elsewhere.root().join("my café");
    sandbox.git(&["worktree", "add", "--quiet", "--detach", tree.to_str().unwrap()]);
    let (main, test) = (format!("my café/{MAIN}"), format!("my café/{TEST}"));
    let before = elsewhere.read(&test);
    assert!(before.contains("\r\n"));
    elsewhere.edit(&main, "21", "22");
    Run::of(sandbox.plain("repair --apply").current_dir(&tree)).exits(0);
    assert_eq!(elsewhere.read(&test), before.replace("21", "22"));
}
