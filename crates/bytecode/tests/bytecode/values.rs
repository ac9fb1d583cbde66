//! How watched values are described, and what a snapshot must leave alone.

use mendel_java::value::{Access, Value};

use crate::scenario::{marked_lines, record, record_on, show, show_events};
use crate::support::{ALL, JDKS};

const CLASS: &str = "ValueScenarios";

#[test]
fn an_object_is_described_by_its_harmless_accessors_whose_probes_stay_silent() {
    for recording in record(CLASS, "bean") {
        let expected = "(<ValueScenarios$Bean `bean` count=2 getName()=`n` getSelf()=... \
                        isEmpty()=false label()=`l`>)";
        assert_eq!(show_events(&recording.watched), [expected]);
        let Value::Object(bean) = &recording.watched[0].arguments[0] else { panic!() };
        assert_eq!(bean.class.source.as_deref(), Some("ValueScenarios.Bean"));
        assert_eq!(bean.class.access, Access::Package);
        assert_eq!(bean.accessors[1].declared_in, ["ValueScenarios$Bean", "ValueScenarios$Named"]);
        assert_eq!(bean.accessors[1].returns, "java.lang.String");
        let in_getter = marked_lines(CLASS, "watch bean")[0];
        assert!(recording.lines.iter().all(|&(_, line)| line != in_getter));
        assert_eq!(recording.escaped, []);
    }
}

#[test]
fn the_jdks_data_is_described_by_content() {
    for recording in record(CLASS, "data") {
        let expected = "([[1], set[`s`], map[java.time.DayOfWeek.MONDAY: optional[1L]], optional[], \
                        java.lang.String[].class, <BigDecimal `1.50`>, <File `f`>, \
                        <AbstractMap$SimpleEntry `k=v` getKey()=`k` getValue()='v'>])";
        assert_eq!(show_events(&recording.watched), [expected]);
    }
}

#[test]
fn a_record_lists_its_components_in_order() {
    for jdk in JDKS.iter().filter(|jdk| jdk.has_records) {
        let recording = record_on(jdk, ALL, "RecordScenarios", "point", 0);
        let point = &recording.watched[2].arguments[0];
        assert_eq!(show(point), "<RecordScenarios$Point `Point[y=3, x=4]` y()=3 x()=4>");
        assert!(matches!(point, Value::Object(object) if object.is_record));
    }
}

#[test]
fn a_snapshot_consumes_nothing() {
    for recording in record(CLASS, "untouched") {
        assert_eq!(show_events(&recording.watched)[1], "([0, 0, 7, 'r'])");
    }
}

#[test]
fn cycles_and_huge_endless_or_failing_values_are_cut() {
    for recording in record(CLASS, "bounds") {
        let shown = show_events(&recording.watched);
        assert_eq!(shown[0], "(list[...])");
        assert_eq!(shown[1], format!("(list[{}...])", "0, ".repeat(2_000)));
        assert_eq!(shown[2], "(...)");
        assert_eq!(shown[3].matches("Endless").count(), 31);
        assert_eq!(shown[4], "(...)");
    }
}
