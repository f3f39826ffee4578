//! What the user has done to a run, kept so that it can be done again after rewinding.

use glam::Vec3;
use limbic_engine::{Catalog, Plan, Recipe, Simulation};
use std::error::Error;
use std::sync::{Arc, Weak};

#[derive(Clone)]
pub(super) enum Intervention {
    /// An hour of tuning makes thousands of plans, of some megabytes each. So a plan is not kept alive
    /// here, and is built again if it is needed after all.
    Plan {
        plan: Weak<Plan>,
        recipe: Arc<Recipe>,
        catalog: Arc<Catalog>,
    },
    Place {
        id: u32,
        position: Vec3,
    },
}

impl Intervention {
    pub(super) fn plan(plan: &Arc<Plan>, catalog: &Arc<Catalog>) -> Self {
        let recipe = Arc::new(plan.recipe().clone());
        Self::Plan { plan: Arc::downgrade(plan), recipe, catalog: Arc::clone(catalog) }
    }

    pub(super) fn apply(&self, simulation: &mut Simulation) -> Result<(), Box<dyn Error>> {
        match self {
            Self::Plan { plan, recipe, catalog } => {
                let plan =
                    plan.upgrade().map_or_else(|| Plan::new(recipe, catalog).map(Arc::new), Ok)?;
                *simulation = simulation.under(&plan)?;
            }
            Self::Place { id, position } => {
                simulation.place(*id, *position, Vec3::ZERO);
            }
        }
        Ok(())
    }
}
