//! `mendel cache`: says where the cache is and how large, and empties it on request.

use bytesize::ByteSize;
use mendel_project::Cache;

use crate::console;
use crate::exit::{Error, Exit};

pub fn run(clean: bool) -> Result<Exit, Error> {
    let cache = Cache::open()?;
    if clean && !cache.trim(0)? {
        console::error("another run of Mendel is using the cache; try again when it has ended");
        return Ok(Exit::ActionNeeded);
    }
    let (size, cap) = (ByteSize(cache.size()), ByteSize(Cache::cap()?));
    console::print(&format!("{} holds {size}; its cap is {cap}.\n", cache.root().display()))?;
    Ok(Exit::Done)
}
