//! Finding the passes in a command line that we know nothing else about.
//!
//! Any long flag may be a pass. Taking one for a pass that is none does no harm, since every shorter
//! command is tried before it is believed. Positional words and one-letter flags always stay, so
//! that `sh -c '...'` never becomes a shell that reads our program.

use super::process::split_words;
use crate::Result;

/// The flags whose value is a pipeline.
const PIPELINE_FLAGS: [&str; 4] = ["--pass-pipeline", "-pass-pipeline", "--passes", "-p"];

/// The starts of flags that are known to be no passes.
const SETTINGS: [&str; 6] =
    ["mlir-", "allow-", "split-input", "verify-", "print-", "no-implicit-module"];

/// A pass of a pipeline: the ops that it is nested in, and its name with its options.
type Nested = (Vec<String>, String);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Word {
    Fixed(String),
    Pass(String),
    /// The flag, with its `=` if the value is in the same word, and the value.
    Pipeline(String, Vec<Nested>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Command(Vec<Word>);

impl Command {
    pub fn of_tool(line: &str) -> Result<Self> {
        let (mut words, mut parsed) = (split_words(line)?.into_iter().peekable(), Vec::new());
        while let Some(word) = words.next() {
            let name = word.trim_start_matches('-');
            let (flag, value) = word.split_once('=').unzip();
            parsed.push(
                match value.filter(|_| flag.is_some_and(|flag| PIPELINE_FLAGS.contains(&flag))) {
                    Some(value) => pipeline(&word[..word.len() - value.len()], value),
                    None if PIPELINE_FLAGS.contains(&&*word) && words.peek().is_some() => {
                        pipeline(&word, &words.next().unwrap_or_default())
                    }
                    None => {
                        let is_long = word.starts_with("--") && !name.is_empty()
                            || word.starts_with('-') && name.len() > 2;
                        let is_pass = is_long
                            && !parsed.is_empty()
                            && !SETTINGS.iter().any(|start| name.starts_with(start));
                        if is_pass { Word::Pass(word) } else { Word::Fixed(word) }
                    }
                },
            );
        }
        Ok(Self(parsed))
    }

    pub fn of_pipeline(text: &str) -> Self {
        Self(vec![pipeline("", text)])
    }

    pub fn words(&self) -> Vec<String> {
        let spell = |word: &Word| match word {
            Word::Fixed(word) | Word::Pass(word) => vec![word.clone()],
            Word::Pipeline(_, passes) if passes.is_empty() => Vec::new(),
            Word::Pipeline(flag, passes) if flag.ends_with('=') => {
                vec![format!("{flag}{}", join(passes))]
            }
            Word::Pipeline(flag, passes) => vec![flag.clone(), join(passes)],
        };
        self.0.iter().flat_map(spell).collect()
    }

    /// The name of the program's file.
    pub fn program(&self) -> &str {
        if let Some(Word::Fixed(path)) = self.0.first() {
            path.rsplit('/').next().unwrap_or(path)
        } else {
            ""
        }
    }

    pub fn pass_names(&self) -> Vec<&str> {
        let passes = self.0.iter().flat_map(|word| match word {
            Word::Fixed(_) => Vec::new(),
            Word::Pass(flag) => vec![flag.trim_start_matches('-')],
            Word::Pipeline(_, passes) => passes.iter().map(|pass| &*pass.1).collect(),
        });
        passes.filter_map(|pass| pass.split(['=', '{']).next()).collect()
    }

    pub fn with_passes(&self, keep: impl Fn(usize) -> bool) -> Self {
        let (mut words, mut positions) = (self.0.clone(), 0..);
        let mut keep_next = || positions.next().is_some_and(&keep);
        words.retain_mut(|word| match word {
            Word::Fixed(_) => true,
            Word::Pass(_) => keep_next(),
            Word::Pipeline(_, passes) => {
                passes.retain(|_| keep_next());
                true
            }
        });
        Self(words)
    }
}

/// Flattens `a,op(b{c},d)`. Text with a mistake stays one piece, for the tool to complain about.
fn pipeline(flag: &str, text: &str) -> Word {
    let (mut passes, mut nesting, mut braces, mut start) = (Vec::new(), Vec::new(), 0, 0);
    let mut is_balanced = true;
    for (at, symbol) in text.char_indices().chain([(text.len(), ',')]) {
        braces += i32::from(symbol == '{') - i32::from(symbol == '}');
        if braces == 0 && matches!(symbol, '(' | ')' | ',') {
            let name = text[start..at].trim().to_owned();
            start = at + 1;
            match symbol {
                '(' => nesting.push(name),
                _ if name.is_empty() => {}
                _ => passes.push((nesting.clone(), name)),
            }
            is_balanced &= symbol != ')' || nesting.pop().is_some();
        }
    }
    if !is_balanced || !nesting.is_empty() || braces != 0 {
        passes = vec![(Vec::new(), text.to_owned())];
    }
    Word::Pipeline(flag.to_owned(), passes)
}

fn join(passes: &[Nested]) -> String {
    let groups = passes.chunk_by(|a, b| !a.0.is_empty() && a.0.first() == b.0.first());
    let spell = |group: &[Nested]| match group[0].0.first() {
        Some(op) => {
            let inner: Vec<_> =
                group.iter().map(|(nesting, pass)| (nesting[1..].to_vec(), pass.clone())).collect();
            format!("{op}({})", join(&inner))
        }
        None => group[0].1.clone(),
    };
    groups.map(spell).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn without(line: &str, dropped: usize) -> String {
        Command::of_tool(line)
            .unwrap()
            .with_passes(|position| position != dropped)
            .words()
            .join(" ")
    }

    #[test]
    fn passes_are_found_in_flags_and_pipelines() {
        let nested = "opt --pass-pipeline=builtin.module(a,func.func(b{x=1,2},c),d)";
        assert_eq!(Command::of_tool(nested).unwrap().pass_names(), ["a", "b", "c", "d"]);
        assert_eq!(
            without(nested, 2),
            "opt --pass-pipeline=builtin.module(a,func.func(b{x=1,2}),d)"
        );
        assert_eq!(without("opt -p a", 0), "opt");
        assert_eq!(without("opt --mlir-timing -cse --x=1", 0), "opt --mlir-timing --x=1");
    }

    #[test]
    fn a_shell_keeps_its_script() {
        assert!(Command::of_tool("sh -c 'opt --cse'").unwrap().pass_names().is_empty());
    }
}
