//! `passfuzz list`.

use std::io::Write;

use passfuzz_engine::rewrite::{Site, SiteKind};

use super::Status;
use crate::{Result, Toolkit};

#[derive(Clone, Copy, clap::ValueEnum)]
enum What {
    Passes,
    Ops,
    Profiles,
    Guards,
    Rewrites,
    Contracts,
}

/// Print one name a line, then what it is
#[derive(clap::Args)]
#[command(after_help = "Example:\n  passfuzz list guards | grep licm")]
pub(super) struct List {
    what: What,
}

impl List {
    pub fn run(self, toolkit: &Toolkit) -> Result<Status> {
        let sites =
            |kind| Site::all(kind).iter().map(|site| (site.name, site.about.to_owned())).collect();
        let mut rows: Vec<(&str, String)> = match self.what {
            What::Passes => toolkit
                .registry
                .passes()
                .iter()
                .map(|pass| (pass.name, describe_pass(pass)))
                .collect(),
            What::Ops => {
                toolkit.registry.ops().map(|def| (def.name, def.about.to_owned())).collect()
            }
            What::Profiles => {
                toolkit.catalog.profiles().iter().map(|p| (p.name, p.about.to_owned())).collect()
            }
            What::Guards => sites(SiteKind::Guard),
            What::Rewrites => sites(SiteKind::Step),
            What::Contracts => {
                let exact = (
                    passfuzz_engine::pass::Pass::EXACT,
                    "the new program refines the old one".to_owned(),
                );
                toolkit
                    .semantics
                    .contracts()
                    .iter()
                    .map(|c| (c.name, users_of(toolkit, c.name)))
                    .chain([exact])
                    .collect()
            }
        };
        rows.sort();
        let width = rows.iter().map(|row| row.0.len()).max().unwrap_or(0);
        let text: String =
            rows.iter().map(|(name, about)| format!("{name:width$}  {about}\n")).collect();
        std::io::stdout().write_all(text.as_bytes())?;
        Ok(Status::Clean)
    }
}

fn describe_pass(pass: &passfuzz_engine::pass::Pass) -> String {
    let options = pass.options.iter().map(|option| match option.choices {
        [] => format!(" {{{}=N}}", option.name),
        choices => format!(" {{{}={}}}", option.name, choices.join("|")),
    });
    std::iter::once(pass.about.to_owned()).chain(options).collect()
}

fn users_of(toolkit: &Toolkit, contract: &str) -> String {
    let passes = toolkit.registry.passes().iter().filter(|pass| pass.contract == contract);
    format!("what {} promises", passes.map(|pass| pass.name).collect::<Vec<_>>().join(" or "))
}
