//! Decides whether a new program refines an old one.
//!
//! The old program runs in [`Mode::Possible`], where each value stands for everything that the
//! program may give. The new one runs in [`Mode::Nominal`], which makes one legal choice wherever
//! there is freedom. A failure is therefore a behaviour that the new program really has and the old
//! one cannot have, however coarsely the freedom was tracked.
//!
//! This crate judges the engine's folders, effect declarations and dominator trees, so it uses none
//! of them.

pub mod dialects;
mod dominance;
pub mod freedom;
mod machine;
mod race;
mod refinement;
mod run;
mod semantics;
mod stop;
pub mod tensor;
mod value;
mod verdict;

pub use dominance::check_dominance;
pub use machine::{Event, MAX_DEPTH, Machine, Mode, State};
pub use race::{Access, HappensBefore, Task};
pub use refinement::{Baseline, Oracle, check_validity};
pub use run::{Input, Observations, Outcome, entry_points, find_entry};
pub use semantics::{Contract, Semantics, ValueKind};
pub use stop::{Step, Stop, StopKind};
pub use value::{Comparison, Object, Val};
pub use verdict::{Failure, Kind, Reason, Verdict};

/// What the semantics of a dialect usually need.
pub mod prelude {
    pub use passfuzz_engine::ir::*;
    pub use passfuzz_engine::num::{Float, FloatKind, Int, ScalarType};

    pub use crate::freedom::Tracking;
    pub use crate::tensor::{OrStop, TensorValue};
    pub use crate::{
        Comparison, Machine, Mode, Object, Semantics, Step, Stop, StopKind, Val, ValueKind,
    };
}
