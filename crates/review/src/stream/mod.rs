//! What the value probes send: records of calls, and the values in them.

mod contrast;
mod frame;
mod records;
mod spelling;
mod value;

pub use contrast::{Path, Step, contrast};
pub use frame::Frame;
pub use records::{Call, Record, Slot, count_values, decode, records};
pub use spelling::Speller;
pub use value::{ClassRef, Number, Text, Value};
