//! The two revisions of a review, and pairs of things that each has one of.

use std::ops::{Index, IndexMut};
use std::{panic, thread};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rev {
    Old,
    New,
}

impl Rev {
    pub const BOTH: [Rev; 2] = [Rev::Old, Rev::New];

    pub fn other(self) -> Rev {
        match self {
            Rev::Old => Rev::New,
            Rev::New => Rev::Old,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Both<T> {
    pub old: T,
    pub new: T,
}

impl<T> Both<T> {
    pub fn from_fn(mut make: impl FnMut(Rev) -> T) -> Self {
        Self { old: make(Rev::Old), new: make(Rev::New) }
    }

    /// Makes the two at once if there is more than one job.
    pub fn in_parallel(jobs: usize, make: impl Fn(Rev) -> T + Sync) -> Self
    where
        T: Send,
    {
        if jobs < 2 {
            return Self::from_fn(make);
        }
        thread::scope(|scope| {
            let old = scope.spawn(|| make(Rev::Old));
            let new = make(Rev::New);
            Self { old: old.join().unwrap_or_else(|cause| panic::resume_unwind(cause)), new }
        })
    }

    pub fn map<'a, U>(&'a self, mut change: impl FnMut(&'a T) -> U) -> Both<U> {
        Both::from_fn(|rev| change(&self[rev]))
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        [&self.old, &self.new].into_iter()
    }
}

impl<T> Both<Option<T>> {
    /// The new one, or else the old.
    pub fn latest(&self) -> Option<&T> {
        self.new.as_ref().or(self.old.as_ref())
    }

    pub fn zipped(self) -> Option<Both<T>> {
        Some(Both { old: self.old?, new: self.new? })
    }
}

impl<T, E> Both<Result<T, E>> {
    /// The new side's error counts first, since it is the one that the user can mend.
    pub fn transpose(self) -> Result<Both<T>, E> {
        let new = self.new?;
        Ok(Both { old: self.old?, new })
    }
}

impl<T> Index<Rev> for Both<T> {
    type Output = T;

    fn index(&self, rev: Rev) -> &T {
        match rev {
            Rev::Old => &self.old,
            Rev::New => &self.new,
        }
    }
}

impl<T> IndexMut<Rev> for Both<T> {
    fn index_mut(&mut self, rev: Rev) -> &mut T {
        match rev {
            Rev::Old => &mut self.old,
            Rev::New => &mut self.new,
        }
    }
}
