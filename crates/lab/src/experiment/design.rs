//! From a scenario and options to an experiment in which every run has been checked.

use super::spec::ExperimentSpec;
use super::variants::Variants;
use super::{
    Cell, DesignError, Experiment, FigureKind, FigureRequest, Options, Sweep, design_error,
};
use super::{Claim, claims};
use crate::measures::{MeasureSchedule, leaves};
use indexmap::IndexSet;
use limbic_core::Problem;
use limbic_core::host::params;
use limbic_engine::{Catalog, Plan, Recipe, ScenarioError};
use serde_json::Value;
use std::sync::Arc;

const REPLICATES: u32 = 10;
/// In metres.
const LINK: f32 = 5.0;
/// Every run's measures are held in memory, and every pair of variants is compared.
const MOST_RUNS: usize = 100_000;
const MOST_CELLS: usize = 4096;

impl Experiment {
    /// Checks every combination that is asked for, and the scenario's claims. The recipe's own variant is ignored.
    pub fn new(recipe: &Recipe, catalog: &Catalog, options: Options) -> Result<Self, DesignError> {
        let known = Variants::of(recipe, catalog)?;
        let base = known.base(&options.variants)?;
        let spec: ExperimentSpec = params::read(&Value::Object(base.experiment().clone()))
            .map_err(|problem| base.error(problem.at("experiment")))?;
        let claims = claims::choose(base.claims(), &options.claims)
            .map_err(|problem| DesignError::Option("claims", problem))?;
        let (variants, baseline) = known.choose(&base, &spec, &options, &claims)?;
        let sweeps = choose_sweeps(&base, recipe, &spec, &options)?;
        let replicates = options.replicates.or(spec.replicates).unwrap_or(REPLICATES) as usize;
        let seed = options.seed.unwrap_or(base.seed());

        let count = sweeps
            .iter()
            .fold(variants.len(), |count, sweep| count.saturating_mul(sweep.levels.len()));
        if count > MOST_CELLS {
            let problem =
                Problem::new(format!("there are {count} combinations of variant and swept values"));
            let problem = problem.help(format!("the limit is {MOST_CELLS}"));
            return Err(design_error(&base, !options.sweeps.is_empty(), "sweep", problem));
        }
        if !(1..=MOST_RUNS).contains(&(count * replicates)) {
            let problem = Problem::new(format!("this makes {} runs", count * replicates));
            let problem = problem.help(format!("one comparison takes from 1 to {MOST_RUNS}"));
            return Err(design_error(&base, options.replicates.is_some(), "replicates", problem));
        }
        if seed.checked_add(replicates as u64 - 1).is_none() {
            let problem =
                Problem::new("the later replicates would have no seeds").help("give a smaller one");
            return Err(DesignError::Option("seed", problem));
        }

        let points = combinations(&sweeps);
        let mut experiment = Self {
            base,
            recipe: recipe.clone().variant(None),
            options: options.clone(),
            variants,
            baseline,
            sweeps,
            points,
            cells: Vec::new(),
            as_written: Vec::new(),
            swapped: IndexSet::new(),
            replicates,
            seed,
            link: spec.link.unwrap_or(LINK),
            populations: Vec::new(),
            shown: Vec::new(),
            columns: Vec::new(),
            splits: Default::default(),
            windows: Vec::new(),
            headline: Vec::new(),
            labels: Default::default(),
            requests: Vec::new(),
            claims: Vec::new(),
        };
        experiment.plan_cells(catalog, &known, spec.every.unwrap_or(1))?;
        experiment.choose_columns(&spec, &options)?;
        experiment.choose_what_to_show(&spec)?;
        for (name, claim) in claims {
            let claim = Claim::read(&name, &claim, &known, &mut experiment);
            let claim = claim
                .map_err(|problem| experiment.base.error(problem.under(&["claims", &name])))?;
            experiment.claims.push(claim);
        }
        Ok(experiment)
    }

    /// Refuses a window or a claim that this experiment cannot test, and a label for nothing. Options can
    /// rightly cause these, but a scenario's own experiment should have none.
    pub fn check_complete(&self) -> Result<(), ScenarioError> {
        let windows = self.windows.iter().filter_map(|window| {
            Some(self.reaches(window).err()?.under(&["experiment", "windows", &window.name]))
        });
        let claims = self.claims.iter().filter_map(|claim| {
            let of_control = || claim.control.as_ref()?.cases.as_ref().err();
            let lack = claim.cases.as_ref().err().or_else(of_control)?;
            Some(lack.clone().under(&["claims", &claim.name]))
        });
        let mut names: IndexSet<String> = self.recipe.variants()?.into_iter().collect();
        names.extend(self.variants.iter().chain(self.splits.keys()).cloned());
        names.extend(self.sweeps.iter().map(|sweep| sweep.key.clone()));
        names.extend(self.columns.iter().map(|column| column.stem.clone()));
        names.extend(self.requests.iter().flat_map(FigureRequest::signals).cloned());
        let labels = self.labels.keys().filter(|name| !names.contains(*name)).map(|name| {
            Problem::unknown("name", name, &names).under(&["experiment", "labels", name]).in_key()
        });
        windows
            .chain(claims)
            .chain(labels)
            .next()
            .map_or(Ok(()), |problem| Err(self.base.error(problem)))
    }

