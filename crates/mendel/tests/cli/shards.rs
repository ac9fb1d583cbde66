//! Shards and their merging.

use crate::sandbox::{MAIN, Run, Sandbox};

fn changed_shop() -> Sandbox {
    let sandbox = Sandbox::shop();
    for name in ["Till", "Shelf", "Door"] {
        sandbox.write(format!("src/main/java/shop/{name}.java"), format!("package shop;\npublic class {name} {{\n  public int size() {{\n    return 1;\n  }}\n}}\n"));
        let test = format!(
            "package shop;\npublic class {name}Test {{\n  @org.junit.Test public void fits() {{\n    org.junit.Assert.assertEquals(1, new {name}().size());\n  }}\n}}\n"
        );
        sandbox.write(format!("src/test/java/shop/{name}Test.java"), test);
    }
    let sandbox = sandbox.committed();
    for name in ["Till", "Shelf", "Door"] {
        sandbox.edit(&format!("src/main/java/shop/{name}.java"), "return 1", "return 2");
    }
    sandbox.edit(MAIN, "currency()", "currencyCode()");
    sandbox
}

#[test]
fn merged_shards_give_the_report_of_one_run() {
    let (sandbox, parts) = (changed_shop(), Sandbox::empty());
    let (first, second) = (parts.root().join("1.json"), parts.root().join("2.json"));
    let merge = format!("merge --format json {} {}", second.display(), first.display());
    for command in ["repair", "review"] {
        parts.write("1.json", sandbox.run(&format!("{command} --shard 1/2")).exits(0).stdout);
        let mut in_gitlab = sandbox.plain(&format!("{command} --shard auto"));
        in_gitlab
            .env_remove("SLURM_ARRAY_TASK_ID")
            .env("CI_NODE_INDEX", "2")
            .env("CI_NODE_TOTAL", "2");
        parts.write("2.json", Run::of(&mut in_gitlab).exits(0).stdout);
        let (whole, merged) =
            (sandbox.run(&format!("{command} --format json")), sandbox.run(&merge));
        assert_eq!((merged.code, merged.json()), (whole.code, whole.json()));
    }
    let alone = sandbox.run(&format!("merge {}", first.display())).exits(2);
    assert!(alone.stderr.contains("shard 2 of 2"), "{}", alone.stderr);
    sandbox.edit(MAIN, "EUR", "USD");
    parts.write("2.json", sandbox.run("review --shard 2/2").exits(0).stdout);
    assert!(sandbox.run(&merge).exits(2).stderr.contains("the source code differs"));
}
