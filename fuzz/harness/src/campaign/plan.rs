//! Which program, and with no given subject which pipeline, has each number.

use std::borrow::Cow;

use arbitrary::Unstructured;
use passfuzz_engine::ir::{Context, Ir};
use passfuzz_engine::pass::Pass;
use passfuzz_engine::pipeline::{Pipeline, Stage};
use passfuzz_generate::{
    Choices, Profile, Program, Settings, Vocabulary, Workspace, bytes_for, search_inputs,
};
use passfuzz_oracle::{Oracle, find_entry};

use super::seeds::Seeds;
use crate::error::bail;
use crate::{Campaign, Outside, Result, Subject, Toolkit};

/// The size of the programs that show what a tool accepts. The smaller, the clearer a rejection.
const PROBE_OPS: usize = 10;

/// An outside tool takes so long that trying its output on more inputs costs little.
const EXTRA_INPUTS: usize = 4;

fn generate(
    settings: Settings,
    choices: &mut Choices,
    workspace: &mut Workspace,
    context: Context,
) -> Program {
    let mut bytes = vec![0; bytes_for(settings.ops)];
    choices.fill(&mut bytes);
    workspace.generate(settings, context, &mut Unstructured::new(&bytes))
}

pub(crate) struct Plan<'a> {
    campaign: Campaign<'a>,
    pub seeds: Option<Seeds>,
    /// For a given subject, the profiles to draw from.
    profiles: Vec<&'static Profile>,
    /// With no subject, each pass with each profile that it is tried on.
    pairs: Vec<(&'static Pass, &'static Profile)>,
    pub vocabulary: Vocabulary,
}

/// A pass with random values for those of its options that have a list of them.
pub(crate) fn random_stage(pass: &'static Pass, choices: &mut Choices) -> Stage {
    let listed = pass.options.iter().filter(|option| !option.choices.is_empty());
    let settings: Vec<_> =
        listed.map(|option| format!("{}={}", option.name, choices.pick(option.choices))).collect();
    Stage::new(pass, &settings.join(" ")).expect("a pass takes the values that it lists")
}

impl<'a> Plan<'a> {
    pub fn new(campaign: &Campaign<'a>) -> Result<Self> {
        let toolkit = campaign.toolkit;
        if toolkit.catalog.profiles().is_empty()
            || campaign.subject.is_none() && toolkit.registry.passes().is_empty()
        {
            bail!("a campaign needs a profile and a pass");
        }
        toolkit.check_profiles()?;
        let seeds =
            campaign.seeds.as_ref().map(|folder| Seeds::load(campaign, folder)).transpose()?;
        let (profiles, pairs, vocabulary) = Default::default();
        let mut plan = Self { campaign: campaign.clone(), seeds, profiles, pairs, vocabulary };
        let Some(subject) = &campaign.subject else {
            plan.pairs = plan.all_pairs();
            crate::foreign::check_usable(campaign, &plan.vocabulary)?;
            return Ok(plan);
        };
        plan.profiles = campaign
            .profile
            .map_or_else(|| plan.profiles_for(&subject.pass_names()), |only| vec![only]);
        if let Some(outside) = subject.as_outside() {
            if campaign.profile.is_none() && campaign.seeds.is_none() {
                plan.profiles = plan.profiles_that_suit(outside)?;
            }
            let mut sample = |round, count, vocabulary: &Vocabulary| {
                plan.samples(&plan.profiles, vocabulary, round, count, PROBE_OPS)
            };
            plan.vocabulary = outside.adapt(&toolkit.registry, &mut sample)?;
        }
        crate::foreign::check_usable(campaign, &plan.vocabulary)?;
        Ok(plan)
    }

