//! Lists the worker's Java sources, so that the binary can embed them.
//! They are compiled on first use by the user's JDK: building Mendel needs none.

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    let worker = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("../../worker");
    println!("cargo::rerun-if-changed={}", worker.display());
    let mut list = String::from("&[\n");
    for part in ["common", "compiler", "invoker", "probe", "runner"] {
        let root = worker.join(part);
        for entry in WalkDir::new(&root).sort_by_file_name() {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| extension == "java") {
                let name = path.strip_prefix(&root)?.to_string_lossy().replace('\\', "/");
                writeln!(list, "({name:?}, include_str!({path:?})),")?;
            }
        }
    }
    list.push(']');
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("worker_sources.rs"), list)?)
}
