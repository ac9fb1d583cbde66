//! The built-in solver on strings.

use mendel_symbolic::expr::{Const, Domain, InputId};

use crate::sketch::{Sketch, check};

#[test]
fn one_part_of_a_template_takes_the_change() {
    check(&[
        ["label='Total:_$' total=21", "label total str ++ 'Total:_$28' ==", "total=28"],
        ["label='Total:_$' total=21", "label total str ++ 'Sum:_$21' ==", "label='Sum:_$'"],
        ["n=2", "'#' n 3 * str %03d ++ '#012' ==", "n=4"],
        ["n=2", "n str %03d '000' ==", "n=0"],
        ["n=2", "n str group '_items' ++ '1,234,567_items' ==", "n=1234567"],
        ["n=2", "'0x' n hex ++ '0xffffff00' ==", "n=-256"],
        ["x=2.0", "x str '_kg' ++ '2.75_kg' ==", "x=2.75"],
    ]);
}

#[test]
fn an_input_may_stand_in_a_template_twice() {
    check(&[
        ["s='ab'", "s s ++ 'xyzxyz' ==", "s='xyz'"],
        ["s='a'", "'<' s ++ '></' ++ s ++ '>' ++ '<div></div>' ==", "s='div'"],
        ["t=61", "t 60 / str ':' ++ t 60 % str ++ '2:15' ==", "t=135"],
        ["n=2", "n str '_x_3_=_' ++ n 3 * str ++ '28_x_3_=_84' ==", "n=28"],
    ]);
}

#[test]
fn several_parts_change_as_little_as_they_can() {
    check(&[
        ["a='(' x=1 b=',' y=2 c=')'", "a x str ++ b ++ y str ++ c ++ '(30,4)' ==", "x=30 y=4"],
        [
            "name='Cotton' colon=':_' minutes=51 rest='_min_left'",
            "name colon ++ minutes str ++ rest ++ 'Wool:_57_min_left' ==",
            "name='Wool' minutes=57",
        ],
        ["a='Ann' b='Lee'", "a '_' ++ b ++ 'Anna_Leeds' ==", "a='Anna' b='Leeds'"],
        ["n=2 s='x'", "n str s ++ n str ++ '30yy30' ==", "n=30 s='yy'"],
    ]);
}

#[test]
fn a_sought_part_becomes_the_most_alike_that_is_there() {
    check(&[
        ["n=21", "'Bad_size_280_given' 'size_' n str ++ contains", "n=280"],
        ["s='not_found'", "'File_was_never_found_here' s contains", "s='never_found'"],
        ["s='Error_4'", "'Error_51:_no' s startsWith", "s='Error_51'"],
        ["s='.txt'", "'notes.text' s endsWith", "s='.text'"],
    ]);
}

#[test]
fn methods_of_string_are_inverted() {
    check(&[
        ["s='Bob'", "s upper 'ALICE' ==", "s='Alice'"],
        ["s='_a_'", "s trim 'bc' ==", "s='_bc_'"],
        ["s='007'", "s parseInt 2 * 84 ==", "s='042'"],
        ["s='[abc]'", "s 1 s length 1 - substring 'x' ==", "s='[x]'"],
        ["s='a-b'", "s '-' '/' replace 'a/b/c' ==", "s='a-b-c'"],
        ["s='abc'", "s length 5 ==  s 'x' startsWith  s 1 at isDigit", "s='x0ccc'"],
        ["s='a,b'", "s ',' 0 indexOf 2 ==", "s='aa,'"],
    ]);
}

#[test]
fn a_long_string_is_mended_character_by_character() {
    let mut sketch = Sketch::default();
    sketch.input("s", Domain::String, "a".repeat(1_000).as_str());
    let wanted = "mendel".repeat(200)[..1_000].to_owned();
    for (index, unit) in wanted.bytes().enumerate() {
        sketch.require(&format!("s {index} at {unit} =="));
    }
    assert_eq!(sketch.answer(None).solutions()[0][&InputId(0)], Const::from(wanted.as_str()));
}

#[test]
fn a_long_template_is_mended_in_the_parts_that_differ() {
    let row = |n| format!("'row_' ++ n{n} str ++ ';' ++ ");
    let inputs: String = (0..150).map(|n| format!("n{n}={n} ")).collect();
    let wanted: String =
        (0..150).map(|n| format!("row_{};", if n % 70 == 9 { 5 } else { n })).collect();
    let constraint = format!("'' {} '{wanted}' ==", (0..150).map(row).collect::<String>());
    check(&[[&inputs, &constraint, "n9=5 n79=5 n149=5"]]);
}
