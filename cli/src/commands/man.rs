//! `headwater man`: one page, with a section for each verb.

use std::io;

use clap::CommandFactory;
use clap_mangen::Man;

use crate::Cli;
use crate::context::{Context, Outcome};

pub(crate) fn run(cx: &Context) -> Outcome {
    cx.succeed(page().expect("a page can be written to memory"))
}

fn page() -> io::Result<String> {
    let (command, mut top) = (Cli::command(), Vec::new());
    let man = Man::new(command.clone());
    man.render_title(&mut top)?;
    man.render_name_section(&mut top)?;
    man.render_synopsis_section(&mut top)?;
    man.render_options_section(&mut top)?;
    let mut page = String::from_utf8_lossy(&top).into_owned();
    for verb in command.get_subcommands().filter(|it| !it.is_hide_set()) {
        let (man, mut body) = (Man::new(verb.clone()), Vec::new());
        man.render_description_section(&mut body)?;
        man.render_synopsis_section(&mut body)?;
        man.render_options_section(&mut body)?;
        let body = String::from_utf8_lossy(&body).replace(".SH ", ".SS ");
        page += &format!(".SH \"HEADWATER {}\"\n{body}", verb.get_name().to_uppercase());
    }
    Ok(page)
}
