//! Typed indices into an [`Ir`](super::Ir).

use std::num::NonZeroU32;
use std::ops::Range;

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::ReservedValue;

/// Declares handles that count from one, so that an `Option` of one is still four bytes.
macro_rules! handles {
    ($($(#[$doc:meta])* $visibility:vis $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(NonZeroU32);

        impl EntityRef for $name {
            #[inline]
            fn new(index: usize) -> Self {
                Self(NonZeroU32::MIN.saturating_add(index as u32))
            }

            #[inline]
            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl ReservedValue for $name {
            fn reserved_value() -> Self {
                Self(NonZeroU32::MAX)
            }

            fn is_reserved_value(&self) -> bool {
                self.0 == NonZeroU32::MAX
            }
        }
    )*};
}

handles! {
    /// An operation.
    pub Op;
    /// A list of ops, with arguments.
    pub Block;
    /// A list of blocks, owned by an op.
    pub Region;
    /// An op result or a block argument.
    pub Value;
    /// An interned attribute: equal handles of one context are equal attributes.
    pub Attr;
    /// One operand of one op.
    pub(super) OperandSlot;
    /// One successor of one op.
    pub(super) Edge;
}

/// The results of an op. It borrows nothing, so it can be held across edits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueRange(pub(super) Range<u32>);

impl ValueRange {
    #[inline]
    pub fn get(&self, index: usize) -> Option<Value> {
        self.clone().nth(index)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn to_list(&self) -> super::List<Value> {
        super::short_list(self.clone())
    }
}

impl Iterator for ValueRange {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        self.0.next().map(|index| Value::new(index as usize))
    }

    #[inline]
    fn nth(&mut self, n: usize) -> Option<Value> {
        self.0.nth(n).map(|index| Value::new(index as usize))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl DoubleEndedIterator for ValueRange {
    fn next_back(&mut self) -> Option<Value> {
        self.0.next_back().map(|index| Value::new(index as usize))
    }
}

impl ExactSizeIterator for ValueRange {}
