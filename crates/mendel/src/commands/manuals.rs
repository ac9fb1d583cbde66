//! `mendel completions` and `mendel man`: the command line, described for shells and for `man`.

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::arguments::Arguments;
use crate::console;
use crate::exit::{Error, Exit};

pub fn completions(shell: Shell) -> Result<Exit, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "mendel", &mut script);
    print(&script)
}

/// One page, with a section for each command.
pub fn man() -> Result<Exit, Error> {
    let (mut mendel, mut page) = (Arguments::command().disable_help_subcommand(true), Vec::new());
    mendel.build();
    let whole = Man::new(mendel.clone());
    let parts = [
        Man::render_title,
        Man::render_name_section,
        Man::render_synopsis_section,
        Man::render_options_section,
    ];
    parts.iter().try_for_each(|render| render(&whole, &mut page)).map_err(Error::Output)?;
    for command in mendel.get_subcommands() {
        let is_general = |id: &clap::Id| mendel.get_arguments().any(|it| it.get_id() == id);
        let own = command.clone().mut_args(|it| {
            let is_repeated = is_general(it.get_id());
            it.hide(is_repeated)
        });
        let mut options = Vec::new();
        Man::new(own).render_options_section(&mut options).map_err(Error::Output)?;
        let options = String::from_utf8_lossy(&options).into_owned();
        let lines = options.lines().filter(|line| !line.starts_with(".SH"));
        let (name, about) = (command.get_name().to_uppercase(), command.get_about());
        let about = about.map(ToString::to_string).unwrap_or_default();
        let section = format!(".SH \"MENDEL {name}\"\n{about}.\n");
        page.extend(lines.fold(section, |all, line| all + line + "\n").bytes());
    }
    whole.render_extra_section(&mut page).map_err(Error::Output)?;
    print(&page)
}

fn print(text: &[u8]) -> Result<Exit, Error> {
    console::print(&String::from_utf8_lossy(text))?;
    Ok(Exit::Done)
}
