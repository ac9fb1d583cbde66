//! Methods and classes at the limits of the format, and rare shapes of code.

use mendel_bytecode::{ClassFile, ClassInfo, instrument};

use crate::support::{ALL, Classes, JDKS, probed};

#[test]
fn a_method_without_room_stays_as_it_was_and_is_named() {
    let calls = |count| "small(1);\n".repeat(count);
    let source = format!(
        "class Big {{ static void small(int i) {{ Math.abs(i); }}
           void lengthy() {{ {} }}
           void jumpy(boolean b) {{ if (b) {{ {} }} }}
           void fitting() {{ {} }} }}",
        calls(4_000),
        calls(1_300),
        calls(1_300),
    );
    let jdk = &JDKS[0];
    let plain = jdk.compile("Big", &source).remove("Big").unwrap();
    let result = instrument(&plain, ALL).unwrap();
    assert_eq!(result.unprobed, ["Big#lengthy()V", "Big#jumpy(Z)V"]);
    assert_eq!(result.sites.len(), 2 + 1_300);
    let methods = |bytes| ClassInfo::read(bytes).unwrap().methods;
    assert_eq!(methods(&plain)[2..4], methods(&result.bytes)[2..4]);
    assert_eq!(jdk.rejected(&Classes::from([("Big".into(), result.bytes)]), &[]), [""; 0]);
}

#[test]
fn a_class_with_a_full_pool_stays_as_it_was_and_its_methods_are_named() {
    let mut class = ClassFile::read(&JDKS[0].programs["AmbientScenarios"]).unwrap();
    (0..).find(|number| class.pool.add_string(&number.to_string()).is_err());
    let full = class.write().unwrap();
    let result = instrument(&full, ALL).unwrap();
    assert!(result.bytes == full);
    assert_eq!((result.unprobed.len(), result.sites.len()), (class.methods.len(), 0));
}

#[test]
fn rare_shapes_of_code_verify_with_probes() {
    let locals: String = (0..200).map(|n| format!("long v{n} = {n};")).collect();
    let mut source = format!(
        "import java.lang.annotation.*; import java.time.*; import java.util.*;
         class Rare extends GregorianCalendar {{
           @Target(ElementType.TYPE_USE) @Retention(RetentionPolicy.RUNTIME) @interface Mark {{}}
           Rare(Object o) {{}}
           Rare(boolean b) {{ this(new StringBuilder(b ? \"\\ud800\\0\" : new String(b ? \"\" : null))); }}
           Object annotated(Object o) {{ @Mark String s = (@Mark String) o; return s; }}
           long wide() {{ {locals} int i = 0; i += 1000; return Math.max(v199, i); }}"
    );
    source += &"\n".repeat(40_000);
    source += "void late() { System.nanoTime(); Clock.tickSeconds(null); } }";
    for jdk in JDKS.iter() {
        let plain = jdk.compile("Rare", &source);
        assert_eq!(jdk.rejected(&probed(&plain, ALL), &[]), [""; 0]);
    }
}

#[test]
fn every_stand_in_for_a_clock_exists_in_the_runtime() {
    let jdk = &JDKS[0];
    // The stand-ins call the methods that they replace, so probing them names every one.
    let clocks = &jdk.runtime["mendel.probe.Clocks"];
    let stand_ins = |bytes: &[u8]| -> Vec<(String, String)> {
        let info = ClassInfo::read(bytes).unwrap();
        let operands = info.methods.into_iter().flat_map(|m| m.instructions).map(|i| i.operand);
        let named = operands.filter_map(|operand| match operand {
            mendel_bytecode::Operand::Member(m) if m.owner == info.name => {
                Some((m.name, m.descriptor))
            }
            _ => None,
        });
        named.filter(|(_, descriptor)| descriptor.starts_with('(')).collect()
    };
    let called = stand_ins(&instrument(clocks, ALL).unwrap().bytes);
    let declared = ClassInfo::read(clocks).unwrap().methods;
    assert_eq!(called.len() - stand_ins(clocks).len(), 28);
    for (name, descriptor) in called {
        assert!(declared.iter().any(|m| m.name == name && m.descriptor == descriptor), "{name}");
    }
}
