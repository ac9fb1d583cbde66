//! Changes to the help, whether from the page or from another editor. Each goes to the user's files
//! first and is read back from there, so that nothing lives only in this process.

use std::path::{Component, Path};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use mendel_generate::GenerateError;
use mendel_generate::help::{Block, Mark};
use mendel_generate::session::{Attempt, Seed};
use mendel_java::patch::is_java;
use mendel_project::slashed;
use mendel_report::count;
use serde_json::{Value, json};

use crate::command::Answer;
use crate::desk::Desk;
use crate::help_text::HelpText;
use crate::view;

impl Desk<'_> {
    fn read_class(&self) -> Result<HelpText, String> {
        HelpText::read(self.session.help_path(), self.session.encoding())
    }

    fn read_settings(&self) -> Result<HelpText, String> {
        HelpText::read(self.host.settings_path(), "UTF-8")
    }

    /// Runs the help if its files have changed, and posts what came of it.
    pub fn glance(&mut self) -> Result<(), GenerateError> {
        let files = match self.read_class().and_then(|class| Ok([class, self.read_settings()?])) {
            Ok(files) if self.seen.as_ref() == Some(&files) => return Ok(()),
            Ok(files) => files,
            Err(why) => {
                (self.seen, self.fault) = (None, Some(why));
                return Ok(());
            }
        };
        let [class, settings] = &files;
        self.fault = None;
        if self.seen.as_ref().is_none_or(|seen| seen[1] != *settings) {
            self.settings_fault = match self.host.settings(settings.exact()) {
                Ok(settings) => self.session.configure(settings).map(|()| None)?,
                Err(why) => Some(why),
            };
        }
        let attempt = self.session.try_help()?;
        let is_broken = !attempt.errors.is_empty();
        let broken = is_broken.then(|| "The help class does not compile. Mend it first.".into());
        self.fault = self.settings_fault.clone().or(broken);
        let problems = self.settings_fault.iter().cloned().chain(self.session.problems(&attempt));
        let help = view::help(class, &attempt, problems.collect(), &self.session.set_apart());
        self.server.board.post([("help", help)]);
        if self.seen.is_some() || is_broken {
            self.host.say(&self.fault_or_gain(&attempt));
        }
        self.seen = Some(files);
        Ok(())
    }

    fn fault_or_gain(&self, attempt: &Attempt) -> String {
        let gains = attempt.seeds.iter().flat_map(|it| &it.gains);
        let gains = std::collections::BTreeSet::from_iter(gains).len();
        let fault = attempt.errors.first().map(ToString::to_string).or(self.settings_fault.clone());
        fault.unwrap_or_else(|| {
            let seeds = count(attempt.seeds.len(), "seed");
            format!("Ran {seeds}. Branches that the search lacked: {gains}.")
        })
    }

    pub fn propose(&self, goal: usize, text: &str) -> Answer {
        let target = self.frontier.targets.iter().find(|it| it.goal == goal);
        let (text, name) = target.ok_or("That branch is not on the frontier.")?.seed.added_to(text);
        Ok(json!({ "line": Seed::line_of(&name, &text), "text": text }))
    }

    pub fn advise(&self, obstacle: usize, text: &str) -> Answer {
        let advice = self.frontier.obstacles.get(obstacle).and_then(|it| it.advice.as_ref());
        let advice = advice.ok_or("That obstacle has no advice.")?;
        if is_java(&advice.file) {
            let (text, line) = self.session.with_pasted(text, &advice.code);
            return Ok(json!({ "text": text, "line": line }));
        }
        self.add_settings(&(advice.code.join("\n") + "\n"))
    }

    fn add_settings(&self, block: &str) -> Answer {
        let (file, after) = self.settings_with(block)?;
        if !file.plain().contains(block) {
            self.host.replace(self.host.settings_path(), &file.bytes, &after)?;
        }
        Ok(json!({}))
    }

    pub fn save(&self, text: &str, base: &str) -> Answer {
        let file = self.read_class()?;
        if file.plain() != text {
            if file.plain() != base {
                return Err(
                    "The file has changed in another editor, so it was not overwritten.".into()
                );
            }
            self.host.replace(self.session.help_path(), &file.bytes, &file.encode(text)?)?;
        }
        self.server.board.post([("draft", Value::Null)]);
        Ok(json!({}))
    }

    pub fn mark(&self, goal: usize, reason: &str) -> Answer {
        let mark = self.session.mark_for(goal).ok_or("Only a branch with a line can be marked.")?;
        let reason = Some(reason.trim().to_owned()).filter(|it| !it.is_empty());
        self.add_settings(&Mark { reason, ..mark }.toml())
    }

    /// Answers with the path by which a test reads the file.
    pub fn add_file(&self, name: &str, content: &str) -> Answer {
        let is_odd = |it: char| it.is_control() || r#"/\:*?"<>|"#.contains(it);
        if name.contains(is_odd)
            || !matches!(Path::new(name).components().next(), Some(Component::Normal(_)))
        {
            return Err("Give the file a plain name, without a folder.".into());
        }
        let content = BASE64_STANDARD.decode(content).map_err(|error| error.to_string())?;
        let (module, folder) = self.session.folders();
        let path = module.join(&folder).join(name);
        if path.symlink_metadata().is_ok() {
            return Err(format!(
                "{} is already there. Choose another name.",
                self.host.show(&path)
            ));
        }
        let origin = self.host.settings_path().parent().unwrap_or(&module);
        let listed = slashed(path.strip_prefix(origin).unwrap_or(&path));
        let (file, after) =
            self.settings_with(&Block::toml_for_file(self.session.class(), &listed))?;
        self.host.replace(&path, &[], &content)?;
        self.host.replace(self.host.settings_path(), &file.bytes, &after)?;
        Ok(json!({ "path": slashed(&folder.join(name)) }))
    }

    /// `mendel.toml` as it is, and with a block at its end, if it can then still be read.
    fn settings_with(&self, block: &str) -> Result<(HelpText, Vec<u8>), String> {
        let file = self.read_settings()?;
        let text = match file.plain() {
            old if old.trim().is_empty() => block.to_owned(),
            old => format!("{}\n\n{block}", old.trim_end()),
        };
        self.host.settings(&text)?;
        let after = file.encode(&text)?;
        Ok((file, after))
    }
}