    /// Programs for a probe, in one context. They depend on no seed, so all shards agree.
    fn samples(
        &self,
        profiles: &[&'static Profile],
        vocabulary: &Vocabulary,
        round: usize,
        count: usize,
        ops: usize,
    ) -> Vec<Ir> {
        let (context, mut choices, mut workspace) =
            (Context::default(), Choices::new(round as u64), Workspace::default());
        let sample = |_| {
            let settings = Settings { vocabulary, ops, ..self.settings(choices.pick(profiles)) };
            generate(settings, &mut choices, &mut workspace, context.clone()).ir
        };
        (0..count).map(sample).collect()
    }

    /// Those families of a tool's passes whose dialects it reads. Where we know none, or it reads none,
    /// the profiles whose programs it changes.
    fn profiles_that_suit(&self, outside: &Outside) -> Result<Vec<&'static Profile>> {
        let Toolkit { catalog, registry, .. } = self.campaign.toolkit;
        let choose = |candidates: &[&'static Profile], test: fn((bool, bool)) -> bool| {
            // Variations have the same statements, so the first answers for all.
            let base = |profile: &'static Profile| {
                candidates
                    .iter()
                    .copied()
                    .find(|other| profile.is_variation_of(other))
                    .unwrap_or(profile)
            };
            let bases: Vec<_> = candidates
                .iter()
                .copied()
                .filter(|&profile| base(profile).name == profile.name)
                .collect();
            let groups: Vec<_> = bases
                .iter()
                .map(|&base| self.samples(&[base], &self.vocabulary, 0, 24, PROBE_OPS + 4))
                .collect();
            let answers = outside.suitability(registry, &groups)?;
            let suits = |profile| {
                bases
                    .iter()
                    .zip(&answers)
                    .any(|(other, &answer)| other.name == base(profile).name && test(answer))
            };
            Ok::<Vec<_>, crate::Error>(
                candidates.iter().copied().filter(|&profile| suits(profile)).collect(),
            )
        };
        let has_families =
            outside.pass_names().iter().any(|pass| catalog.families(pass).next().is_some());
        let mut profiles = if has_families {
            choose(&self.profiles, |(is_taken, _)| is_taken)?
        } else {
            Vec::new()
        };
        if profiles.is_empty() && outside.is_cheap_to_probe() {
            profiles = choose(catalog.profiles(), |(_, is_changed)| is_changed)?;
        }
        Ok(if profiles.is_empty() { self.profiles[..1].to_vec() } else { profiles })
    }

    /// Narrows a plan with no subject to one profile and its variations. One that only gives another a
    /// focus, as a user's does, keeps just its own passes: the others would take nearly all programs.
    pub fn keep_variations_of(&mut self, base: &'static Profile) {
        let prefix = format!("{}-", base.name);
        if !base.focus.is_empty()
            && self.pairs.iter().any(|pair| pair.1.name == base.name)
            && !self.pairs.iter().any(|pair| pair.1.name.starts_with(&prefix))
        {
            return self.pairs.retain(|pair| pair.1.name == base.name);
        }
        self.pairs.retain(|(_, profile)| profile.is_variation_of(base));
        let general =
            self.campaign.toolkit.registry.passes().iter().filter(|pass| self.is_general(pass));
        let missing: Vec<_> = general
            .filter(|&pass| self.pairs.iter().all(|pair| pair.0 != *pass))
            .map(|&pass| (pass, base))
            .collect();
        self.pairs.extend(missing);
    }

    /// The families of these passes, or else the first profile.
    pub fn profiles_for(&self, passes: &[&str]) -> Vec<&'static Profile> {
        let catalog = &self.campaign.toolkit.catalog;
        let is_family = |profile: &&Profile| {
            passes.iter().flat_map(|pass| catalog.families(pass)).any(|f| f.name == profile.name)
        };
        let families: Vec<_> = catalog.profiles().iter().copied().filter(is_family).collect();
        if families.is_empty() { catalog.profiles()[..1].to_vec() } else { families }
    }

    /// Whether a pass works on any dialect, as those that suit the first profile are taken to.
    fn is_general(&self, pass: &Pass) -> bool {
        let first = self.campaign.toolkit.catalog.profiles()[0].name;
        self.profiles_for(&[pass.name]).iter().any(|profile| profile.name == first)
    }

    fn all_pairs(&self) -> Vec<(&'static Pass, &'static Profile)> {
        let (registry, guard) =
            (&self.campaign.toolkit.registry, self.campaign.options.disabled_guard);
        let mut pairs = Vec::new();
        for &pass in registry.passes() {
            let mut profiles = self.profiles_for(&[pass.name]);
            if let Some(only) = self.campaign.profile {
                let is_own = |profile: &&Profile| {
                    profile.name != only.name
                        && profile
                            .name
                            .strip_prefix(only.name)
                            .is_some_and(|rest| rest.starts_with('-'))
                };
                let suits = self.is_general(pass)
                    || profiles.iter().any(|profile| profile.is_variation_of(only));
                profiles =
                    profiles.into_iter().filter(is_own).chain(suits.then_some(only)).collect();
            }
            // A pass gets programs in proportion to how much it can get wrong.
            let weight = if pass.uses_registered_rewrites { 4 } else { 1 };
            pairs.extend(
                profiles
                    .into_iter()
                    .flat_map(|profile| std::iter::repeat_n((pass, profile), weight)),
            );
        }
        // Switching a guard off is a test of the passes that can reach it.
        if let Some(guard) =
            guard.filter(|guard| pairs.iter().any(|(pass, _)| pass.reaches(registry, guard)))
        {
            pairs.retain(|(pass, _)| pass.reaches(registry, guard));
        }
        pairs
    }

    /// The passes of ours that the campaign sets out to test.
    pub fn own_passes(&self) -> Vec<&'static Pass> {
        match &self.campaign.subject {
            Some(Subject::Passes(pipeline)) => {
                pipeline.stages.iter().map(|stage| stage.pass).collect()
            }
            _ => self.pairs.iter().map(|pair| pair.0).collect(),
        }
    }

    /// Program `index` with its subject. It depends on nothing that happens during the campaign.
    pub fn case(
        &self,
        index: u64,
        workspace: &mut Workspace,
        context: Context,
    ) -> (Program, Cow<'_, Subject>) {
        let choices = &mut Choices::for_item(self.campaign.seed, index);
        let (profile, subject) = match &self.campaign.subject {
            Some(subject) => (choices.pick(&self.profiles), Cow::Borrowed(subject)),
            None => {
                let (profile, pipeline) = self.random_pipeline(choices);
                (profile, Cow::Owned(Subject::Passes(pipeline)))
            }
        };
        let Some(seeds) = &self.seeds else {
            return (self.generate(profile, choices, workspace, context), subject);
        };
        let donor = self.small_program(profile, choices, workspace, context);
        (seeds.program(self.campaign.toolkit, index, choices, &donor).unwrap_or(donor), subject)
    }

    /// A few statements, to be grafted into another program.
    pub fn small_program(
        &self,
        profile: &'static Profile,
        choices: &mut Choices,
        workspace: &mut Workspace,
        context: Context,
    ) -> Program {
        generate(Settings { ops: PROBE_OPS, ..self.settings(profile) }, choices, workspace, context)
    }

    /// A pass with a profile that suits it; half the time alone, and otherwise among others.
    pub fn random_pipeline(&self, choices: &mut Choices) -> (&'static Profile, Pipeline) {
        let (pass, profile) = choices.pick(&self.pairs);
        let mut stages = vec![random_stage(pass, choices)];
        for _ in 0..choices.pick(&[0, 0, 0, 1, 2, 3]) {
            let (all, takes_any) = (self.campaign.toolkit.registry.passes(), choices.chance(20));
            let suits = |other: &Pass| {
                self.pairs.iter().any(|pair| pair.0 == other && pair.1.name == profile.name)
            };
            let other = (0..20)
                .map(|_| choices.pick(all))
                .find(|other| takes_any || suits(other))
                .unwrap_or(pass);
            stages.insert(choices.below(stages.len() + 1), random_stage(other, choices));
        }
        (profile, Pipeline { stages })
    }

    pub fn settings(&self, profile: &'static Profile) -> Settings<'_> {
        Settings {
            semantics: &self.campaign.toolkit.semantics,
            profile,
            vocabulary: &self.vocabulary,
            ops: self.campaign.ops,
        }
    }

    pub fn generate(
        &self,
        profile: &'static Profile,
        choices: &mut Choices,
        workspace: &mut Workspace,
        context: Context,
    ) -> Program {
        let mut program = generate(self.settings(profile), choices, workspace, context);
        if self.campaign.subject.as_ref().and_then(Subject::as_outside).is_some() {
            let main = program
                .inputs
                .first()
                .and_then(|input| Some((input.entry, find_entry(&program.ir, input.entry)?.1)));
            let entries = main.into_iter().filter(|(_, types)| !types.is_empty()).collect();
            let semantics = &self.campaign.toolkit.semantics;
            let extra = search_inputs(semantics, &[&program.ir], entries, EXTRA_INPUTS, choices);
            // The generator has only kept loops short on its own inputs.
            let fuel = 20 * program.ir.op_slots() as u64;
            program.inputs.extend(
                Oracle::new(semantics, fuel).baseline(&program.ir, &extra).inputs().cloned(),
            );
        }
        program
    }
}
