//! The elements of arrays. Only those that were written or read take room.

use rustc_hash::FxHashMap;

use super::{Concrete, Description, Heap, ObjectId, Shadow};

#[derive(Debug, Default)]
pub(super) struct Elements {
    pub known: FxHashMap<usize, Shadow>,
    /// The value of all others, in an array that replay saw being made.
    pub rest: Option<Concrete>,
    /// The length, if it was computed from something.
    pub length: Option<Shadow>,
    /// Code without probes has had the array, and may write to it at any time.
    pub has_escaped: bool,
}

impl Heap {
    pub fn array_length(&self, id: ObjectId) -> Option<Shadow> {
        let &Description::Array { length } = self.description(id) else { return None };
        let computed = self.object(id).elements.as_ref().and_then(|elements| elements.length);
        Some(computed.unwrap_or(Concrete::Int(length as i32).into()))
    }

    /// Gives the length an expression or dependencies.
    pub fn set_array_length(&mut self, id: ObjectId, length: Shadow) {
        self.elements_mut(id).length = Some(length);
    }

    /// An element, if replay can vouch for it without seeing it read.
    pub fn element(&self, id: ObjectId, index: usize) -> Option<Shadow> {
        let elements = self.object(id).elements.as_ref()?;
        self.last_stored(id, index).filter(|_| !elements.has_escaped)
    }

    pub fn set_element(&mut self, id: ObjectId, index: usize, value: Shadow) {
        self.elements_mut(id).known.insert(index, value);
    }

    /// Says that an element now has a value that nobody recorded.
    pub fn clear_element(&mut self, id: ObjectId, index: usize) {
        let elements = self.elements_mut(id);
        elements.known.remove(&index);
        elements.rest = None;
    }

    /// Says that the array is new, and all zeros or nulls but for the elements set.
    pub fn set_zeroed(&mut self, id: ObjectId) {
        let zero = match self.class_name(id) {
            "[Z" | "[B" | "[C" | "[S" | "[I" => Concrete::Int(0),
            "[J" => Concrete::Long(0),
            "[F" => Concrete::Float(0.0),
            "[D" => Concrete::Double(0.0),
            _ => Concrete::Null,
        };
        self.elements_mut(id).rest = Some(zero);
    }

    /// An element as replay last knew it, to be checked against a recorded read.
    pub fn last_stored(&self, id: ObjectId, index: usize) -> Option<Shadow> {
        let elements = self.object(id).elements.as_ref()?;
        elements.known.get(&index).copied().or(elements.rest.map(Shadow::from))
    }

    pub(super) fn elements_mut(&mut self, id: ObjectId) -> &mut Elements {
        self.object_mut(id).elements.get_or_insert_default()
    }
}
