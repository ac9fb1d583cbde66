//! The objects of a run, with the shadows of their fields and the states of modelled ones.
//! Code without probes also writes to the real heap, so every read is checked against its record.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::arrays::Elements;
use super::{Class, Concrete, Deps, Description, ObjectId, Shadow};
use crate::expr::{Const, Text};
use crate::models::State;

/// A field, whichever class it is named through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FieldId(pub u32);

#[derive(Debug, Default)]
pub struct Heap {
    objects: Vec<Object>,
    pub(crate) statics: FxHashMap<FieldId, Shadow>,
}

#[derive(Debug)]
pub(crate) struct Object {
    class: Option<Arc<Class>>,
    description: Description,
    pub fields: Vec<(FieldId, Shadow)>,
    pub(super) elements: Option<Box<Elements>>,
    pub(super) state: Option<Box<State>>,
    /// What code that replay did not follow may have put into it.
    pub taint: Deps,
    /// The latest walk of the heap that reached it.
    pub(super) visit: u32,
}

impl Heap {
    /// `class` is unknown for an object that awaits its constructor, and for a `Class`.
    pub fn add(&mut self, class: Option<Arc<Class>>, description: Description) -> ObjectId {
        let (fields, taint) = (Vec::new(), Deps::NONE);
        let object =
            Object { class, description, fields, elements: None, state: None, taint, visit: 0 };
        self.objects.push(object);
        ObjectId(self.objects.len() as u32 - 1)
    }

    pub fn class(&self, id: ObjectId) -> Option<&Arc<Class>> {
        self.object(id).class.as_ref()
    }

    /// The run-time class, as `Class.getName` prints it.
    pub fn class_name(&self, id: ObjectId) -> &str {
        match (self.class(id), self.description(id)) {
            (Some(class), _) => &class.name,
            (None, Description::Class(_)) => "java.lang.Class",
            (None, _) => "java.lang.Object",
        }
    }

    pub fn is_instance(&self, id: ObjectId, class: &str) -> bool {
        self.class(id).map_or_else(|| self.class_name(id) == class, |own| own.is_a(class))
    }

    pub fn description(&self, id: ObjectId) -> &Description {
        &self.object(id).description
    }

    /// The value of a primitive, or the content of a string, box or `BigDecimal`.
    pub fn value(&self, concrete: Concrete) -> Option<Const> {
        match concrete.as_object().map(|id| self.description(id)) {
            Some(Description::Value(value)) => Some(value.clone()),
            _ => concrete.as_primitive(),
        }
    }

    pub fn text(&self, concrete: Concrete) -> Option<&Text> {
        match self.description(concrete.as_object()?) {
            Description::Value(value) => value.as_text(),
            _ => None,
        }
    }

    /// Whether what replay stored is what was then read. A model may have stored an equal string.
    pub fn stands_for(&self, stored: Concrete, read: Concrete) -> bool {
        stored == read || self.text(stored).is_some_and(|text| self.text(read) == Some(text))
    }

    /// A reference as a constant of the sort `Ref`, whatever it refers to.
    pub fn identity(&self, concrete: Concrete) -> Option<Const> {
        match concrete {
            Concrete::Null => Some(Const::NULL),
            Concrete::Object(id) => Some(Const::object(id.0.into(), self.class_name(id))),
            _ => None,
        }
    }

    /// The state of a modelled object. It is dropped when the object goes to unmodelled code.
    pub fn state(&self, id: ObjectId) -> Option<&State> {
        self.object(id).state.as_deref()
    }

    pub fn state_mut(&mut self, id: ObjectId) -> Option<&mut State> {
        self.object_mut(id).state.as_deref_mut()
    }

    pub fn set_state(&mut self, id: ObjectId, state: State) {
        self.object_mut(id).state = Some(Box::new(state));
    }

    /// What code that replay did not follow may have put into the object.
    pub fn taint(&self, id: ObjectId) -> Deps {
        self.object(id).taint
    }

    /// Whether nothing can be put into the object.
    pub fn is_immutable(&self, id: ObjectId) -> bool {
        !matches!(self.description(id), Description::Plain | Description::Array { .. })
    }

    pub(crate) fn field(&self, id: ObjectId, field: FieldId) -> Option<Shadow> {
        self.object(id).fields.iter().find(|(each, _)| *each == field).map(|&(_, value)| value)
    }

    pub(crate) fn set_field(&mut self, id: ObjectId, field: FieldId, value: Shadow) {
        let fields = &mut self.object_mut(id).fields;
        match fields.iter_mut().find(|(each, _)| *each == field) {
            Some((_, slot)) => *slot = value,
            None => fields.push((field, value)),
        }
    }

    pub(crate) fn object(&self, id: ObjectId) -> &Object {
        &self.objects[id.0 as usize]
    }

    pub(crate) fn object_mut(&mut self, id: ObjectId) -> &mut Object {
        &mut self.objects[id.0 as usize]
    }
}