    fn plan_cells(
        &mut self,
        catalog: &Catalog,
        known: &Variants<'_>,
        every: u64,
    ) -> Result<(), DesignError> {
        for (variant, name) in self.variants.iter().enumerate() {
            for point in 0..self.points.len() {
                let plan = known.plan(name, &self.sets_at(point))?;
                plan.check_room()?;
                self.swapped.extend(known.swapped(name, &self.base));
                let steps = self.options.steps.unwrap_or(plan.steps());
                let schedule = MeasureSchedule { steps, every, dt: plan.dt() };
                self.cells.push(Cell { variant, point, plan: Arc::new(plan), schedule });
            }
        }
        let recipe = &self.recipe;
        if !(self.options.variants.is_empty()
            && self.options.claims.is_empty()
            && self.options.sweeps.is_empty()
            && recipe.sets.is_empty())
        {
            let plain = Recipe { sets: Vec::new(), ..recipe.clone() };
            let variants = known.defined.iter().map(|name| Some(name.as_str())).chain([None]);
            self.as_written = variants
                .filter_map(|name| Plan::new(&plain.clone().variant(name), catalog).ok())
                .collect();
        }
        let names: IndexSet<_> =
            self.planned_populations(None).map(|population| population.name().to_owned()).collect();
        self.populations = names.into_iter().collect();
        Ok(())
    }

    fn choose_what_to_show(&mut self, spec: &ExperimentSpec) -> Result<(), DesignError> {
        let mut everyone = self.populations.clone();
        everyone.retain(|name| self.cells.iter().any(|cell| cell.population(name).is_some()));
        for (index, name) in spec.populations.as_ref().unwrap_or(&everyone).iter().enumerate() {
            let population = self.population(name);
            let population = population
                .map_err(|problem| self.design_error(false, "populations", problem.at(index)))?;
            if !self.shown.contains(&population) {
                self.shown.push(population);
            }
        }
        let is_whole = self.options.claims.is_empty();
        for (index, name) in spec.headline.iter().enumerate().filter(|_| is_whole) {
            if let Some(classes) = self.splits.get(name) {
                self.headline
                    .extend(classes.iter().map(|(_, column)| self.columns[*column].stem.clone()));
                continue;
            }
            self.headline.push(name.clone());
            let measure = self.measure(&name.as_str().into());
            let measure =
                measure.and_then(|measure| self.applies(&measure, None).map(|()| measure));
            self.column(
                measure
                    .map_err(|problem| self.design_error(false, "headline", problem.at(index)))?,
                None,
            );
        }
        for (path, label) in leaves(&spec.labels, &[]) {
            let label = params::read(label)
                .map_err(|problem| self.design_error(false, "labels", problem.under(&path)))?;
            self.labels.insert(path.join("."), label);
        }
        self.requests.push(FigureRequest::standard(
            FigureKind::Trajectories,
            "trajectories",
            self.shown[0],
        ));
        for (name, figure) in spec.figures.iter().filter(|_| is_whole) {
            let request = FigureRequest::read(name, figure, self);
            self.requests.push(
                request.map_err(|problem| self.design_error(false, "figures", problem.at(name)))?,
            );
        }
        // Stored runs keep their figures' data in this order, so whatever is new comes last.
        self.requests.push(FigureRequest::standard(FigureKind::Cascade, "cascade", self.shown[0]));
        Ok(())
    }

    /// The index of the population of this name.
    pub fn population(&self, name: &str) -> Result<usize, Problem> {
        let index = self.populations.iter().position(|known| known == name);
        index.ok_or_else(|| Problem::unknown("population", name, &self.populations))
    }

    /// The population that is named, or else the only one that is shown.
    pub(crate) fn chosen_population(&self, name: Option<&str>) -> Result<usize, Problem> {
        match (name, &self.shown[..]) {
            (Some(name), _) => self.population(name).map_err(|problem| problem.at("population")),
            (None, [only]) => Ok(*only),
            (None, _) => Err(Problem::new("`population` is missing")
                .help(format!("add `population = \"{}\"`, or another", self.populations[0]))
                .in_key()),
        }
    }
}

/// Every way to take one level of each sweep. The last sweep varies fastest.
fn combinations(sweeps: &[Sweep]) -> Vec<Vec<usize>> {
    let mut points = vec![Vec::new()];
    for sweep in sweeps {
        let mut longer = Vec::new();
        for point in &points {
            for level in 0..sweep.levels.len() {
                let mut point = point.clone();
                point.push(level);
                longer.push(point);
            }
        }
        points = longer;
    }
    points
}

fn choose_sweeps(
    base: &Plan,
    recipe: &Recipe,
    spec: &ExperimentSpec,
    options: &Options,
) -> Result<Vec<Sweep>, DesignError> {
    let is_set = |sweep: &Sweep| {
        let mut keys = recipe.sets.iter().filter_map(|set| set.split_once('='));
        keys.any(|(key, _)| key.trim() == sweep.key)
    };
    let mut own = Sweep::read_all(&spec.sweep)
        .map_err(|problem| design_error(base, false, "sweep", problem))?;
    // Whoever sets a key that the scenario sweeps wants that one value.
    own.retain(|sweep| !is_set(sweep));
    let given = !options.sweeps.is_empty();
    let sweeps = if given { options.sweeps.clone() } else { own };
    for (index, sweep) in sweeps.iter().enumerate() {
        let fixed = sweep.key == "world.steps" && options.steps.is_some();
        if fixed || is_set(sweep) || sweeps[..index].iter().any(|earlier| earlier.key == sweep.key)
        {
            let problem = Problem::new(format!("`{}` is given twice", sweep.key));
            return Err(design_error(
                base,
                given,
                "sweep",
                problem.help("give all of its values in one sweep"),
            ));
        }
    }
    Ok(sweeps)
}
