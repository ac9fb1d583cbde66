//! The differences between two sequences.

use std::hash::Hash;

use similar::{Algorithm, DiffOp, DiffTag};

/// Runs of equal and of replaced items that cover both sequences in order.
/// Either side of a replaced run may be empty.
pub fn runs<T: Hash + Ord>(algorithm: Algorithm, old: &[T], new: &[T]) -> Vec<DiffOp> {
    // When `similar` slides an insertion or deletion, it leaves the position on the other side
    // stale, so both are counted afresh from the lengths.
    let (mut old_next, mut new_next) = (0, 0);
    let place = |operation: DiffOp| {
        let (old_index, new_index) = (old_next, new_next);
        let (old_len, new_len) = (operation.old_range().len(), operation.new_range().len());
        (old_next, new_next) = (old_index + old_len, new_index + new_len);
        match operation.tag() {
            DiffTag::Equal => DiffOp::Equal { old_index, new_index, len: old_len },
            _ => DiffOp::Replace { old_index, old_len, new_index, new_len },
        }
    };
    similar::capture_diff_slices(algorithm, old, new).into_iter().map(place).collect()
}
