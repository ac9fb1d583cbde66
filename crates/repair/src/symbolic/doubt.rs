//! Why a solution that passes may still need a person's word.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    OtherBranch,
    BesideResult,
    CopyOfInput,
    CloseCall,
    OddValue,
    Turned,
    StillInCode,
    BareTerm,
}

impl Doubt {
    pub fn reason(self) -> &'static str {
        match self {
            Self::OtherBranch => {
                "it only sends the expectation down another branch, as other values would"
            }
            Self::BesideResult => {
                "the literal is applied to a result of the code, so it may not be an expectation"
            }
            Self::CopyOfInput => "the literal looks like a copy of one of the test's inputs",
            Self::CloseCall => "another literal of the formula would do as well",
            Self::OddValue => "no round value fits, so the formula itself may be out of date",
            Self::Turned => {
                "a term vanishes or changes its sign, so the formula itself may be out of date"
            }
            Self::StillInCode => {
                "main code still has the old value, so the formula itself may be out of date"
            }
            Self::BareTerm => {
                "the new term fits this one result, and nothing in the change stands for it"
            }
        }
    }
}
