//! One of several runs that split a job among them. Each works out its part alone, from a hash.

use std::env;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1 to `count`.
    pub number: u32,
    pub count: u32,
}

impl Default for Shard {
    fn default() -> Self {
        Self::WHOLE
    }
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// Whether the piece of work with this name falls to this shard.
    pub fn owns(self, name: &str) -> bool {
        let [a, b, c, d, ..] = *blake3::hash(name.as_bytes()).as_bytes();
        u32::from_le_bytes([a, b, c, d]).checked_rem(self.count) == self.number.checked_sub(1)
    }

    /// A nested class goes with the class around it, and a `Class#member` with its class.
    pub fn owns_class(self, name: &str) -> bool {
        self.owns(name.split(['$', '#']).next().unwrap_or(name))
    }

    fn read(text: &str, variable: impl Fn(&str) -> Option<u32>) -> Result<Self, String> {
        let malformed =
            || format!("`{text}` is no shard; write K/N with K from 1 to N, auto, or auto/N");
        let (first, count) = text.split_once('/').map_or((text, None), |(a, b)| (a, Some(b)));
        let given = count.map(str::parse).transpose().map_err(|_| malformed())?;
        let (number, count) = match first {
            "auto" => {
                let (number, count) = scheduled(variable).ok_or(
                    "no Slurm array, Kubernetes indexed job or parallel GitLab job is running this; write K/N",
                )?;
                (
                    number,
                    given.or(count).ok_or(
                        "the scheduler does not say how many jobs there are; write auto/N",
                    )?,
                )
            }
            _ => (first.parse().map_err(|_| malformed())?, given.ok_or_else(malformed)?),
        };
        (1..=count)
            .contains(&number)
            .then_some(Self { number, count })
            .ok_or_else(|| format!("there is no shard {number} of {count}; they count from 1"))
    }
}

/// This job's number from 1 and, where the scheduler tells it, how many there are.
fn scheduled(variable: impl Fn(&str) -> Option<u32>) -> Option<(u32, Option<u32>)> {
    let slurm = || {
        let offset =
            variable("SLURM_ARRAY_TASK_ID")?.checked_sub(variable("SLURM_ARRAY_TASK_MIN")?)?;
        let index = offset.checked_div(variable("SLURM_ARRAY_TASK_STEP").unwrap_or(1))?;
        Some((index.checked_add(1)?, variable("SLURM_ARRAY_TASK_COUNT")))
    };
    let kubernetes = || Some((variable("JOB_COMPLETION_INDEX")?.checked_add(1)?, None));
    let gitlab = || Some((variable("CI_NODE_INDEX")?, variable("CI_NODE_TOTAL")));
    slurm().or_else(kubernetes).or_else(gitlab)
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::read(text, |name| env::var(name).ok()?.parse().ok())
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.number, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, variables: &[(&str, u32)]) -> Option<String> {
        let variable = |name: &str| variables.iter().find(|it| name.ends_with(it.0)).map(|it| it.1);
        Shard::read(text, variable).ok().map(|shard| shard.to_string())
    }

    #[test]
    fn each_scheduler_counts_in_its_own_way() {
        let slurm = [("TASK_ID", 14), ("TASK_MIN", 10), ("TASK_STEP", 2), ("TASK_COUNT", 4)];
        assert_eq!(read("auto", &slurm).unwrap(), "3/4");
        assert_eq!(read("auto", &[("NODE_INDEX", 2), ("NODE_TOTAL", 2)]).unwrap(), "2/2");
        assert_eq!(read("auto/5", &[("COMPLETION_INDEX", 0)]).unwrap(), "1/5");
        assert_eq!(read("auto", &[("COMPLETION_INDEX", 0)]), None);
        assert!(["auto", "0/2", "3/2", "1/0", "1", "a/b"].iter().all(|it| read(it, &[]).is_none()));
    }

    #[test]
    fn every_name_has_one_owner() {
        for name in (0..50).map(|it| format!("p.Class{it}")) {
            let owners =
                (1..=3).map(|number| Shard { number, count: 3 }).filter(|it| it.owns(&name));
            assert_eq!(
                Vec::from_iter(owners.map(|it| it.owns_class(&format!("{name}$1#m")))),
                [true]
            );
        }
    }
}
