//! `mendel merge`: joins the results of shards, and ends as the command that made them would.

use mendel_repair::result::Repairs;
use mendel_review::result::Review;

use super::{generate, repair, review};
use crate::arguments::Common;
use crate::exit::{Error, Exit};
use crate::flags::MergeFlags;
use crate::options::Options;
use crate::shards::{self, Found, Part};
use crate::{engine, interrupt};

pub fn run(common: Common, flags: MergeFlags) -> Result<Exit, Error> {
    let options = Options::settle(common, None)?;
    let paths = Vec::from_iter(flags.reports.iter().map(|path| options.given_path(path)));
    let parts = shards::read_all(&paths)?;
    let Some(origin) = parts.first().map(|part| part.origin.clone()) else { return Ok(Exit::Done) };
    let (mut repairs, mut reviews, mut classes) = (Vec::new(), Vec::new(), Vec::new());
    for Part { shard, result, .. } in parts {
        match result {
            Found::Repair(part) => repairs.push(part),
            Found::Review(part) => reviews.push((shard, part)),
            Found::Generate(part) => classes.extend(part),
        }
    }

    interrupt::listen();
    let (project, _cache) = engine::open(&options)?;
    if !repairs.is_empty() {
        let delivery = repair::checked(options.for_delivery(flags.delivery))?;
        let found =
            repair::Finished { repairs: Repairs::merged(repairs), base: origin.base, project };
        repair::conclude(&options.without_sarif()?, delivery, &found)
    } else if !reviews.is_empty() {
        let output = review::checked(options.for_review_output(flags.output))?;
        let range = (origin.base.as_str(), origin.head.as_deref());
        review::conclude(&options, &output, &project, range, &Review::merged(reviews))
    } else {
        generate::conclude_shards(&options.without_sarif()?, project, classes)
    }
}
