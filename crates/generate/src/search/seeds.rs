//! Values worth trying: the constants near each goal, in the class, in the classes that it uses
//! and in the project's tests, and what comparisons met at run time.

use mendel_bytecode::opcode::{BIPUSH, ICONST_0, ICONST_5, ICONST_M1, LDC, LDC2_W, SIPUSH};
use mendel_bytecode::{ClassInfo, Goal, Instruction, Operand};
use mendel_java::sequence::Term;
use mendel_java::value::Value;

use super::patterns;
use crate::lab::Hint;
use crate::number::{Number, Scalar};
use crate::sequence::Text;

/// How many instructions before a decision may have supplied what it compares.
const NEAR: usize = 48;
const MOST_VALUES: usize = 2_000;
const LONGEST_TEXT: usize = 200;

#[derive(Clone, Debug, Default)]
pub(crate) struct Pool {
    pub numbers: Vec<Number>,
    /// Strings, and numbers that may be characters.
    pub texts: Vec<Text>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Seeds {
    pub near_goals: Vec<Pool>,
    pub own: Pool,
    pub distant: Pool,
    /// The test resources, if inputs may be larger than a readable test would have them.
    pub documents: Option<Vec<Text>>,
}

impl Seeds {
    pub fn gather<'a>(
        goals: &[Goal],
        own: &[&ClassInfo],
        distant: impl Iterator<Item = &'a ClassInfo>,
    ) -> Self {
        let mut seeds = Self::default();
        own.iter().for_each(|class| seeds.own.add_class(class));
        distant.for_each(|class| seeds.distant.add_class(class));
        for goal in goals {
            let class = own.iter().find(|class| class.name == goal.method.owner);
            let mut methods = class.iter().flat_map(|class| &class.methods);
            let method = methods
                .find(|it| it.name == goal.method.name && it.descriptor == goal.method.descriptor);
            let end = goal.edge.map_or(0, |edge| edge.from);
            let near = method.and_then(|it| it.instructions.get(end.saturating_sub(NEAR)..end));
            let mut pool = Pool::default();
            near.unwrap_or_default()
                .iter()
                .for_each(|instruction| pool.add_instruction(instruction));
            seeds.near_goals.push(pool);
        }
        seeds
    }

    /// Keeps what a missed goal's operand was compared with.
    pub fn learn(&mut self, hint: &Hint) {
        let wanted = hint.numbers[1];
        if wanted.fract() == 0.0 && (9.0..127.0).contains(&wanted) {
            self.own.add_number(Number::whole(Scalar::Long, wanted as i64));
        }
    }
}

impl Pool {
    fn add_class(&mut self, class: &ClassInfo) {
        let instructions = class.methods.iter().flat_map(|method| &method.instructions);
        instructions.for_each(|instruction| self.add_instruction(instruction));
        for window in class.methods.iter().flat_map(|method| method.instructions.windows(3)) {
            let takes_pattern = |it: &Instruction| matches!(&it.operand, Operand::Member(callee) if callee.owner.starts_with("java.") && matches!(&*callee.name, "compile" | "matches"));
            if let Operand::Constant(constant) = &window[0].operand
                && window[1..].iter().any(takes_pattern)
                && let Term::Literal(Value::String { text }) = Term::constant(constant)
            {
                let samples = patterns::samples(&text.to_string());
                samples.iter().for_each(|it| self.add_text(it.encode_utf16().collect()));
            }
        }
    }

    fn add_instruction(&mut self, instruction: &Instruction) {
        let whole = |value| Number::whole(Scalar::Long, value);
        match (instruction.opcode, &instruction.operand) {
            (ICONST_M1..=ICONST_5, _) => {
                self.add_number(whole(i64::from(instruction.opcode) - i64::from(ICONST_0)))
            }
            (BIPUSH | SIPUSH, Operand::Number(value)) => self.add_number(whole(*value)),
            (LDC..=LDC2_W, Operand::Constant(text)) => {
                let Term::Literal(value) = Term::constant(text) else { return };
                match (value.as_string(), Number::of_value(&value)) {
                    (Some(string), _) if !is_prose(text) => self.add_text(string.0[..].into()),
                    (None, Some(number)) => self.add_number(number),
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn add_number(&mut self, number: Number) {
        if self.numbers.len() < MOST_VALUES && !self.numbers.contains(&number) {
            self.numbers.push(number);
            let unit = u16::try_from(number.as_whole()).ok().filter(|_| !number.kind.is_fraction());
            if let Some(unit @ (9 | 10 | 12 | 13 | 32..=255 | 0x2028 | 0x2029 | 0xFEFF)) = unit {
                self.add_text([unit].into());
            }
        }
    }

    fn add_text(&mut self, text: Text) {
        if self.texts.len() < MOST_VALUES
            && text.len() <= LONGEST_TEXT
            && !self.texts.contains(&text)
        {
            self.texts.push(text);
        }
    }
}

/// Messages for people are written, not read, by the code that holds them.
fn is_prose(text: &str) -> bool {
    let words =
        text.split(' ').filter(|word| word.len() > 1 && word.chars().all(char::is_alphabetic));
    text.len() > 14 && words.count() >= 2
}
